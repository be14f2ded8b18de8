//! The connections to the upstream.
//!
//! A bare hyper client adds no header, follows no redirect and decompresses nothing.

use std::env;
use std::time::Duration;

use anyhow::{Result, bail};
use axum_core::body::Body;
use hyper::http::Uri;
#[cfg(not(windows))]
use hyper_rustls::{HttpsConnector, MaybeHttpsStream};
#[cfg(windows)]
use hyper_tls::{HttpsConnector, MaybeHttpsStream};
use hyper_util::client::legacy::connect::proxy::Tunnel;
use hyper_util::client::legacy::{self, connect::HttpConnector};
use hyper_util::client::proxy::matcher::{Intercept, Matcher};
use hyper_util::rt::{TokioExecutor, TokioIo, TokioTimer};
use tokio::net::TcpStream;
use tower::timeout::Timeout;
use tower::util::BoxCloneSyncService;
use tower::{BoxError, ServiceExt};

use crate::log::log;
use crate::upstream::Upstream;

/// The most that a connection reads ahead, and so also the limit on a request's headers.
pub(crate) const BUFFER_BYTES: usize = 64 << 10;

/// Only connecting has a limit, which covers any tunnel and TLS. A model may think for as long as
/// its client will wait.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// Under the five seconds after which llama.cpp, uvicorn and Node close an idle connection, so that
/// no request goes out on one that is closing.
const IDLE_TIMEOUT: Duration = Duration::from_secs(4);

/// Probes keep a long, silent answer open through firewalls, and find an upstream that is gone.
const KEEPALIVE: Duration = Duration::from_secs(60);

type Tcp = TokioIo<TcpStream>;
type Connector<Stream> = BoxCloneSyncService<Uri, Stream, BoxError>;
type UpstreamConnector = Connector<MaybeHttpsStream<Tcp>>;
pub(crate) type Client = legacy::Client<UpstreamConnector, Body>;

/// A client whose pool starts empty, and whose connections run on the threads that open them.
pub(crate) fn new(connector: &UpstreamConnector) -> Client {
    legacy::Client::builder(TokioExecutor::new())
        .pool_timer(TokioTimer::new())
        .pool_idle_timeout(IDLE_TIMEOUT)
        .http1_max_buf_size(BUFFER_BYTES)
        .build(connector.clone())
}

pub(crate) fn connector(upstream: &Upstream) -> Result<UpstreamConnector> {
    let mut tcp = HttpConnector::new();
    tcp.enforce_http(false);
    tcp.set_nodelay(true);
    tcp.set_keepalive(Some(KEEPALIVE));
    // This one is divided among a name's addresses, so that a dead one leaves time for the next.
    tcp.set_connect_timeout(Some(CONNECT_TIMEOUT));
    let tcp = match outer_proxy(upstream)? {
        None => Connector::new(tcp.map_err(BoxError::from)),
        Some(proxy) => {
            log(&format!("connecting through {}", proxy.uri()));
            let mut tunnel = Tunnel::new(proxy.uri().clone(), tcp);
            if let Some(credentials) = proxy.basic_auth() {
                tunnel = tunnel.with_auth(credentials.clone());
            }
            Connector::new(tunnel.map_err(BoxError::from))
        }
    };
    Ok(Connector::new(Timeout::new(
        with_tls(tcp)?,
        CONNECT_TIMEOUT,
    )))
}

/// The proxy that `HTTPS_PROXY` names, unless the upstream is plain HTTP or `NO_PROXY` lists it.
fn outer_proxy(upstream: &Upstream) -> Result<Option<Intercept>> {
    let Some(origin) = upstream.https_origin() else {
        return Ok(None);
    };
    let variable = |name: &str| {
        let values = [name, &name.to_lowercase()].map(|it| env::var(it).unwrap_or_default());
        values
            .into_iter()
            .find(|it| !it.is_empty())
            .unwrap_or_default()
    };
    let rules = Matcher::builder()
        .https(variable("HTTPS_PROXY"))
        .no(variable("NO_PROXY"));
    match rules.build_strict().map(|rules| rules.intercept(&origin)) {
        Ok(None) => Ok(None),
        Ok(Some(proxy)) if proxy.uri().scheme_str() == Some("http") => Ok(Some(proxy)),
        // The value is not quoted, since it may hold a password.
        _ => bail!(
            "HTTPS_PROXY must have the form http://host:port or http://user:password@host:port"
        ),
    }
}

/// Trusts the system's certificates, or those in `SSL_CERT_FILE`.
#[cfg(not(windows))]
fn with_tls(tcp: Connector<Tcp>) -> Result<HttpsConnector<Connector<Tcp>>> {
    let mut roots = rustls::RootCertStore::empty();
    // A machine with no certificates can still reach a plain upstream.
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    #[allow(
        deprecated,
        reason = "ring has no post-quantum key exchange, but builds in seconds and needs no OpenSSL"
    )]
    let provider = rustls::crypto::ring::default_provider();
    let config = rustls::ClientConfig::builder_with_provider(provider.into())
        .with_safe_default_protocol_versions()?
        .with_root_certificates(roots)
        .with_no_client_auth();
    Ok((tcp, config).into())
}

/// Windows has its own TLS, which takes no C compiler to build.
#[cfg(windows)]
fn with_tls(tcp: Connector<Tcp>) -> Result<HttpsConnector<Connector<Tcp>>> {
    Ok((tcp, hyper_tls::native_tls::TlsConnector::new()?.into()).into())
}
