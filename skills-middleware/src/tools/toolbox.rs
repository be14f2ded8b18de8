//! The tools on offer, and the way from a call to one of them.

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::deadline::Deadline;
use super::definition::{Definition, Effect};
use super::list::ListSkills;
use super::output::{Failure, excerpt};
use super::read::{ListSkillFiles, ReadSkillFile};
use super::run::RunCommand;
use super::write::{self, CreateSkill, UpdateSkill};
use super::{Audit, Commands, Provider, ToolOutput, arguments};
use crate::{READ_TOOL, Skills};

const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(30);

type Answer = Result<Value, Failure>;
/// Takes the tool's schema and the model's arguments.
type Handler = Box<dyn Fn(&Tools, &Value, &Value) -> Answer + Send + Sync>;
type Hook = Arc<dyn Fn(&Audit<'_>) + Send + Sync>;

struct Tool {
    definition: Definition,
    handler: Handler,
}

/// The tools that a model may call on a view of the library. Cheap to clone.
#[derive(Clone)]
pub struct Tools {
    skills: Skills,
    offered: Vec<Arc<Tool>>,
    time_limit: Duration,
    on_call: Option<Hook>,
}

impl Tools {
    /// Offers `list_skills`, `read_skill_file` and `list_skill_files`.
    pub fn new(skills: Skills) -> Self {
        let tools = Self {
            skills,
            offered: Vec::new(),
            time_limit: DEFAULT_TIME_LIMIT,
            on_call: None,
        };
        tools
            .reader("list_skills", ListSkills::run)
            .reader(READ_TOOL, ReadSkillFile::run)
            .reader("list_skill_files", ListSkillFiles::run)
    }

    /// Also offers `create_skill`, which writes into the first root, and `update_skill`.
    ///
    /// # Errors
    ///
    /// The skills follow no directory: they are embedded in a release build, or pinned.
    pub fn allow_write(self) -> Result<Self, NoDirectory> {
        if self.skills.roots().is_empty() {
            return Err(NoDirectory);
        }
        Ok(self
            .writer("create_skill", Effect::Adds, CreateSkill::run)
            .writer("update_skill", Effect::Changes, UpdateSkill::run))
    }

    /// Also offers `run_command`, under the rules of `commands`.
    #[must_use]
    pub fn allow_commands(self, commands: Commands) -> Self {
        let effect = if commands.is_read_only() {
            Effect::Reads
        } else {
            Effect::Changes
        };
        let mut definition = Definition::of::<RunCommand>("run_command", effect);
        definition.description = format!("{} {}", definition.description, commands.describe());
        self.offer(definition, move |tools, call: RunCommand| {
            call.run(&tools.skills.snapshot(), &commands)
        })
    }

    /// Sets how long a call may take: 30 seconds by default. `run_command` has its own limit, as
    /// an argument.
    #[must_use]
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.time_limit = limit;
        self
    }

    /// Calls `hook` after every call, failed ones too. Each is also a `tracing` event.
    #[must_use]
    pub fn on_call(mut self, hook: impl Fn(&Audit<'_>) + Send + Sync + 'static) -> Self {
        self.on_call = Some(Arc::new(hook));
        self
    }

    /// The elements of a request's `tools` array, in the shape that `provider` expects.
    pub fn definitions(&self, provider: Provider) -> Vec<Value> {
        provider.shape(self.offered())
    }

    /// Whether `name` is one of these tools, for a loop that has others too.
    pub fn offers(&self, name: &str) -> bool {
        self.offered().any(|tool| tool.name == name)
    }

    /// Answers a call. `arguments` is a JSON object, or the text of one.
    ///
    /// Reading takes microseconds, but a write or a command blocks until it ends: async code that
    /// allows those should use [`call_async`](Self::call_async).
    pub fn call(&self, name: &str, arguments: impl Into<Value>) -> ToolOutput {
        let started = Instant::now();
        let arguments = arguments::decode(arguments.into());
        let output = ToolOutput::new(self.dispatch(name, &arguments));
        let skill = arguments["skill"].as_str().or(arguments["name"].as_str());
        let audit = Audit {
            tool: excerpt(name),
            skill: skill.map(excerpt),
            duration: started.elapsed(),
            outcome: output.error_code().unwrap_or("ok"),
            arguments: &arguments,
            output: &output,
        };
        audit.trace();
        if let Some(hook) = &self.on_call {
            hook(&audit);
        }
        output
    }

    /// [`call`](Self::call) on a pool of threads, for any async runtime. Dropping the future does
    /// not stop a call that has started.
    pub async fn call_async(&self, name: &str, arguments: impl Into<Value>) -> ToolOutput {
        let (tools, name, arguments) = (self.clone(), name.to_owned(), arguments.into());
        let span = tracing::Span::current();
        blocking::unblock(move || span.in_scope(|| tools.call(&name, arguments))).await
    }

    #[cfg(feature = "mcp")]
    pub(crate) fn skills(&self) -> &Skills {
        &self.skills
    }

    pub(crate) fn offered(&self) -> impl Iterator<Item = &Definition> {
        self.offered.iter().map(|tool| &tool.definition)
    }

    fn dispatch(&self, name: &str, arguments: &Value) -> Answer {
        match self
            .offered
            .iter()
            .find(|tool| tool.definition.name == name)
        {
            Some(tool) => (tool.handler)(self, tool.definition.schema.as_value(), arguments),
            None => {
                let message = format!("there is no tool `{}`", excerpt(name));
                let names = self.offered().map(|tool| tool.name);
                Err(Failure::new("unknown_tool", message).suggesting(names))
            }
        }
    }

    /// A reader waits for nothing, so it needs no thread: its searches watch the deadline.
    fn reader<A>(self, name: &'static str, run: fn(A, &Skills, Deadline) -> Answer) -> Self
    where
        A: JsonSchema + DeserializeOwned + 'static,
    {
        self.offer(
            Definition::of::<A>(name, Effect::Reads),
            move |tools, call| {
                let deadline = Deadline::after(tools.time_limit);
                let answer = run(call, &tools.skills, deadline);
                if deadline.has_passed() {
                    return Err(Failure::timeout());
                }
                answer
            },
        )
    }

    fn writer<A>(self, name: &'static str, effect: Effect, run: write::Run<A>) -> Self
    where
        A: JsonSchema + DeserializeOwned + Send + 'static,
    {
        self.offer(Definition::of::<A>(name, effect), move |tools, call| {
            let skills = tools.skills.clone();
            write::within(tools.time_limit, move |race| run(call, &skills, race))
        })
    }

    fn offer<A: DeserializeOwned>(
        mut self,
        definition: Definition,
        run: impl Fn(&Self, A) -> Answer + Send + Sync + 'static,
    ) -> Self {
        let handler: Handler = Box::new(move |tools, schema, arguments| {
            run(tools, arguments::parse(schema, arguments)?)
        });
        self.offered
            .retain(|tool| tool.definition.name != definition.name);
        self.offered.push(Arc::new(Tool {
            definition,
            handler,
        }));
        self
    }
}

impl fmt::Debug for Tools {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.offered().map(|tool| tool.name).collect();
        f.debug_struct("Tools")
            .field("offered", &names)
            .field("time_limit", &self.time_limit)
            .finish_non_exhaustive()
    }
}

/// Writing was asked of skills that follow no directory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NoDirectory;

impl fmt::Display for NoDirectory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("writing needs a directory: use `Skills::load` or `Skills::watch`")
    }
}

impl std::error::Error for NoDirectory {}
