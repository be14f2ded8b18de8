//! Keeps web pages away from the proxy.
//!
//! A page can reach loopback by pointing its own name at it, which shows in `Host`, or by posting
//! across sites, which shows in `Origin`.

use std::net::IpAddr;

use axum::http::header::{HOST, ORIGIN};
use axum::http::{HeaderMap, HeaderName, HeaderValue, Uri};

pub(super) struct Guard {
    /// The hosts that count as this machine, besides loopback.
    pub(super) allowed: Vec<String>,
    /// Whether other machines call the proxy, and so use addresses that it cannot know.
    pub(super) is_on_network: bool,
}

impl Guard {
    /// Why the request is refused, if it is.
    pub(super) fn objection(&self, headers: &HeaderMap) -> Option<String> {
        [HOST, ORIGIN].iter().find_map(|name| {
            let foreign = headers
                .get_all(name)
                .iter()
                .find(|v| !self.admits(name, v))?;
            Some(format!(
                "the {name} {foreign:?} is not this machine; if you trust it, use --allow-host"
            ))
        })
    }

    fn admits(&self, header: &HeaderName, site: &HeaderValue) -> bool {
        let Ok(site) = Uri::try_from(site.as_bytes()) else {
            return false;
        };
        // Desktop apps and editors have schemes of their own, which no page can claim.
        let is_app = !matches!(site.scheme_str(), None | Some("http" | "https"));
        let host = site.host().unwrap_or_default();
        // Unlike a name, an address cannot be pointed elsewhere.
        let is_our_address = header == HOST && self.is_on_network && ip_address(host).is_some();
        let is_allowed = self.allowed.iter().any(|a| a.eq_ignore_ascii_case(host));
        is_app || is_our_address || is_allowed || is_loopback(host)
    }
}

pub(super) fn ip_address(host: &str) -> Option<IpAddr> {
    host.trim_matches(['[', ']']).parse().ok()
}

/// Whether `host` names this machine, whatever DNS says.
pub(super) fn is_loopback(host: &str) -> bool {
    match ip_address(host) {
        Some(address) => address.to_canonical().is_loopback(),
        None => host
            .rsplit('.')
            .next()
            .is_some_and(|top| top.eq_ignore_ascii_case("localhost")),
    }
}
