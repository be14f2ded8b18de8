//! The tools, for a rig agent.

use rig_core::completion::message::ToolName;
use rig_core::tool::{DynamicTool, ToolErrorKind, ToolExecutionError, ToolOutput as RigOutput};

use super::definition::Definition;
use super::{ToolOutput, Tools};

impl Tools {
    /// The tools on offer, for the `dynamic_tools` of a rig agent's builder.
    pub fn rig(&self) -> Vec<DynamicTool> {
        self.offered().map(|tool| self.rig_tool(tool)).collect()
    }

    fn rig_tool(&self, tool: &Definition) -> DynamicTool {
        let (tools, name) = (self.clone(), tool.name);
        DynamicTool::new(
            ToolName::new(name).expect("no tool has an empty name"),
            &tool.description,
            tool.parameters().into(),
            move |arguments| {
                let tools = tools.clone();
                Box::pin(async move { into_rig(tools.call_async(name, arguments).await) })
            },
        )
    }
}

/// A failure is an error to rig's hooks, and the same JSON as anywhere else to the model.
fn into_rig(output: ToolOutput) -> Result<RigOutput, ToolExecutionError> {
    let Some(code) = output.error_code() else {
        return Ok(RigOutput::json(output.into()));
    };
    let kind = match code {
        "invalid_arguments" => ToolErrorKind::InvalidArgs,
        "skill_not_found" | "file_not_found" => ToolErrorKind::NotFound,
        "timeout" => ToolErrorKind::Timeout,
        _ => ToolErrorKind::Other,
    };
    Err(ToolExecutionError::new(kind, output.to_string()).with_code(code))
}
