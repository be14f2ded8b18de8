//! How a tool is described to a model.

use schemars::generate::SchemaSettings;
use schemars::transform::{RecursiveTransform, Transform};
use schemars::{JsonSchema, Schema};
use serde_json::{Value, json};

/// The API whose shape [`Tools::definitions`](super::Tools::definitions) takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Provider {
    /// OpenAI Chat Completions, and servers that follow it, such as LM Studio and llama.cpp.
    OpenAiChat,
    /// OpenAI Responses.
    OpenAiResponses,
    /// Anthropic Messages.
    Anthropic,
    /// Gemini `generateContent`.
    Gemini,
    /// Ollama chat.
    Ollama,
}

impl Provider {
    /// The elements of a request's `tools` array.
    pub(super) fn shape<'a>(self, tools: impl Iterator<Item = &'a Definition>) -> Vec<Value> {
        let declared = tools.map(|tool| self.declare(tool));
        match self {
            Self::Gemini => vec![json!({ "functionDeclarations": Value::from_iter(declared) })],
            _ => declared.collect(),
        }
    }

    fn declare(self, tool: &Definition) -> Value {
        let mut function = json!({ "name": tool.name, "description": tool.description });
        let schema_key = match self {
            Self::Anthropic => "input_schema",
            _ => "parameters",
        };
        function[schema_key] = tool.parameters().into();
        match self {
            Self::OpenAiChat | Self::Ollama => json!({ "type": "function", "function": function }),
            Self::OpenAiResponses => {
                function["type"] = "function".into();
                // Responses is strict unless told otherwise, which makes every argument required.
                function["strict"] = false.into();
                function
            }
            Self::Anthropic | Self::Gemini => function,
        }
    }
}

/// What a tool can do to the world, which MCP hosts use to decide when to ask the user.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    Reads,
    Adds,
    Changes,
}

/// A tool, in no provider's shape.
#[derive(Clone, Debug)]
pub(crate) struct Definition {
    pub(crate) name: &'static str,
    pub(crate) description: String,
    #[cfg_attr(not(feature = "mcp"), expect(dead_code))]
    pub(crate) effect: Effect,
    /// What arguments are checked against.
    pub(super) schema: Schema,
}

impl Definition {
    /// Takes the descriptions from the doc comments of `Arguments` and its fields.
    pub(super) fn of<Arguments: JsonSchema>(name: &'static str, effect: Effect) -> Self {
        let mut schema = SchemaSettings::draft2020_12()
            .with(|settings| settings.inline_subschemas = true)
            .with_transform(RecursiveTransform(simplify))
            .into_generator()
            .into_root_schema_for::<Arguments>();
        let description = schema.remove("description").unwrap_or_default();
        Self {
            name,
            description: description.as_str().unwrap_or_default().to_owned(),
            effect,
            schema,
        }
    }

    /// The schema that the model sees. Local servers compile it to a grammar, in which a length
    /// limit becomes a repetition of that size, so those limits stay with us.
    pub(crate) fn parameters(&self) -> Schema {
        let mut schema = self.schema.clone();
        RecursiveTransform(|part: &mut Schema| {
            part.remove("maxLength");
            part.remove("maxItems");
        })
        .transform(&mut schema);
        schema
    }
}

/// Keeps to the part of JSON Schema that every provider accepts. Gemini's is the smallest: it has
/// no `$schema`, no lists of types, no `null` in an enum and few formats.
fn simplify(schema: &mut Schema) {
    for keyword in ["$schema", "title", "format", "default"] {
        schema.remove(keyword);
    }
    if let Some(kind) = schema.get_mut("type")
        && let Some(first) = kind.get(0)
    {
        *kind = first.clone();
    }
    if let Some(Value::Array(choices)) = schema.get_mut("enum") {
        choices.retain(|choice| !choice.is_null());
    }
    if let Some(Value::String(description)) = schema.get_mut("description") {
        *description = description.replace('\n', " ");
    }
}
