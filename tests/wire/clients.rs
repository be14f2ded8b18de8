//! Each adapter, through the real client.

use std::sync::{Arc, Mutex};

use async_openai::config::OpenAIConfig;
use async_openai::error::OpenAIError;
use async_openai::middleware::HttpRequestFactory;
use async_openai::middleware::retry::OpenAIRetryLayer;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use axum::{Json, Router};
use futures_util::StreamExt;
use rig_core::http_client::DynHttpClient;
use rig_core::providers::{anthropic, gemini, ollama, openai};
use serde_json::{Value, json};
use skills_middleware::{Filter, HttpSkillsLayer, Injection};
use tower::{Layer, ServiceBuilder, ServiceExt};

use crate::{FACT, QUESTION, chat, injector, serve};

type Received = Arc<Mutex<Vec<String>>>;

/// A Chat Completions server that is busy for its first `failures` requests.
async fn model(failures: usize) -> (String, Received) {
    let received = Received::default();
    let log = Arc::clone(&received);
    let handler = move |body: String| async move {
        let is_stream = serde_json::from_str::<Value>(&body).unwrap()["stream"] == true;
        let mut log = log.lock().unwrap();
        log.push(body);
        let message = json!({ "role": "assistant", "content": "hello" });
        let reply = json!({ "id": "1", "object": "chat.completion", "created": 0, "model": "m",
            "choices": [{ "index": 0, "message": message, "delta": message, "finish_reason": "stop" }],
        });
        if log.len() <= failures {
            (StatusCode::SERVICE_UNAVAILABLE, [("retry-after", "0")]).into_response()
        } else if is_stream {
            let events = format!("data: {reply}\n\ndata: [DONE]\n\n");
            ([("content-type", "text/event-stream")], events).into_response()
        } else {
            Json(reply).into_response()
        }
    };
    (serve(Router::new().fallback(handler)).await, received)
}

/// How often each request held the skill.
fn skill_counts(received: &Received) -> Vec<usize> {
    let bodies = received.lock().unwrap();
    bodies
        .iter()
        .map(|body| body.matches(FACT).count())
        .collect()
}

#[tokio::test]
async fn async_openai_retries_and_streams() {
    let (url, received) = model(1).await;
    let http = HttpSkillsLayer::new(injector()).layer(reqwest::Client::new());
    let transport = ServiceBuilder::new()
        .layer(OpenAIRetryLayer::default())
        .service_fn(move |request: HttpRequestFactory| {
            let http = http.clone();
            async move {
                http.oneshot(request.build().await?)
                    .await
                    .map_err(OpenAIError::from)
            }
        });
    let config = OpenAIConfig::new().with_api_base(url).with_api_key("key");
    let client = async_openai::Client::with_config(config).with_http_service(transport);
    let request = json!({ "model": "m", "messages": [{ "role": "user", "content": QUESTION }] });
    let request = || serde_json::from_value(request.clone()).unwrap();

    let reply = client.chat().create(request()).await.unwrap();
    assert_eq!(reply.choices[0].message.content.as_deref(), Some("hello"));
    let mut stream = client.chat().create_stream(request()).await.unwrap();
    let chunk = stream.next().await.unwrap().unwrap();
    assert_eq!(chunk.choices[0].delta.content.as_deref(), Some("hello"));
    assert_eq!(skill_counts(&received), [1, 1, 1]);
}

#[tokio::test]
async fn reqwest_as_a_service() {
    let (url, received) = model(0).await;
    let client = reqwest::Client::new();
    let service = HttpSkillsLayer::new(injector()).layer(client.clone());
    let post = |path: &str, body: String| {
        let request = client.post(format!("{url}{path}")).body(body);
        service.clone().oneshot(request.build().unwrap())
    };

    let response = post("/v1/chat/completions", chat(QUESTION)).await.unwrap();
    let injection = response.extensions().get::<Injection>().unwrap();
    assert_eq!(injection.skills()[0].name, "warehouse-door");
    post("/v1/embeddings", json!({ "input": QUESTION }).to_string())
        .await
        .unwrap();
    let refused = post("/v1/responses", " ".repeat(65 << 20)).await.unwrap();
    assert_eq!(refused.status(), StatusCode::PAYLOAD_TOO_LARGE);
    assert_eq!(skill_counts(&received), [1, 0]);
}

#[tokio::test]
async fn reqwest_middleware_with_a_filter() {
    let (url, received) = model(0).await;
    let client = reqwest_middleware::ClientBuilder::new(reqwest::Client::new())
        .with(HttpSkillsLayer::new(injector()))
        .build();
    let post = || client.post(format!("{url}/api/chat")).body(chat(QUESTION));

    post().send().await.unwrap();
    let elsewhere = Filter::names(["office-printer"]);
    post().with_extension(elsewhere).send().await.unwrap();
    assert_eq!(skill_counts(&received), [1, 0]);
}

#[tokio::test]
async fn rig_with_every_provider() {
    let (url, received) = model(0).await;
    let http: DynHttpClient =
        rig_reqwest::shared().with_middleware(HttpSkillsLayer::new(injector()));
    let openai = openai::OpenAIConfig::new("key")
        .with_base_url(&url)
        .connect(http.clone());
    let anthropic = anthropic::AnthropicConfig::new("key")
        .with_base_url(&url)
        .connect(http.clone());
    let gemini = gemini::GeminiConfig::new("key")
        .with_base_url(&url)
        .connect(http.clone());
    let ollama = ollama::OllamaConfig::new()
        .with_base_url(&url)
        .connect(http);

    assert_eq!(
        openai.chat("m").call(QUESTION).await.unwrap().text(),
        "hello"
    );
    // The mock answers in one format alone, so for the others only the request counts.
    let _ = openai.responses("m").call(QUESTION).await;
    let _ = anthropic
        .completion("claude-sonnet-4-5")
        .call(QUESTION)
        .await;
    let _ = gemini.completion("m").call(QUESTION).await;
    let _ = ollama.native_completion("m").call(QUESTION).await;
    assert_eq!(skill_counts(&received), [1; 5]);
}
