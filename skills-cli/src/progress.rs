//! Tells someone at a terminal that slow work is still going on.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

const TICK: Duration = Duration::from_secs(1);

/// Does `work`. Once it has taken a second, a line on standard error counts the seconds.
pub(crate) fn show<T>(activity: &str, work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    let (working, finished) = mpsc::channel::<()>();
    thread::scope(|scope| {
        scope.spawn(move || {
            let mut line = String::new();
            for seconds in 1.. {
                if finished.recv_timeout(TICK) != Err(RecvTimeoutError::Timeout) {
                    break;
                }
                line = format!("{activity}... {seconds} s");
                anstream::eprint!("{line}\r");
            }
            if !line.is_empty() {
                anstream::eprint!("{}\r", " ".repeat(line.len()));
            }
        });
        // Dropped when the work ends, even by a panic, which ends the counting.
        let _working = working;
        work()
    })
}
