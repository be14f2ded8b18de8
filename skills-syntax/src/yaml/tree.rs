//! Builds a tree from the YAML parser's events, within the limits on nesting and aliases.

use std::collections::{HashMap, HashSet};

use granit_parser::{ErrorKind, Event, Marker, Parser, ScalarStyle, ScanError, StrInput};

use super::{Entry, Mapping, Node, Value};
use crate::source::Span;

const MAX_DEPTH: usize = 32;
/// What all the aliases of one document may expand to.
const MAX_ALIAS_BYTES: usize = 256 << 10;

/// The text that a scalar stands for, by where the scalar starts in the file.
pub(super) type Literals = HashMap<usize, String>;

/// Why a document could not be parsed.
pub(super) struct YamlError {
    pub(super) span: Span,
    pub(super) message: String,
    pub(super) help: &'static str,
    pub(super) is_syntax: bool,
}

impl YamlError {
    fn new(span: Span, message: impl Into<String>, help: &'static str) -> Self {
        Self {
            span,
            message: message.into(),
            help,
            is_syntax: false,
        }
    }

    fn syntax(span: Span, message: impl Into<String>, help: &'static str) -> Self {
        Self {
            is_syntax: true,
            ..Self::new(span, message, help)
        }
    }
}

/// Parses `text`, which starts at `offset` in its file, and must be a mapping or empty.
pub(super) fn document(
    text: &str,
    offset: usize,
    literals: &Literals,
) -> Result<Mapping, YamlError> {
    let mut builder = Builder {
        events: Parser::new_from_str(text),
        offset,
        literals,
        anchors: HashMap::new(),
        expanded: 0,
    };
    let Some(root) = builder.node(0)? else {
        return Ok(Mapping::default());
    };
    if let Some(extra) = builder.node(0)? {
        let message = "a second YAML document starts here";
        return Err(YamlError::new(
            extra.span,
            message,
            "put `---` alone on its line",
        ));
    }
    match root.value {
        Value::Mapping(mapping) => Ok(mapping),
        _ if root.is_null() => Ok(Mapping::default()),
        _ => Err(YamlError::syntax(
            root.span,
            "expected `key: value` lines",
            "write each key, a colon, a space and its value; other text goes below the closing `---`",
        )),
    }
}

struct Builder<'a> {
    events: Parser<'a, StrInput<'a>>,
    offset: usize,
    literals: &'a Literals,
    anchors: HashMap<usize, Node>,
    /// The bytes that aliases have added so far.
    expanded: usize,
}

impl Builder<'_> {
    /// The next node, or `None` at the end of the enclosing collection.
    fn node(&mut self, depth: usize) -> Result<Option<Node>, YamlError> {
        while let Some(next) = self.events.next() {
            let (event, marks) = next.map_err(|error| self.syntax(&error))?;
            let mut span = self.at(&marks.start)..self.at(&marks.end);
            let anchor = event.anchor_id();
            let value = match event {
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => break,
                Event::Scalar { value, style, .. } => match self.literals.get(&span.start) {
                    Some(text) => Value::Text(text.clone()),
                    None if matches!(style, ScalarStyle::Plain { .. }) => {
                        Value::Plain(value.into())
                    }
                    None => Value::Text(value.into()),
                },
                Event::Alias { anchor_id, .. } => self.alias(anchor_id, &span, depth)?,
                Event::SequenceStart { .. } => Value::List(self.items(&mut span, depth)?),
                Event::MappingStart { .. } => {
                    Value::Mapping(mapping(self.items(&mut span, depth)?)?)
                }
                _ => continue,
            };
            let node = Node { span, value };
            self.anchors
                .extend(anchor.map(|anchor| (anchor, node.clone())));
            return Ok(Some(node));
        }
        Ok(None)
    }

    /// The nodes of a collection, over which `span` is extended.
    fn items(&mut self, span: &mut Span, depth: usize) -> Result<Vec<Node>, YamlError> {
        if depth >= MAX_DEPTH {
            return Err(too_deep(span.clone()));
        }
        let mut items = Vec::new();
        while let Some(item) = self.node(depth + 1)? {
            span.end = span.end.max(item.span.end);
            items.push(item);
        }
        Ok(items)
    }

    fn alias(&mut self, anchor: usize, span: &Span, depth: usize) -> Result<Value, YamlError> {
        let refuse = |message| Err(YamlError::new(span.clone(), message, "write the value out"));
        let Some(node) = self.anchors.get(&anchor) else {
            return refuse("this alias is inside its own anchor");
        };
        self.expanded += size(node);
        if self.expanded > MAX_ALIAS_BYTES {
            return refuse("YAML aliases expand past the limit of 256 KiB");
        }
        if depth + height(node) > MAX_DEPTH {
            return Err(too_deep(span.clone()));
        }
        Ok(node.value.clone())
    }

    fn at(&self, marker: &Marker) -> usize {
        self.offset + marker.byte_offset().unwrap_or(marker.index())
    }

    fn syntax(&self, error: &ScanError) -> YamlError {
        let at = self.at(error.marker());
        let help = match error.kind() {
            ErrorKind::RecursionLimitExceeded => return too_deep(at..at),
            ErrorKind::UnclosedQuotedScalar | ErrorKind::InvalidQuotedScalarIndent => {
                "close the quote, and indent the further lines of a long value"
            }
            ErrorKind::UnclosedFlowCollection { .. } => {
                "close the bracket, or put the value in quotes"
            }
            _ => {
                "write `key: value`, quote the value and indent its further lines; other text goes below the closing `---`"
            }
        };
        YamlError::syntax(at..at, format!("invalid YAML: {}", error.info()), help)
    }
}

fn too_deep(span: Span) -> YamlError {
    YamlError::new(
        span,
        "YAML nesting is over the limit of 32 levels",
        "flatten the value",
    )
}

/// Pairs keys with values, and applies `<<` merges.
fn mapping(items: Vec<Node>) -> Result<Mapping, YamlError> {
    let (mut entries, mut inherited, mut keys) = (Vec::new(), Vec::new(), HashSet::new());
    let mut items = items.into_iter();
    while let (Some(key), Some(node)) = (items.next(), items.next()) {
        let Some(name) = key.as_str().map(str::to_owned) else {
            let help = "put a value that starts with `{` in quotes";
            return Err(YamlError::syntax(key.span, "a key must be text", help));
        };
        if name == "<<"
            && let Some(bases) =
                Option::<Vec<_>>::from_iter(node.items().iter().map(Node::as_mapping))
        {
            inherited.extend(bases.into_iter().flat_map(|base| base.entries.clone()));
            continue;
        }
        keys.insert(name.clone());
        entries.push(Entry {
            key: name,
            key_span: key.span,
            node,
        });
    }
    // The mapping's own keys win, then those of the earlier base.
    inherited.retain(|entry| keys.insert(entry.key.clone()));
    entries.extend(inherited);
    Ok(Mapping { entries })
}

/// Roughly the memory that a copy of `node` takes.
fn size(node: &Node) -> usize {
    let text = match &node.value {
        Value::Mapping(mapping) => mapping.entries.iter().map(|entry| entry.key.len()).sum(),
        _ => node.as_str().map_or(0, str::len),
    };
    32 + text + node.children().into_iter().map(size).sum::<usize>()
}

fn height(node: &Node) -> usize {
    let tallest = node.children().into_iter().map(height).max();
    tallest.map_or(0, |height| height + 1)
}
