//! Accepts connections and serves them, until a signal says to stop.

use std::convert::Infallible;
use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use axum_core::body::Body;
use axum_core::extract::Request;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::{GracefulShutdown, Watcher};
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::runtime::Handle;
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};

use super::placement::{Placement, Socket};
use super::relay::Relay;
use super::workers::Workers;
use crate::client::BUFFER_BYTES;
use crate::log::log;
use crate::signals::stop_signal;

/// How long answers that are under way get to finish, once the proxy is told to stop.
const GRACE: Duration = Duration::from_secs(30);

/// How many connections the system may queue until they are accepted.
const BACKLOG: u32 = 4096;

const ACCEPT_RETRY: Duration = Duration::from_millis(100);

/// There is one of the `relays` for each light thread.
pub(super) async fn serve(
    address: SocketAddr,
    workers: &Workers,
    relays: &[Arc<Relay>],
) -> Result<()> {
    let listener = listen(address).with_context(|| format!("cannot listen on {address}"))?;
    let mut stop_requested = stop_signal()?;
    let (address, upstream) = (listener.local_addr()?, &relays[0].upstream);
    log(&format!("listening on http://{address} for {upstream}"));

    let connections = GracefulShutdown::new();
    tokio::select! {
        () = accept_all(listener, &connections, workers, relays) => {}
        () = stop_requested() => {}
    }
    log("stopping once open requests are answered; press Ctrl-C to stop now");
    tokio::select! {
        _ = timeout(GRACE, connections.shutdown()) => {}
        () = stop_requested() => {}
    }
    Ok(())
}

fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = match address {
        SocketAddr::V4(_) => TcpSocket::new_v4()?,
        SocketAddr::V6(_) => TcpSocket::new_v6()?,
    };
    // A restart can then take the port at once. On Windows the option would share the port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

/// Gives each new connection to the light thread that has the fewest. A connection holds an `Arc`
/// of its thread's relay, so the reference count is that thread's load.
async fn accept_all(
    listener: TcpListener,
    connections: &GracefulShutdown,
    workers: &Workers,
    relays: &[Arc<Relay>],
) {
    let slots = Arc::new(Semaphore::new(max_connections(relays.len())));
    let least_busy =
        || (workers.light.iter().zip(relays)).min_by_key(|(_, it)| Arc::strong_count(it));
    while let Ok(slot) = Arc::clone(&slots).acquire_owned().await {
        if let (Ok(stream), Some((thread, relay))) =
            (accept(&listener).await.into_std(), least_busy())
        {
            let (relay, heavy) = (Arc::clone(relay), workers.heavy.handle().clone());
            let served = serve_connection(stream, relay, connections.watcher(), heavy);
            thread.spawn(async move { (served.await, drop(slot)) });
        }
    }
}

/// Ends when the client leaves, is too slow or does not speak HTTP.
async fn serve_connection(
    stream: std::net::TcpStream,
    relay: Arc<Relay>,
    watcher: Watcher,
    heavy: Handle,
) -> io::Result<()> {
    // Without this, each token of a stream would wait for the last one's acknowledgement.
    let _ = stream.set_nodelay(true);
    let placement = Arc::new(Placement::default());
    let stream = TokioIo::new(Socket::new(stream, Arc::clone(&placement))?);
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new())
        .header_read_timeout(relay.bodies.timeout)
        .max_buf_size(BUFFER_BYTES);
    let shared = Arc::clone(&placement);
    let service = service_fn(move |request: Request<_>| {
        let (relay, placement) = (Arc::clone(&relay), Arc::clone(&shared));
        async move { Ok::<_, Infallible>(relay.handle(request.map(Body::new), &placement).await) }
    });
    let connection = watcher.watch(http.serve_connection(stream, service));
    placement
        .drive(Box::pin(async { drop(connection.await) }), &heavy)
        .await;
    Ok(())
}

/// Tries until it succeeds, since a shortage of descriptors or memory passes.
async fn accept(listener: &TcpListener) -> TcpStream {
    let mut is_reported = false;
    loop {
        match listener.accept().await {
            Ok((stream, _)) => return stream,
            Err(error) if error.kind() == io::ErrorKind::ConnectionAborted => continue,
            Err(error) if !is_reported => log(&format!("error: cannot accept clients: {error}")),
            Err(_) => {}
        }
        is_reported = true;
        sleep(ACCEPT_RETRY).await;
    }
}

/// Raises the limit on open files as far as is allowed, and gives the number of clients that fit in
/// it. Each takes two descriptors, one of them for the upstream.
#[cfg(unix)]
fn max_connections(threads: usize) -> usize {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

    /// For reloads, the journal and name lookups.
    const SPARE_DESCRIPTORS: u64 = 64;
    const DESCRIPTORS_IN_THREAD: u64 = 4;
    /// macOS has no hard limit, but refuses a soft one above this.
    const OPEN_MAX: u64 = 10_240;

    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let current = current.map(|current| maximum.unwrap_or(OPEN_MAX).max(current));
    let _ = setrlimit(Resource::Nofile, Rlimit { current, maximum });
    let limit = getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX);
    let spare = SPARE_DESCRIPTORS + DESCRIPTORS_IN_THREAD * threads as u64;
    let clients = (limit - spare.min(limit / 2)) / 2;
    clients.min(Semaphore::MAX_PERMITS as u64) as usize
}

#[cfg(windows)]
fn max_connections(_threads: usize) -> usize {
    Semaphore::MAX_PERMITS
}
