//! Decides who may use the proxy: whoever has its token or, without one, anything but a web page.
//!
//! A page can reach loopback by pointing its own name at it, which shows in `Host`, or by posting
//! across sites, which shows in `Origin`.

use std::net::SocketAddr;

use anyhow::{Result, ensure};
use hyper::header::{HOST, ORIGIN};
use hyper::http::{HeaderMap, HeaderName, HeaderValue, StatusCode, Uri};

use super::failure::Failure;
use super::token::{self, Token};
use crate::upstream::{ip_address, is_loopback};

#[derive(clap::Args)]
#[command(next_help_heading = "Access")]
pub(super) struct GuardArgs {
    /// Serve a network without SKILLS_PROXY_TOKEN, so that everyone on it can use the proxy
    #[arg(long)]
    no_token: bool,

    /// Without a token, also accept this name in Host and Origin, such as host.docker.internal
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
}

#[derive(Clone)]
pub(super) struct Guard {
    token: Option<Token>,
    /// The hosts that count as this machine, besides loopback.
    allowed: Vec<String>,
    /// Whether other machines call the proxy, and so use addresses that it cannot know.
    is_on_network: bool,
}

impl Guard {
    pub(super) fn new(args: GuardArgs, address: SocketAddr) -> Result<Self> {
        let (token, variable) = (Token::from_env()?, token::VARIABLE);
        let is_on_network = !address.ip().to_canonical().is_loopback();
        ensure!(
            !(args.no_token && token.is_some()),
            "--no-token is given, but {variable} is set; remove one of them"
        );
        ensure!(
            !is_on_network || args.no_token || token.is_some(),
            "other machines can reach {address}; set {variable} to a secret that clients must \
             send, or give --no-token to let everyone there use the proxy and read your skills"
        );
        Ok(Self {
            token,
            allowed: args.allow_host,
            is_on_network,
        })
    }

    /// Also removes the token from the headers.
    pub(super) fn check(&self, headers: &mut HeaderMap) -> Result<(), Failure> {
        match &self.token {
            Some(token) if token.take_from(headers) => Ok(()),
            Some(_) => Err(Failure::new(
                StatusCode::UNAUTHORIZED,
                "the skills proxy needs its token, in the x-skills-token header or as the API key",
            )),
            None => self.check_site(headers),
        }
    }

    fn check_site(&self, headers: &HeaderMap) -> Result<(), Failure> {
        for name in [HOST, ORIGIN] {
            if let Some(foreign) = headers
                .get_all(&name)
                .iter()
                .find(|it| !self.admits(&name, it))
            {
                let message = format!(
                    "the {name} {foreign:?} is not this machine; if you trust it, use --allow-host"
                );
                return Err(Failure::new(StatusCode::FORBIDDEN, message));
            }
        }
        Ok(())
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
