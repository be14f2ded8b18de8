//! 200 clients stream through the proxy for a minute: `cargo bench -p skills-cli --bench soak`.
//!
//! `-- 300` runs it for that many seconds. Fails on any wrong answer, or if the proxy's memory grows once it is warm. Linux only.

#[path = "../tests/proxy/harness.rs"]
mod harness;

use std::time::{Duration, Instant};
use std::{env, fs, io};

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::http::Request;
use futures_util::{StreamExt, stream};
use hyper_util::client::legacy::Client;
use hyper_util::rt::TokioExecutor;
use serde_json::json;
use tokio::task::JoinSet;
use tokio::time::sleep;

use harness::{Proxy, QUESTION, SKILLS, serve};

const CLIENTS: usize = 200;
const SAMPLES: u32 = 12;

const EVENT: &str = "data: {\"choices\":[{\"delta\":{\"content\":\"token\"}}]}\n\n";
const EVENTS: usize = 10;
const EVENT_EVERY: Duration = Duration::from_millis(10);

/// One request in this many is abandoned half way.
const LEAVE_EVERY: usize = 10;

/// What the last sample may exceed the middle one by, for the allocator's own drift.
const TOLERANCE: f64 = 1.03;

async fn model(request: String) -> Body {
    assert!(request.contains("<skill-instructions>"));
    Body::from_stream(stream::iter(0..EVENTS).then(|_| async {
        sleep(EVENT_EVERY).await;
        io::Result::Ok(EVENT)
    }))
}

/// Gives the number of requests made. Each has new text, so the proxy's memo fills.
async fn client(id: usize, url: String, end: Instant) -> usize {
    let client = Client::builder(TokioExecutor::new()).build_http();
    let mut count = 0;
    while Instant::now() < end {
        count += 1;
        let request = json!({ "stream": true, "input": format!("{QUESTION} {id}-{count}") });
        let request = Request::post(&url).body(Body::from(request.to_string()));
        let response = client.request(request.unwrap()).await.unwrap();
        assert_eq!(response.status(), 200);
        if count % LEAVE_EVERY != 0 {
            let answer = to_bytes(Body::new(response.into_body()), usize::MAX).await;
            assert_eq!(answer.unwrap(), EVENT.repeat(EVENTS));
        }
    }
    count
}

fn resident_kb(process: u32) -> f64 {
    let status = fs::read_to_string(format!("/proc/{process}/status")).unwrap();
    let (_, value) = status.split_once("VmRSS:").unwrap();
    value.split_whitespace().next().unwrap().parse().unwrap()
}

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let upstream = serve(Router::new().fallback(model)).await;
    let proxy = Proxy::start(&mut Proxy::command(SKILLS, &upstream));
    let url = format!("http://{}/v1/responses", proxy.address);
    let seconds = env::args().find_map(|argument| argument.parse().ok());
    let duration = Duration::from_secs(seconds.unwrap_or(60));
    let (end, interval) = (Instant::now() + duration, duration / SAMPLES);
    let clients: JoinSet<_> = (0..CLIENTS)
        .map(|id| client(id, url.clone(), end))
        .collect();

    let mut memory = Vec::new();
    for _ in 0..SAMPLES {
        sleep(interval).await;
        memory.push(resident_kb(proxy.process.id()));
    }
    let requests: usize = clients.join_all().await.into_iter().sum();
    println!("{requests} streams from {CLIENTS} clients, with no error");
    println!("resident KB every {interval:?}: {memory:.0?}");
    let (middle, last) = (memory[memory.len() / 2 - 1], memory[memory.len() - 1]);
    assert!(last <= middle * TOLERANCE, "memory grew");
}
