//! Where the proxy records what turns gained.

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use skills_middleware::journal::{FileJournal, RedisJournal};
use skills_middleware::{AsyncInjector, Injector};

use super::group_commit::GroupCommit;
use crate::settings::state_folder;
use crate::upstream::Upstream;

/// Stands in for `--journal`, which keeps a password out of the list of processes.
const VARIABLE: &str = "SKILLS_JOURNAL";

#[derive(clap::Args)]
#[command(next_help_heading = "Journal")]
pub(super) struct JournalArgs {
    /// Where to record what turns gained: a folder, a redis:// URL, or `memory`. Also read from
    /// SKILLS_JOURNAL [default: a folder for the upstream, in the user's state folder]
    #[arg(long, value_name = "PLACE")]
    journal: Option<String>,

    /// Starts every key in Redis. Replicas share it, and other applications do not
    #[arg(long, value_name = "NAME", default_value = "skills")]
    journal_name: String,
}

impl JournalArgs {
    /// Must be called on a light thread.
    pub(super) fn open(self, injector: Injector, upstream: &Upstream) -> Result<AsyncInjector> {
        let place = self.journal.or_else(|| env::var(VARIABLE).ok());
        let folder = match place.as_deref().filter(|place| !place.is_empty()) {
            Some("memory") => return Ok(injector.into()),
            Some(url) if url.contains("://") => {
                let journal = RedisJournal::new(url, &self.journal_name);
                let journal = journal.map_err(|cause| anyhow!("invalid journal URL: {cause}"))?;
                return Ok(injector.async_journal(journal));
            }
            Some(path) => path.into(),
            None => default_folder(upstream)?,
        };
        Ok(injector.async_journal(GroupCommit::new(FileJournal::open(folder))))
    }
}

/// Only one process can use a journal, and people run a proxy for each of their providers.
fn default_folder(upstream: &Upstream) -> Result<PathBuf> {
    let state =
        state_folder().context("there is no home folder for the journal; give --journal")?;
    let name = upstream.authority().replace(':', "-");
    Ok(state.join("journals").join(name))
}
