//! Tells someone at a terminal that slow work is still going on.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

const TICK: Duration = Duration::from_secs(1);

/// Does `work`. Once it has taken a second, a line on standard error counts the seconds.
pub(crate) fn show<T>(activity: &str, work: impl FnOnce() -> T) -> T {
    if io::stderr().is_terminal() {
        count(activity, TICK, io::stderr(), work)
    } else {
        work()
    }
}

fn count<T>(
    activity: &str,
    tick: Duration,
    mut out: impl Write + Send,
    work: impl FnOnce() -> T,
) -> T {
    let (working, finished) = mpsc::channel::<()>();
    thread::scope(|scope| {
        // A terminal that has gone is no reason to stop the work, so a failed write is ignored.
        scope.spawn(move || {
            let mut line = String::new();
            for seconds in 1.. {
                if finished.recv_timeout(tick) != Err(RecvTimeoutError::Timeout) {
                    break;
                }
                line = format!("{activity}... {seconds} s");
                let _ = write!(out, "{line}\r");
            }
            if !line.is_empty() {
                let _ = write!(out, "{}\r", " ".repeat(line.len()));
            }
        });
        // Dropped when the work ends, even by a panic, which ends the counting.
        let _working = working;
        work()
    })
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader};

    use super::*;

    #[test]
    fn slow_work_is_counted_on_one_line_that_is_then_erased() {
        let (reader, writer) = io::pipe().unwrap();
        let lines = BufReader::new(reader).split(b'\r');
        let mut lines = lines.map(|line| String::from_utf8(line.unwrap()).unwrap());
        let work = || Vec::from_iter(lines.by_ref().take(2));
        let mut shown = count("reading", Duration::from_millis(1), writer, work);
        assert_eq!(shown, ["reading... 1 s", "reading... 2 s"]);

        shown.extend(lines);
        let erasure = shown.pop().unwrap();
        assert_eq!(erasure, " ".repeat(shown.pop().unwrap().len()));
    }

    #[test]
    fn quick_work_shows_nothing() {
        let mut shown = Vec::new();
        assert_eq!(
            count("reading", Duration::from_secs(60), &mut shown, || 7),
            7
        );
        assert_eq!(shown, b"");
    }
}
