//! `skills proxy`: the HTTP layer as a local server.

mod bodies;
mod failure;
mod group_commit;
mod guard;
mod journal;
mod placement;
mod relay;
mod report;
mod router;
mod server;
mod token;
mod workers;

use std::net::{Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::error::ErrorKind;
use clap::value_parser;
use skills_middleware::HttpSkillsLayer;

use self::bodies::{Bodies, MIN_MEMORY};
use self::guard::{Guard, GuardArgs};
use self::journal::JournalArgs;
use self::relay::Relay;
use self::report::LogArgs;
use self::router::RouterArgs;
use self::workers::Workers;
use crate::client;
use crate::injection::InjectArgs;
use crate::library::LibraryArgs;
use crate::log::log_library_events;
use crate::settings::Settings;
use crate::upstream::Upstream;

/// Serve a model's API with skills added, for clients in any language
#[derive(clap::Args)]
#[command(after_help = "Examples:
  skills proxy --upstream http://localhost:1234/v1     LM Studio
  skills proxy --upstream http://localhost:11434       Ollama
  skills proxy --upstream https://api.anthropic.com

Then give the client the proxy's address as its base URL.")]
pub(crate) struct Args {
    /// The model's server, with or without /v1 [default: the saved setting]
    #[arg(long, value_name = "URL")]
    upstream: Option<String>,

    /// The address to serve on, or a port on loopback
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8787", value_parser = address)]
    listen: SocketAddr,

    /// The most memory for all request bodies together; further requests wait, and then get 503
    #[arg(long, value_name = "MIB", default_value_t = 512, value_parser = value_parser!(u32).range(MIN_MEMORY..))]
    body_memory: u32,

    /// How long a client may take over its headers, or pause in its body. Answers have no limit
    #[arg(long, value_name = "SECONDS", default_value_t = 30, value_parser = value_parser!(u16).range(1..))]
    client_timeout: u16,

    #[command(flatten)]
    guard: GuardArgs,

    #[command(flatten)]
    injection: InjectArgs,

    #[command(flatten)]
    journal: JournalArgs,

    #[command(flatten)]
    router: RouterArgs,

    #[command(flatten)]
    log: LogArgs,
}

fn address(text: &str) -> Result<SocketAddr> {
    if let Ok(port) = text.parse() {
        return Ok((Ipv4Addr::LOCALHOST, port).into());
    }
    let addresses = text.to_socket_addrs()?;
    let address = addresses.min_by_key(SocketAddr::is_ipv6);
    address.context("the name has no address")
}

/// Not a value parser, because clap would print the URL with any credential in it.
fn upstream(given: Option<&str>) -> Result<Upstream> {
    let problem = match (given.map(Upstream::parse), &Settings::saved()?.upstream) {
        (Some(Ok(upstream)), _) => return Ok(upstream),
        (None, Some(saved)) => return Ok(saved.clone()),
        (Some(Err(cause)), _) => format!("invalid --upstream: {cause}\n"),
        (None, None) => {
            "give --upstream URL, or save one with `skills config set upstream URL`\n".to_owned()
        }
    };
    clap::Error::raw(ErrorKind::InvalidValue, problem).exit()
}

pub(crate) fn run(args: Args, library: &LibraryArgs) -> Result<ExitCode> {
    let upstream = upstream(args.upstream.as_deref())?;
    ensure!(
        !upstream.is(args.listen),
        "{upstream} is the proxy's own address; choose another with --listen"
    );
    let guard = Guard::new(args.guard, args.listen)?;
    log_library_events();
    let workers = Workers::start()?;
    let runtime = &workers.light[0];
    let injector = args.injection.injector(library.watch(false)?)?;
    let injector = injector
        .map(|it| runtime.block_on(async { args.journal.open(args.log.apply(it), &upstream) }))
        .transpose()?;
    let timeout = Duration::from_secs(args.client_timeout.into());
    let injector = injector.map(|it| args.router.apply(it)).transpose()?;
    let connector = client::connector(&upstream)?;
    let relay = Relay {
        logs_text: args.log.is_text(),
        guard,
        bodies: Bodies::new(args.body_memory, timeout),
        skills: injector.map(HttpSkillsLayer::new),
        client: client::new(&connector),
        heavy_client: (client::new(&connector), workers.sending.handle().clone()),
        upstream,
    };
    let with_own_client = |_| {
        let client = client::new(&connector);
        Arc::new(Relay {
            client,
            ..relay.clone()
        })
    };
    let relays = Vec::from_iter(workers.light.iter().map(with_own_client));
    let served = runtime.block_on(server::serve(args.listen, &workers, &relays));
    workers.stop();
    served.map(|()| ExitCode::SUCCESS)
}
