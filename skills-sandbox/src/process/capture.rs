//! Collects the start of an output stream, in bounded memory.

use std::io::{self, PipeWriter, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

/// How long to wait for a pipe to close. Without the sandbox, a process that has left its group
/// can hold the pipe open for ever.
const CLOSE_TIMEOUT: Duration = Duration::from_millis(500);

pub(super) struct Capture {
    /// `None` once the pipe has closed.
    chunks: Option<Receiver<Vec<u8>>>,
    bytes: Vec<u8>,
    flooded: Arc<OnceLock<()>>,
}

impl Capture {
    /// Keeps the first `kept` bytes. More are read and dropped, up to `max`, so that the command is
    /// not stopped halfway by a full pipe.
    pub(super) fn start(kept: usize, max: u64) -> io::Result<(Self, PipeWriter)> {
        let (reader, writer) = io::pipe()?;
        let (sender, chunks) = mpsc::channel();
        let capture = Self {
            chunks: Some(chunks),
            bytes: Vec::new(),
            flooded: Arc::default(),
        };
        let flooded = Arc::clone(&capture.flooded);
        thread::Builder::new()
            .name("skills-output".into())
            .spawn(move || {
                let mut start = (&reader).take(kept as u64);
                let mut chunk = [0; 8192];
                loop {
                    match start.read(&mut chunk) {
                        Ok(length @ 1..) => drop(sender.send(chunk[..length].to_vec())),
                        Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                        _ => break,
                    }
                }
                let mut rest = (&reader).take(max);
                if io::copy(&mut rest, &mut io::sink()).is_ok_and(|length| length == max) {
                    flooded.get_or_init(|| ());
                }
            })?;
        Ok((capture, writer))
    }

    pub(super) fn is_flooded(&self) -> bool {
        self.flooded.get().is_some()
    }

    pub(super) fn is_open(&self) -> bool {
        self.chunks.is_some()
    }

    /// Collects output until the pipe closes, or for at most `limit`.
    pub(super) fn wait(&mut self, limit: Duration) {
        let start = Instant::now();
        while let Some(chunks) = &self.chunks {
            match chunks.recv_timeout(limit.saturating_sub(start.elapsed())) {
                Ok(chunk) => self.bytes.extend(chunk),
                Err(RecvTimeoutError::Timeout) => return,
                Err(RecvTimeoutError::Disconnected) => self.chunks = None,
            }
        }
    }

    /// Waits for the pipe to close, which shows that every process that held it has ended.
    pub(super) fn finish(mut self) -> String {
        self.wait(CLOSE_TIMEOUT);
        String::from_utf8_lossy(&self.bytes).into_owned()
    }
}
