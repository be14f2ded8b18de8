//! Keys that appear twice in one mapping.

use std::collections::HashMap;

use super::{Mapping, Node, Value};
use crate::parse::keys;
use crate::source::Source;

/// Reports each as an error, but if `is_forgiving` only warns of the exact repeat of a key that
/// means nothing to us, since there is one way to read that.
pub(super) fn check(source: &mut Source<'_>, mapping: &Mapping, is_forgiving: bool) {
    let mut earlier = HashMap::new();
    for entry in &mapping.entries {
        check_inside(source, &entry.node, is_forgiving);
        let Some(first) = earlier.insert(&entry.key, &entry.node) else {
            continue;
        };
        let (span, help) = (entry.key_span.clone(), "keep one of the two");
        let message = format!("the key `{}` appears twice", entry.key);
        if is_forgiving
            && !keys::KNOWN.contains(&&*entry.key)
            && first.to_json() == entry.node.to_json()
        {
            source.warn(span, message, help);
        } else {
            source.error(span, message, help);
        }
    }
}

fn check_inside(source: &mut Source<'_>, node: &Node, is_forgiving: bool) {
    match &node.value {
        Value::Mapping(mapping) => check(source, mapping, is_forgiving),
        Value::List(items) => items
            .iter()
            .for_each(|item| check_inside(source, item, is_forgiving)),
        Value::Plain(_) | Value::Text(_) => {}
    }
}
