//! The connections to the upstream.
//!
//! A bare hyper client adds no header, follows no redirect and decompresses nothing.

use std::time::Duration;

use anyhow::Result;
use axum::body::Body;
#[cfg(not(windows))]
use hyper_rustls::HttpsConnector;
#[cfg(windows)]
use hyper_tls::HttpsConnector;
use hyper_util::client::legacy::{self, connect::HttpConnector};
use hyper_util::rt::{TokioExecutor, TokioTimer};

/// Only connecting has a limit: a model may think for as long as its client will wait.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// Under the five seconds after which llama.cpp, uvicorn and Node close an idle connection, so that
/// no request goes out on one that is closing.
const IDLE_TIMEOUT: Duration = Duration::from_secs(4);

pub(super) type Client = legacy::Client<HttpsConnector<HttpConnector>, Body>;

pub(super) fn new() -> Result<Client> {
    let mut tcp = HttpConnector::new();
    tcp.enforce_http(false);
    tcp.set_nodelay(true);
    tcp.set_connect_timeout(Some(CONNECT_TIMEOUT));
    Ok(legacy::Client::builder(TokioExecutor::new())
        .pool_timer(TokioTimer::new())
        .pool_idle_timeout(IDLE_TIMEOUT)
        .build(with_tls(tcp)?))
}

/// Trusts the system's certificates, or those in `SSL_CERT_FILE`.
#[cfg(not(windows))]
fn with_tls(tcp: HttpConnector) -> Result<HttpsConnector<HttpConnector>> {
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
fn with_tls(tcp: HttpConnector) -> Result<HttpsConnector<HttpConnector>> {
    Ok((tcp, hyper_tls::native_tls::TlsConnector::new()?.into()).into())
}
