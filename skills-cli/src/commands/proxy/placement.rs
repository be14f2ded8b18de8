//! Moves a client's connection to the heavy threads while it carries a large body, and back.

use std::future::poll_fn;
use std::io::{self, IoSlice};
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::task::{Context, Poll};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
use tokio::runtime::Handle;

use super::workers::run_on;

type Connection = Pin<Box<dyn Future<Output = ()> + Send>>;

/// Where one connection runs.
#[derive(Default)]
pub(super) struct Placement {
    wants_heavy: AtomicBool,
    is_heavy: AtomicBool,
}

impl Placement {
    pub(super) fn is_heavy(&self) -> bool {
        self.is_heavy.load(Relaxed)
    }

    /// Moves the connection to the heavy or the light threads, and returns once it runs there. It
    /// needs no waker, since [`Self::drive`] polls again there.
    pub(super) async fn set_heavy(&self, is_heavy: bool) {
        self.wants_heavy.store(is_heavy, Relaxed);
        let has_moved = || (self.is_heavy() == is_heavy).then_some(());
        poll_fn(|_| has_moved().map_or(Poll::Pending, Poll::Ready)).await;
    }

    /// Runs `connection` to its end, here or on the `heavy` threads as its requests ask.
    pub(super) async fn drive(self: Arc<Self>, connection: Connection, heavy: &Handle) {
        let mut unfinished = Some(connection);
        while let Some(connection) = unfinished {
            self.is_heavy.store(self.wants_heavy.load(Relaxed), Relaxed);
            let work = Arc::clone(&self).until_moved(connection);
            unfinished = run_on(self.is_heavy().then_some(heavy), work).await;
        }
    }

    /// Gives the connection back, unless it has ended.
    async fn until_moved(self: Arc<Self>, mut connection: Connection) -> Option<Connection> {
        let must_move = poll_fn(|context| match connection.as_mut().poll(context) {
            Poll::Pending if self.wants_heavy.load(Relaxed) == self.is_heavy() => Poll::Pending,
            poll => Poll::Ready(poll.is_pending()),
        });
        must_move.await.then_some(connection)
    }
}

/// A client's socket, whose events wake only the threads that its connection is on.
pub(super) struct Socket {
    /// `None` if it could not be moved.
    stream: Option<TcpStream>,
    is_heavy: bool,
    placement: Arc<Placement>,
}

impl Socket {
    pub(super) fn new(stream: std::net::TcpStream, placement: Arc<Placement>) -> io::Result<Self> {
        Ok(Self {
            stream: Some(TcpStream::from_std(stream)?),
            is_heavy: false,
            placement,
        })
    }

    fn stream(&mut self) -> io::Result<Pin<&mut TcpStream>> {
        if self.is_heavy != self.placement.is_heavy()
            && let Some(stream) = self.stream.take()
        {
            self.is_heavy = !self.is_heavy;
            self.stream = Some(TcpStream::from_std(stream.into_std()?)?);
        }
        Ok(Pin::new(
            self.stream.as_mut().ok_or(io::ErrorKind::NotConnected)?,
        ))
    }
}

type Polled<T> = Poll<io::Result<T>>;

impl AsyncRead for Socket {
    fn poll_read(self: Pin<&mut Self>, cx: &mut Context<'_>, into: &mut ReadBuf<'_>) -> Polled<()> {
        self.get_mut().stream()?.poll_read(cx, into)
    }
}

impl AsyncWrite for Socket {
    fn poll_write(self: Pin<&mut Self>, cx: &mut Context<'_>, bytes: &[u8]) -> Polled<usize> {
        self.get_mut().stream()?.poll_write(cx, bytes)
    }

    fn poll_write_vectored(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        pieces: &[IoSlice<'_>],
    ) -> Polled<usize> {
        self.get_mut().stream()?.poll_write_vectored(cx, pieces)
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Polled<()> {
        self.get_mut().stream()?.poll_flush(cx)
    }

    fn poll_shutdown(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Polled<()> {
        self.get_mut().stream()?.poll_shutdown(cx)
    }
}
