//! Keeps web pages away from a proxy on loopback.
//!
//! A page can reach loopback by pointing its own name at it, which shows in `Host`, or by posting
//! across sites, which shows in `Origin`.

use std::net::IpAddr;

use axum::http::header::{HOST, ORIGIN};
use axum::http::{HeaderMap, HeaderValue, Uri};

pub(super) struct Guard {
    /// The hosts that count as this machine, besides loopback.
    pub(super) allowed: Vec<String>,
}

impl Guard {
    /// Why the request is refused, if it is.
    pub(super) fn objection(&self, headers: &HeaderMap) -> Option<String> {
        [HOST, ORIGIN].iter().find_map(|name| {
            let foreign = headers.get_all(name).iter().find(|v| !self.admits(v))?;
            Some(format!(
                "the {name} {foreign:?} is not this machine; if you trust it, use --allow-host"
            ))
        })
    }

    fn admits(&self, site: &HeaderValue) -> bool {
        let Ok(site) = Uri::try_from(site.as_bytes()) else {
            return false;
        };
        // Desktop apps and editors have schemes of their own, which no page can claim.
        let is_app = !matches!(site.scheme_str(), None | Some("http" | "https"));
        let host = site.host().unwrap_or_default();
        is_app || is_loopback(host) || self.allowed.iter().any(|a| a.eq_ignore_ascii_case(host))
    }
}

/// Whether `host` names this machine, whatever DNS says.
pub(super) fn is_loopback(host: &str) -> bool {
    match host.trim_matches(['[', ']']).parse::<IpAddr>() {
        Ok(address) => address.to_canonical().is_loopback(),
        Err(_) => host
            .rsplit('.')
            .next()
            .is_some_and(|top| top.eq_ignore_ascii_case("localhost")),
    }
}
