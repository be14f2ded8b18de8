//! Answers each MCP method.

use std::io;
use std::pin::{Pin, pin};
use std::sync::Arc;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, CustomRequest, CustomResult,
    ErrorCode, GetPromptRequestParams, GetPromptResponse, GetSkillRequestParams, GetSkillResult,
    Implementation, ListPromptsResult, ListResourcesResult, ListSkillsResult, ListToolsResult,
    PaginatedRequestParams, ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult,
    ServerCapabilities, ServerConfig, SubscribeRequestParams, SubscriptionFilter, Tool,
    ToolAnnotations, UnsubscribeRequestParams,
};
use rmcp::service::{
    NotificationContext, RequestContext, ServerInitializeError, SubscriptionContext,
};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use skills_sandbox::Cancellation;
use tokio::sync::{RwLock, oneshot, watch};

use super::changes::{Changes, Subscribed};
use super::{cursor, input, prompts, resources, uri};
use crate::tools::lookup::listed;
use crate::tools::page::MAX_ITEMS;
use crate::tools::{CancelOnDrop, Effect, ErrorKind, ResultFile, ToolDefinition, ToolError, Tools};
use crate::{Snapshot, Subscription};

const INSTRUCTIONS: &str = "This server holds skills: instructions for particular kinds of task. \
    Before you start a task, call `list_skills` with the task as `query`. If a skill fits, read it \
    with `read_skill_file` and follow it.";

type Answer<T> = Result<T, ErrorData>;
type Served = Pin<Box<dyn Future<Output = io::Result<()>> + Send>>;
type Context = RequestContext<RoleServer>;
type Paging = Option<PaginatedRequestParams>;

/// An MCP server for one client. It is an `rmcp::ServerHandler`, so it works on any of that
/// crate's transports.
#[derive(Debug)]
pub struct McpServer {
    tools: Tools,
    /// Signals a reload, or new files from a command.
    changed: watch::Sender<()>,
    /// Dropping it closes `changed`, which ends the tasks that wait on that.
    _listener: Subscription,
    subscribed: Subscribed,
    /// Each running call holds it for reading, so that a server that stops can wait for them.
    calls: Arc<RwLock<()>>,
}

impl McpServer {
    /// Serves `tools`, and the skills in their view as resources and prompts.
    pub fn new(tools: Tools) -> Self {
        let changed = watch::Sender::new(());
        let sender = changed.clone();
        let listener = tools.skills().subscribe(move || sender.send_replace(()));
        Self {
            tools,
            changed,
            _listener: listener,
            subscribed: Subscribed::default(),
            calls: Arc::default(),
        }
    }

    /// Serves on standard input and output until the client closes them. Needs a Tokio runtime.
    ///
    /// # Errors
    ///
    /// The client does not speak the protocol.
    pub async fn serve_stdio(self) -> io::Result<()> {
        self.serve_stdio_until(std::future::pending()).await
    }

    /// Like [`Self::serve_stdio`], but also ends when `stop` does, such as on a signal. Running
    /// commands are stopped before it returns, so that their private folder can be removed.
    pub async fn serve_stdio_until(self, stop: impl Future<Output = ()>) -> io::Result<()> {
        let (keep_serving, stopped) = oneshot::channel();
        let mut served = self.serve_boxed(stopped);
        tokio::select! {
            ended = &mut served => return ended,
            () = stop => drop(keep_serving),
        }
        served.await
    }

    /// Boxed, so that the protocol's code is compiled here alone, and not again in the caller's crate.
    fn serve_boxed(self, stop: oneshot::Receiver<()>) -> Served {
        Box::pin(self.serve_until(stop))
    }

    async fn serve_until(self, mut stop: oneshot::Receiver<()>) -> io::Result<()> {
        let calls = Arc::clone(&self.calls);
        let (stdin, stdout) = rmcp::transport::stdio();
        let running = tokio::select! {
            started = self.serve((input::readable(stdin), stdout)) => match started {
                Ok(running) => running,
                Err(ServerInitializeError::ConnectionClosed(_)) => return Ok(()),
                Err(error) => return Err(io::Error::other(error)),
            },
            _ = &mut stop => return Ok(()),
        };
        let cancellation = running.cancellation_token();
        let mut finished = pin!(running.waiting());
        let ended = tokio::select! {
            ended = &mut finished => ended,
            _ = stop => {
                cancellation.cancel();
                finished.await
            }
        };
        drop(calls.write().await);
        ended.map(drop).map_err(io::Error::other)
    }

    fn result_files(&self) -> Vec<(String, ResultFile)> {
        let commands = self.tools.commands.as_ref();
        commands.map_or_else(Vec::new, |it| it.result_files(&self.snapshot()))
    }

    fn snapshot(&self) -> Snapshot {
        self.tools.skills().snapshot()
    }

    fn changes(&self) -> Changes {
        Changes::new(self.tools.skills(), &self.changed)
    }
}

impl ServerHandler for McpServer {
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder()
            .enable_tools()
            .enable_prompts()
            .enable_prompts_list_changed()
            .enable_resources()
            .enable_resources_list_changed()
            .enable_resources_subscribe()
            .enable_skills()
            .build();
        ServerConfig::new(capabilities)
            .with_server_info(Implementation::new("skills", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(&self, _: Paging, _: Context) -> Answer<ListToolsResult> {
        let tools = self.tools.offered().map(describe).collect();
        Ok(ListToolsResult::with_all_items(tools))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        context: Context,
    ) -> Answer<CallToolResponse> {
        let _running = self.calls.read().await;
        let guard = CancelOnDrop(Cancellation::default());
        let mut answer = pin!(self.tools.call_on_pool(
            &call.name,
            call.arguments.into(),
            guard.0.clone()
        ));
        let output = tokio::select! {
            output = &mut answer => output,
            () = context.ct.cancelled() => {
                drop(guard);
                answer.await
            }
        };
        if call.name == "run_command" && output.json().get("files").is_some() {
            self.changed.send_replace(());
        }
        // The protocol treats an unknown tool as the client's mistake, and all else as the model's.
        match output.error().map(ToolError::kind) {
            None => Ok(CallToolResult::structured(output.into()).into()),
            Some(ErrorKind::UnknownTool) => Err(ErrorData::invalid_params(
                "unknown tool",
                Some(output.into()),
            )),
            Some(_) => Ok(CallToolResult::structured_error(output.into()).into()),
        }
    }

    async fn list_skills(&self, paging: Paging, _: Context) -> Answer<ListSkillsResult> {
        let skills = self.snapshot();
        let (page, next_cursor) = cursor::page(listed(&skills), paging);
        Ok(ListSkillsResult {
            skills: page
                .into_iter()
                .filter_map(|skill| resources::entry(&skills, skill))
                .collect(),
            next_cursor,
            ..Default::default()
        })
    }

    async fn get_skill(
        &self,
        request: GetSkillRequestParams,
        _: Context,
    ) -> Answer<GetSkillResult> {
        let (skills, uri) = (self.snapshot(), request.uri);
        uri::resolve(&skills, &uri)
            .and_then(|(skill, _)| resources::entry(&skills, skill))
            .filter(|entry| entry.uri == uri)
            .map(GetSkillResult::new)
            .ok_or_else(|| ErrorData::invalid_params(format!("there is no skill at {uri}"), None))
    }

    async fn list_resources(&self, paging: Paging, _: Context) -> Answer<ListResourcesResult> {
        let skills = self.snapshot();
        let (page, next_cursor) = cursor::page(listed(&skills), paging);
        let mut resources: Vec<_> = page.into_iter().map(resources::listing).collect();
        if next_cursor.is_none() {
            let files = self.result_files().into_iter().take(MAX_ITEMS);
            resources.extend(files.map(resources::result_listing));
        }
        Ok(ListResourcesResult {
            resources,
            next_cursor,
            ..Default::default()
        })
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: Context,
    ) -> Answer<ReadResourceResponse> {
        let uri = request.uri;
        let contents = match resources::read(&self.snapshot(), &uri) {
            Some(contents) => Ok(contents),
            None => match self.result_files().into_iter().find(|(it, _)| *it == uri) {
                Some((_, file)) => blocking::unblock(move || resources::read_result(&file))
                    .await
                    .map_err(|cause| format!("cannot read {uri}: {cause}")),
                None => Err(format!("there is no file {uri}")),
            },
        };
        let contents = contents.map_err(|message| ErrorData::resource_not_found(message, None))?;
        Ok(ReadResourceResult::new(vec![contents]).into())
    }

    async fn on_custom_request(&self, request: CustomRequest, _: Context) -> Answer<CustomResult> {
        Err(match request.method.as_str() {
            input::UNREADABLE => {
                ErrorData::parse_error("the request cannot be read", request.params)
            }
            _ => ErrorData::new(ErrorCode::METHOD_NOT_FOUND, request.method, None),
        })
    }

    async fn list_prompts(&self, paging: Paging, _: Context) -> Answer<ListPromptsResult> {
        let skills = self.snapshot();
        let (page, next_cursor) = cursor::page(skills.iter().filter(prompts::is_offered), paging);
        Ok(ListPromptsResult {
            prompts: page.into_iter().map(prompts::listing).collect(),
            next_cursor,
            ..Default::default()
        })
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        _: Context,
    ) -> Answer<GetPromptResponse> {
        prompts::get(&self.snapshot(), &request).map(Into::into)
    }

    fn accepted_subscription_filter(
        &self,
        asked: &SubscriptionFilter,
    ) -> Option<SubscriptionFilter> {
        Some(asked.clone())
    }

    async fn listen(&self, listener: SubscriptionContext) -> Answer<()> {
        self.changes().send_to_listener(listener).await;
        Ok(())
    }

    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        tokio::spawn(
            self.changes()
                .send_to_peer(context.peer, self.subscribed.clone()),
        );
    }

    async fn subscribe(&self, request: SubscribeRequestParams, _: Context) -> Answer<()> {
        self.subscribed.lock().await.insert(request.uri);
        Ok(())
    }

    async fn unsubscribe(&self, request: UnsubscribeRequestParams, _: Context) -> Answer<()> {
        self.subscribed.lock().await.remove(&request.uri);
        Ok(())
    }
}

fn describe(tool: &ToolDefinition) -> Tool {
    let hints = ToolAnnotations::new()
        .read_only(tool.effect == Effect::Reads)
        .destructive(tool.effect == Effect::Changes);
    let schema = tool.schema.as_object().cloned().unwrap_or_default();
    Tool::new(tool.name, tool.description.clone(), schema).with_annotations(hints)
}
