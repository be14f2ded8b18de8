//! Keys that appear twice in one mapping.

use std::collections::HashMap;

use super::{Mapping, Node};
use crate::known_keys;
use crate::source::SourceFile;

/// Reports each as an error. Outside strict mode, an unknown key that is repeated with the same value
/// is only a warning, since it is not ambiguous.
pub(super) fn check(source: &mut SourceFile<'_>, mapping: &Mapping) {
    let mut earlier = HashMap::new();
    for entry in &mapping.entries {
        check_inside(source, &entry.node);
        let Some(first) = earlier.insert(&entry.key, &entry.node) else {
            continue;
        };
        let (span, help) = (entry.key_span.clone(), "keep one of the two");
        let message = format!("the key `{}` appears twice", entry.key);
        if !source.is_strict
            && !known_keys::KNOWN.contains(&&*entry.key)
            && first.to_json() == entry.node.to_json()
        {
            source.warn(span, message, help);
        } else {
            source.error(span, message, help);
        }
    }
}

fn check_inside(source: &mut SourceFile<'_>, node: &Node) {
    if let Some(mapping) = node.as_mapping() {
        return check(source, mapping);
    }
    for item in node.children() {
        check_inside(source, item);
    }
}
