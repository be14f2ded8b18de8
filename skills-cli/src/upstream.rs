//! The server behind the proxy, and where on it a request goes.

use std::fmt;
use std::net::{IpAddr, SocketAddr};

use anyhow::{Context, Result, bail, ensure};
use hyper::http::uri::{Authority, Scheme};
use hyper::http::{self, Uri};

/// How a base for OpenAI's clients ends when its version comes earlier, as in `/v1beta/openai`.
const OPENAI_BASES: [&str; 3] = ["openai", "openapi", "compat"];

#[derive(Clone, Debug)]
pub(crate) struct Upstream {
    scheme: Scheme,
    authority: Authority,
    /// With no slash at the end, so empty for the root.
    path: String,
}

impl Upstream {
    /// No error quotes `url`, which may hold a credential.
    pub(crate) fn parse(url: &str) -> Result<Self> {
        ensure!(
            !url.contains(['@', '?']),
            "it must hold no password or query: give those to the client, and they are passed on"
        );
        let uri: Uri = if url.contains("://") {
            url.parse()
        } else {
            format!("http://{url}").parse()
        }?;
        let authority = uri.authority().context("it has no host")?.clone();
        ensure!(
            authority.port().is_some() || authority.as_str() == authority.host(),
            "its port is not a number up to 65535"
        );
        let scheme = match uri.scheme_str() {
            Some("https") => Scheme::HTTPS,
            // A guess must not send keys across a network in the clear.
            Some("http") if url.contains("://") || is_loopback(authority.host()) => Scheme::HTTP,
            _ => bail!("it must start with http:// or https://"),
        };
        let path = uri.path().trim_end_matches('/').to_owned();
        Ok(Self {
            scheme,
            authority,
            path,
        })
    }

    /// The host, and the port if the URL has one.
    pub(crate) fn authority(&self) -> &str {
        self.authority.as_str()
    }

    /// The root of an upstream behind TLS.
    pub(crate) fn https_origin(&self) -> Option<Uri> {
        let origin = format!("https://{}", self.authority).parse().ok();
        origin.filter(|_| self.scheme == Scheme::HTTPS)
    }

    /// Whether a proxy at `address` would call itself.
    pub(crate) fn is(&self, address: SocketAddr) -> bool {
        let host = self.authority.host();
        let is_same_host = match ip_address(host) {
            Some(ip) => ip == address.ip() || ip.is_loopback() && address.ip().is_unspecified(),
            None => is_loopback(host),
        };
        is_same_host && self.authority.port_u16() == Some(address.port())
    }

    /// The upstream's URL for a request to the proxy.
    pub(crate) fn url_for(&self, request: &Uri) -> http::Result<Uri> {
        let mut target = format!("{}{}", self.path, self.relative(request.path()));
        if let Some(query) = request.query() {
            target.extend(["?", query]);
        }
        Uri::builder()
            .scheme(self.scheme.clone())
            .authority(self.authority.clone())
            .path_and_query(target)
            .build()
    }

    /// `path` without what the upstream's own path already says. Users copy a base URL from a
    /// provider's page, `/v1` and all, to the proxy, to the client or to both.
    fn relative<'a>(&self, path: &'a str) -> &'a str {
        let below = |prefix: &str| path.strip_prefix(prefix).filter(|p| p.starts_with('/'));
        let is_version = |segment: &str| matches!(segment.as_bytes(), [b'v', b'0'..=b'9', ..]);
        let mut segments = self.path.rsplit('/');
        let last = segments.next().unwrap_or_default();
        // Other bases with an early version are gateways, after which the provider's own follows.
        let has_version =
            is_version(last) || OPENAI_BASES.contains(&last) && segments.any(is_version);
        below(&self.path)
            .or_else(|| below("/v1").filter(|_| has_version))
            .unwrap_or(path)
    }
}

impl fmt::Display for Upstream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}://{}{}", self.scheme, self.authority, self.path)
    }
}

pub(crate) fn ip_address(host: &str) -> Option<IpAddr> {
    host.trim_matches(['[', ']']).parse().ok()
}

/// Whether `host` names this machine, whatever DNS says.
pub(crate) fn is_loopback(host: &str) -> bool {
    match ip_address(host) {
        Some(address) => address.to_canonical().is_loopback(),
        None => host
            .rsplit('.')
            .next()
            .is_some_and(|top| top.eq_ignore_ascii_case("localhost")),
    }
}
