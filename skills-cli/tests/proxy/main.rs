//! `skills proxy`, run as a user runs it.

mod access;
mod forwarding;
mod harness;
mod journal;
mod lifetime;
mod limits;
mod record;
mod refusals;
#[path = "../../../tests/support/signing.rs"]
mod signing;
#[cfg(not(windows))]
mod tls;

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::extract::Request;
use axum::http::Response;
use axum::http::request::Builder;
use hyper_util::client::legacy::Client;
use hyper_util::rt::TokioExecutor;

use harness::{Proxy, SKILLS, serve};

/// What only the skill for `QUESTION` says.
const FACT: &str = "7391";

fn chat(text: &str) -> String {
    serde_json::json!({ "messages": [{ "role": "user", "content": text }] }).to_string()
}

/// An upstream that answers with the request: its target, its headers, a blank line and its body.
async fn echo() -> String {
    serve(Router::new().fallback(|request: Request| async {
        let (head, body) = request.into_parts();
        let body = to_bytes(body, usize::MAX).await.unwrap();
        let body = String::from_utf8_lossy(&body);
        format!("{}\n{:?}\n\n{body}", head.uri, head.headers)
    }))
    .await
}

fn proxy_for(upstream: &str) -> Proxy {
    Proxy::start(&mut Proxy::command(SKILLS, upstream))
}

/// Starts `proxy` from a shell that has run `setup`.
#[cfg(unix)]
fn start_after(setup: &str, proxy: &std::process::Command) -> Proxy {
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &format!(r#"{setup}; exec "$@""#), "-"]);
    shell.arg(proxy.get_program()).args(proxy.get_args());
    let variables = proxy.get_envs();
    Proxy::start(shell.envs(variables.filter_map(|(name, value)| Some((name, value?)))))
}

fn post(proxy: &Proxy, path: &str) -> Builder {
    Request::post(format!("http://{}{path}", proxy.address))
}

async fn open(head: Builder, body: impl Into<Body>) -> Response<Body> {
    let client = Client::builder(TokioExecutor::new()).build_http();
    let response = client.request(head.body(body.into()).unwrap()).await;
    response.unwrap().map(Body::new)
}

async fn send(head: Builder, body: impl Into<Body>) -> Response<String> {
    let (head, body) = open(head, body).await.into_parts();
    let body = to_bytes(body, usize::MAX).await.unwrap();
    Response::from_parts(head, String::from_utf8(body.into()).unwrap())
}
