//! What the proxy tells its operator and its clients.

use hyper::http::{HeaderName, HeaderValue};
use percent_encoding::{CONTROLS, utf8_percent_encode};
use skills_middleware::{Injection, Injector};

use crate::audit::Log;
use crate::log::log;
use crate::turn_log::LoggedTurn;

#[derive(Clone, Copy, clap::Args)]
#[command(next_help_heading = "Log")]
pub(super) struct LogArgs {
    /// How turns are reported on standard error. `json` has a line for each, for `skills stats`
    #[arg(long, value_name = "FORMAT", value_enum, default_value_t = Log::Text)]
    log: Log,
    /// Put the user's words in each JSON line, which can then be pasted as a case or a sample
    #[arg(long, requires = "log")]
    log_user_text: bool,
}

impl LogArgs {
    pub(super) fn is_text(self) -> bool {
        matches!(self.log, Log::Text)
    }

    pub(super) fn apply(self, injector: Injector) -> Injector {
        if self.is_text() {
            return injector;
        }
        (injector.log_user_text(self.log_user_text)).on_inject(|injection| {
            log(&serde_json::to_string(&LoggedTurn::from(injection)).unwrap_or_default());
        })
    }
}

/// The response header that names the skills, if any. Names may be in any script, but a header is
/// ASCII.
pub(super) fn header(injection: &Injection) -> Option<(HeaderName, HeaderValue)> {
    let skills = injection.skills().iter();
    let names: Vec<_> = skills
        .map(|skill| utf8_percent_encode(&skill.name, CONTROLS).to_string())
        .collect();
    let value = names.join(", ").try_into().ok()?;
    (!names.is_empty()).then_some((HeaderName::from_static("x-skills"), value))
}

/// Takes the path alone, since a query can hold a key.
pub(super) fn log_injection(path: &str, injection: &Injection) {
    let skills = injection.skills().iter();
    let mut added: Vec<_> = skills
        .map(|skill| format!("{} ({}, {:.2})", skill.name, skill.kind, skill.confidence))
        .collect();
    added.extend(injection.has_catalog().then(|| "the catalog".to_owned()));
    let (added, size) = (added.join(", "), injection.size());
    log(&format!("{path}: {added}; {size} characters"));
}
