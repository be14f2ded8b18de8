//! `skills learn`, against a mock of an OpenAI-compatible server.

use std::fs;
use std::sync::{Arc, Mutex};

use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::{Json, Router};
use serde_json::{Value, json};
use tokio::runtime::Runtime;

use crate::user::User;

struct Server {
    url: String,
    requests: Arc<Mutex<Vec<(HeaderMap, Value)>>>,
    _runtime: Runtime,
}

impl Server {
    /// `answer` gets the last line of the prompt, the request, and its number from 1.
    fn new(
        answer: impl Fn(&str, &Value, usize) -> Response + Clone + Send + Sync + 'static,
    ) -> Self {
        let (runtime, requests) = (Runtime::new().unwrap(), Arc::new(Mutex::new(Vec::new())));
        let seen = Arc::clone(&requests);
        let handler = move |headers, Json(request): Json<Value>| async move {
            let mut seen = seen.lock().unwrap();
            seen.push((headers, request.clone()));
            let prompt = request["messages"][1]["content"].as_str().unwrap();
            answer(prompt.lines().last().unwrap(), &request, seen.len())
        };
        let app = Router::new().route("/v1/chat/completions", axum::routing::post(handler));
        let listener = runtime
            .block_on(tokio::net::TcpListener::bind("127.0.0.1:0"))
            .unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        runtime.spawn(axum::serve(listener, app).into_future());
        Self {
            url,
            requests,
            _runtime: runtime,
        }
    }

    fn learn(&self) -> String {
        format!("learn --upstream {} --model m --jobs 1", self.url)
    }

    fn take(&self) -> Vec<(HeaderMap, Value)> {
        std::mem::take(&mut self.requests.lock().unwrap())
    }
}

fn says(content: impl ToString) -> Response {
    Json(json!({ "choices": [{ "message": { "content": content.to_string() } }] })).into_response()
}

/// New messages for each request.
fn teacher(ask: &str, _: &Value, number: usize) -> Response {
    let topic = match ask {
        _ if ask.contains("`de`") => "wie viel Urlaub",
        _ if ask.contains("`leave`") => "zorblat",
        _ if ask.contains("`printer`") => "toner",
        _ => "tell a joke",
    };
    let messages = ["please", "again", "today"].map(|word| format!("{topic} {word} {number}"));
    says(json!({ "messages": messages }))
}

fn user() -> User {
    let user = User::new();
    user.write_skill("skills/leave", "Paid time off at the office.", "Ask HR.");
    user.write_skill("skills/printer", "Fix the office printer.", "Restart it.");
    user
}

fn samples(user: &User) -> String {
    fs::read_to_string(user.path("skills/samples.jsonl")).unwrap()
}

#[test]
fn samples_teach_the_router_and_the_run_ends_with_the_scores() {
    let (user, server) = (user(), Server::new(teacher));
    user.write(
        "skills/cases.jsonl",
        r#"{"query": "my zorblat please", "expect": ["leave"]}"#,
    );
    let output = user
        .command(&server.learn())
        .env("SKILLS_API_KEY", "key")
        .output()
        .unwrap();
    let (out, progress) = (
        str::from_utf8(&output.stdout).unwrap(),
        str::from_utf8(&output.stderr).unwrap(),
    );
    assert!(
        progress.contains("[1/3] leave: 3 samples") && progress.contains("[3/3] no skill"),
        "{progress}"
    );
    assert!(
        out.contains("Added 9 samples") && out.contains("found           0.00   1.00"),
        "{out}"
    );

    let (headers, request) = &server.take()[0];
    assert_eq!(headers["authorization"], "Bearer key");
    assert!(
        request.to_string().contains("- printer: Fix") && !request.to_string().contains("zorblat")
    );
    let check = user.run("check", "");
    assert!(
        check.status.success()
            && !String::from_utf8(check.stderr)
                .unwrap()
                .contains("warning:")
    );
}

#[test]
fn only_what_is_new_or_changed_is_asked_and_peoples_lines_stay() {
    let (user, server) = (user(), Server::new(teacher));
    let by_hand = "\u{feff}{\"query\": \"out of ink\",  \"expect\": [\"printer\"]}\r\n\r\n{\"query\": \"hi\", \"expect\": []}";
    user.write("skills/samples.jsonl", by_hand);
    user.ok(&server.learn());
    assert_eq!(server.take().len(), 1);
    assert!(user.ok(&server.learn()).contains("already") && server.take().is_empty());

    user.ok(&format!("{} --languages de", server.learn()));
    assert_eq!(server.take().len(), 3);
    user.write_skill("skills/leave", "Paid time off, and sick days.", "Ask HR.");
    let before = samples(&user);
    user.ok(&server.learn());
    let after = samples(&user);
    assert_eq!(
        (server.take().len(), after.lines().count()),
        (2, before.lines().count()),
        "the German samples are written again too"
    );
    assert!(
        after != before && after.starts_with(&format!("{by_hand}\r\n")),
        "{after}"
    );
}

#[test]
fn repeats_and_useless_messages_are_dropped() {
    let messages = json!([
        "days off?",
        "Days  OFF",
        "",
        "?!",
        "Paid time off at the office",
        "$leave",
        "ask [name]",
        "a case"
    ]);
    let (user, server) = (
        user(),
        Server::new(move |_, _, _| says(format!("```json\n{messages}\n```"))),
    );
    user.write(
        "skills/cases.jsonl",
        r#"{"query": "A case.", "expect": []}"#,
    );
    assert!(user.ok(&server.learn()).contains("Skipped 2 of 3"));
    assert!(
        samples(&user).starts_with(r#"{"query":"days off?","expect":["leave"],"by":"m","for":""#)
    );
    assert_eq!(samples(&user).lines().count(), 1);
}

#[test]
fn a_malformed_or_empty_answer_skips_its_skill_and_says_so() {
    let server = Server::new(|ask, request, number| match number {
        1 => says(r#"{"messages": ["cut of"#),
        2 => says(""),
        _ => teacher(ask, request, number),
    });
    let user = user();
    let progress = String::from_utf8(user.run(&server.learn(), "").stderr).unwrap();
    assert!(
        progress.contains("leave: skipped, because the answer is not a JSON list"),
        "{progress}"
    );
    assert!(
        progress.contains("printer: skipped, because the answer is empty"),
        "{progress}"
    );
    assert!(user.ok(&server.learn()).contains("Added 6 samples"));
}

#[test]
fn it_retries_what_the_server_says_is_temporary_and_resumes_after_what_is_not() {
    let quota = json!({ "error": { "code": "insufficient_quota", "message": "no credit" } });
    let server = Server::new(move |ask, request, number| match number {
        1 => (StatusCode::TOO_MANY_REQUESTS, [("retry-after-ms", "20")]).into_response(),
        _ if request.get("response_format").is_some() => StatusCode::BAD_REQUEST.into_response(),
        4 => (StatusCode::TOO_MANY_REQUESTS, Json(quota.clone())).into_response(),
        _ => teacher(ask, request, number),
    });
    let user = user();
    let error = user.fails(&server.learn(), 1);
    assert!(
        error.contains("trying again in 20.0ms") && error.contains("no credit"),
        "{error}"
    );
    assert_eq!(samples(&user).lines().count(), 3);
    assert!(user.ok(&server.learn()).contains("Added 6 samples"));
}

#[test]
fn the_skill_for_coding_agents_is_valid() {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/agent-skills");
    let selected = User::new().ok(&format!(
        "route -d '{root}' 'write sample messages for my skills'"
    ));
    assert!(selected.contains("Selected: write-samples"), "{selected}");
    User::new().ok(&format!("check --strict '{root}'"));
}

#[test]
fn a_line_that_a_person_corrected_stays() {
    let (user, server) = (user(), Server::new(teacher));
    user.ok(&server.learn());
    let corrected = samples(&user).replacen(r#"["leave"]"#, r#"["printer"]"#, 1);
    let corrected = corrected.replacen("toner again", "paper jam", 1);
    user.write("skills/samples.jsonl", &corrected);
    assert!(user.ok(&server.learn()).contains("already"));
    user.write_skill(
        "skills/printer",
        "Fix any printer or scanner.",
        "Restart it.",
    );
    user.ok(&server.learn());
    assert_eq!(samples(&user).lines().next(), corrected.lines().next());
    assert!(samples(&user).contains("paper jam") && !samples(&user).contains("toner today 2"));
}

#[test]
fn a_file_in_utf_16_keeps_its_lines_and_one_in_another_encoding_is_not_touched() {
    let (user, server) = (user(), Server::new(teacher));
    let line = "\u{feff}{\"query\": \"Drucker stört\", \"expect\": [\"printer\"]}\n";
    let utf_16 = Vec::from_iter(line.encode_utf16().flat_map(u16::to_le_bytes));
    user.write("skills/samples.jsonl", utf_16);
    user.ok(&server.learn());
    assert!(samples(&user).starts_with(line) && server.take().len() == 2);

    let latin_1 = b"{\"query\": \"st\xF6rt\", \"expect\": []}\n";
    user.write("skills/samples.jsonl", latin_1);
    assert!(user.fails(&server.learn(), 1).contains("is not UTF-8"));
    assert_eq!(
        fs::read(user.path("skills/samples.jsonl")).unwrap(),
        latin_1
    );
}

#[test]
fn the_samples_of_every_root_count() {
    let (user, server) = (user(), Server::new(teacher));
    user.ok(&server.learn());
    fs::create_dir(user.path("first")).unwrap();
    assert!(
        user.ok(&format!("{} -d first -d skills", server.learn()))
            .contains("already")
    );
}
