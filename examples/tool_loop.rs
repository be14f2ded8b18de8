//! An agent's whole loop: a pointer to a skill, its instructions, a supporting file, the answer.
//! Needs no key and no network.
//!
//! `cargo run --example tool_loop --features tools -- "Why is this Postgres query so slow?"`

use serde_json::{Value, json};
use skills_middleware::tools::{Provider, Tools};
use skills_middleware::{Injector, Mode, skills};

const QUESTION: &str = "Why is this Postgres query so slow?";

fn main() {
    let question = std::env::args().nth(1);
    let answer = agent(question.as_deref().unwrap_or(QUESTION));
    println!("── The model answers ──\n{answer}");
}

fn agent(question: &str) -> String {
    let skills = skills!("skills");
    let tools = Tools::new(skills.clone());
    let injector = Injector::from(skills).mode(Mode::Pointers);
    let mut messages = vec![json!({ "role": "user", "content": question })];

    loop {
        let offered = tools.definitions(Provider::OpenAiChat);
        let mut request = json!({ "messages": messages, "tools": offered });
        injector.inject(&mut request);

        let reply = model(&request);
        messages.push(reply.clone());
        let Some(calls) = reply["tool_calls"].as_array() else {
            return text(&reply["content"]).to_owned();
        };
        for call in calls {
            let name = text(&call["function"]["name"]);
            let arguments = text(&call["function"]["arguments"]);
            println!("── The model calls ──\n{name} {arguments}\n");
            let output = tools.call(name, arguments).to_string();
            messages.push(json!({ "role": "tool", "tool_call_id": call["id"], "content": output }));
        }
    }
}

/// Stands in for a provider. It knows only what the request holds, and follows whatever the last
/// message points to: first a skill, then that skill's first file.
fn model(request: &Value) -> Value {
    let messages = request["messages"].as_array().expect("a chat request");
    let last = text(&messages[messages.len() - 1]["content"]);
    println!("── The model receives ──\n{last}\n");

    let pointer = last
        .lines()
        .find_map(|line| line.strip_prefix("1. ")?.split(' ').next());
    let result: Value = serde_json::from_str(last).unwrap_or_default();
    let arguments = match (pointer, result["files"].get(0)) {
        (Some(skill), _) => json!({ "skill": skill }),
        (_, Some(path)) => json!({ "skill": result["skill"], "path": path }),
        _ => {
            let answer = result["content"].as_str().unwrap_or("No skill applies.");
            return json!({ "role": "assistant", "content": answer });
        }
    };
    let function = json!({ "name": "read_skill_file", "arguments": arguments.to_string() });
    let id = format!("call_{}", messages.len());
    json!({ "role": "assistant", "tool_calls": [{ "id": id, "type": "function", "function": function }] })
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

#[test]
fn the_answer_comes_from_a_supporting_file() {
    let file = include_str!("../skills/engineering/sql-tuning/references/plans.md");
    assert_eq!(agent(QUESTION), file);
}
