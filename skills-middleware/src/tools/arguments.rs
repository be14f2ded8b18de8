//! Checks a model's arguments against a tool's schema, in words that say what to change.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::output::{Failure, excerpt};

/// OpenAI's APIs send arguments as JSON text, and the others as an object. Text that is not JSON
/// stays as it is, for [`parse`] to refuse.
pub(super) fn decode(arguments: Value) -> Value {
    match &arguments {
        Value::String(text) if text.trim().is_empty() => Value::Null,
        Value::String(text) => serde_json::from_str(text).unwrap_or(arguments),
        _ => arguments,
    }
}

pub(super) fn parse<T: DeserializeOwned>(schema: &Value, arguments: &Value) -> Result<T, Failure> {
    let checked = check_object(schema, arguments).map_err(Failure::invalid_arguments)?;
    T::deserialize(checked).map_err(|error| Failure::invalid_arguments(error.to_string()))
}

fn check_object(schema: &Value, arguments: &Value) -> Result<Value, String> {
    if !arguments.is_object() && !arguments.is_null() {
        return Err("the arguments must be one valid JSON object".into());
    }
    let known = &schema["properties"];
    let mut checked = Map::new();
    // Models often send `null` for an argument that they mean to leave out.
    for (name, value) in entries(arguments).filter(|(_, value)| !value.is_null()) {
        let Some(rule) = known.get(name) else {
            let names: Vec<_> = entries(known).map(|(name, _)| name.as_str()).collect();
            let (name, names) = (excerpt(name), names.join(", "));
            return Err(format!("there is no argument `{name}`; use: {names}"));
        };
        let value = check(rule, value).map_err(|wanted| format!("`{name}` must be {wanted}"))?;
        checked.insert(name.clone(), value);
    }
    let mut required = elements(&schema["required"]).filter_map(Value::as_str);
    match required.find(|name| !checked.contains_key(*name)) {
        Some(name) => Err(format!("`{name}` is required")),
        None => Ok(checked.into()),
    }
}

/// Returns the value to use, or a description of the values that `rule` allows.
fn check(rule: &Value, value: &Value) -> Result<Value, String> {
    match rule["type"].as_str() {
        Some("boolean") => value
            .as_bool()
            .map(Value::from)
            .ok_or("true or false".into()),
        Some("integer") => check_integer(rule, value),
        Some("array") => check_list(rule, value),
        _ => check_string(rule, value),
    }
}

fn check_integer(rule: &Value, value: &Value) -> Result<Value, String> {
    let min = limit(rule, "minimum").unwrap_or(0);
    let max = limit(rule, "maximum").unwrap_or(u32::MAX as usize);
    value
        .as_f64() // Gemini writes 10 as 10.0.
        .filter(|number| number.fract() == 0.0 && (min as f64..=max as f64).contains(number))
        .map(|number| Value::from(number as u64))
        .ok_or_else(|| format!("a whole number from {min} to {max}"))
}

fn check_list(rule: &Value, value: &Value) -> Result<Value, String> {
    let items = value.as_array().ok_or("an array of strings")?;
    if let Some(max) = limit(rule, "maxItems").filter(|&max| items.len() > max) {
        return Err(format!("an array of at most {max} items"));
    }
    let checked = items.iter().map(|item| check(&rule["items"], item));
    checked
        .collect::<Result<_, _>>()
        .map_err(|wanted| format!("an array in which each item is {wanted}"))
}

fn check_string(rule: &Value, value: &Value) -> Result<Value, String> {
    if let Some(choices) = rule["enum"].as_array()
        && !choices.contains(value)
    {
        return Err(format!("one of {}", rule["enum"]));
    }
    let text = value.as_str().ok_or("a string")?;
    match limit(rule, "maxLength") {
        Some(max) if text.chars().nth(max).is_some() => {
            Err(format!("at most {max} characters long"))
        }
        _ => Ok(value.clone()),
    }
}

fn limit(rule: &Value, keyword: &str) -> Option<usize> {
    rule[keyword].as_u64().map(|limit| limit as usize)
}

fn entries(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

fn elements(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}
