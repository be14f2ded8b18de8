//! The flags that let a chat model give a second opinion.

use std::time::Duration;

use anyhow::{Context, Result};
use skills_middleware::AsyncInjector;
use skills_middleware::router::{Ask, ChatRouter};

use crate::chat::ChatServer;

#[derive(clap::Args)]
#[command(next_help_heading = "Second opinion")]
pub(super) struct RouterArgs {
    /// Let a model on this OpenAI-compatible server choose skills. It is sent the user's words, and
    /// the key in SKILLS_API_KEY
    #[arg(long, value_name = "URL", requires = "router_model")]
    router_url: Option<String>,
    /// The model that chooses
    #[arg(long, value_name = "NAME", requires = "router_url")]
    router_model: Option<String>,
    /// Ask it about every turn, and not only when the built-in router is unsure
    #[arg(long, requires = "router_url")]
    router_always: bool,
    /// How long a turn waits for it
    #[arg(long, value_name = "TIME", default_value = "10s", requires = "router_url", value_parser = humantime::parse_duration)]
    router_timeout: Duration,
}

impl RouterArgs {
    pub(super) fn apply(&self, injector: AsyncInjector) -> Result<AsyncInjector> {
        let (Some(url), Some(model)) = (&self.router_url, &self.router_model) else {
            return Ok(injector);
        };
        let server = ChatServer::new(url).context("invalid --router-url")?;
        let router = ChatRouter::new(model, move |request| {
            let answer = server.clone().post(request);
            async { answer.await.map_err(|error| format!("{error:#}").into()) }
        });
        let ask = if self.router_always {
            Ask::Always
        } else {
            Ask::WhenUnsure
        };
        Ok((injector.second_opinion(router, ask)).router_timeout(self.router_timeout))
    }
}
