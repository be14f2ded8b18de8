use std::process::ExitCode;

use anyhow::Result;
use skills_middleware::mcp::McpServer;
use skills_middleware::tools::Tools;

use crate::audit::AuditArgs;
use crate::library::LibraryArgs;
use crate::routing::RoutingArgs;
use crate::running::CommandArgs;

const EXAMPLES: &str = "\
Examples:
  skills mcp -d ~/skills
  skills mcp --allow-write --commands read-only --log json
  claude mcp add skills -- skills mcp -d ~/skills";

/// Serve the tools and the skills over MCP on standard input and output
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Let the model create and update skills
    #[arg(long)]
    allow_write: bool,
    #[command(flatten)]
    audit: AuditArgs,
    #[command(flatten)]
    commands: CommandArgs,
    #[command(flatten)]
    routing: RoutingArgs,
}

pub(crate) fn run(args: Args, library: &LibraryArgs) -> Result<ExitCode> {
    let skills = args.routing.apply(library.watch()?)?;
    let mut tools = Tools::new(skills).on_call(move |call| args.audit.print(call));
    if args.allow_write {
        tools = tools.allow_write()?;
    }
    if let Some(commands) = args.commands.commands()? {
        tools = tools.allow_commands(commands);
    }
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()?;
    let served = runtime.block_on(McpServer::new(tools).serve_stdio());
    // A read of standard input cannot be cancelled, so waiting for it could take for ever.
    runtime.shutdown_background();
    served?;
    Ok(ExitCode::SUCCESS)
}
