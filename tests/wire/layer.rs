//! The HTTP layer in an axum server.

use std::io::{self, Read};

use axum::body::{Body, Bytes, to_bytes};
use axum::extract::Request;
use axum::http::request::Builder;
use axum::http::{Response, StatusCode};
use axum::{Extension, Router};
use flate2::Compression;
use flate2::read::{GzEncoder, ZlibEncoder};
use futures_util::stream;
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use skills_middleware::{Filter, HttpSkillsLayer, Injection};
use tower::ServiceExt;

use crate::{FACT, QUESTION, chat, injector};

const MIB: usize = 1 << 20;

fn generate() -> Builder {
    Request::post("/v1/chat/completions")
}

/// Sends a request to a handler that answers with its headers and its body.
async fn call(head: Builder, body: impl Into<Body>) -> Response<Body> {
    let echo = |request: Request| async { (request.headers().clone(), request.into_body()) };
    let app = Router::new()
        .fallback(echo)
        .layer(HttpSkillsLayer::new(injector()));
    app.oneshot(head.body(body.into()).unwrap()).await.unwrap()
}

async fn bytes(response: Response<Body>) -> Bytes {
    to_bytes(response.into_body(), usize::MAX).await.unwrap()
}

async fn has_skill(response: Response<Body>) -> bool {
    String::from_utf8_lossy(&bytes(response).await).contains(FACT)
}

fn compress(encoding: &str, plain: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    let zstd = |frame| compress_to_vec(frame, CompressionLevel::Fastest);
    match encoding {
        "gzip" => GzEncoder::new(plain, Compression::fast()).read_to_end(&mut packed),
        "deflate" => ZlibEncoder::new(plain, Compression::fast()).read_to_end(&mut packed),
        "zstd" => return [zstd(&plain[..9]), zstd(&plain[9..])].concat(),
        // Brotli, as one stored block and then an empty last one (RFC 7932, section 9.2).
        _ => {
            let header = ((plain.len() - 1) << 4 | 1 << 20).to_le_bytes();
            return [&header[..3], plain, &[3]].concat();
        }
    }
    .unwrap();
    packed
}

#[tokio::test]
async fn generate_calls_are_known_under_any_prefix() {
    for path in [
        "/chat/completions/",
        "/openai/deployments/gpt/chat/completions?api-version=2024-10-21",
        "/openai/v1/responses",
        "/v1/responses/input_tokens",
        "/v1/account/gateway/anthropic/v1/messages?beta=true",
        "/v1/messages/count_tokens",
        "/v1beta/models/gemini:generateContent?key=k",
        "/v1/projects/p/locations/l/publishers/google/models/m:streamGenerateContent?alt=sse",
        "/v1beta/models/gemini:countTokens",
        "/api/chat",
    ] {
        assert!(
            has_skill(call(Request::post(path), chat(QUESTION)).await).await,
            "{path}"
        );
    }
}

#[tokio::test]
async fn other_requests_pass_unread() {
    for head in [
        Request::post("/v1/embeddings"),
        Request::post("/v1/files?next=/v1/responses"),
        Request::post("/v1/threads/t/messages"),
        Request::post("/v1/messages/batches"),
        Request::get("/v1/chat/completions"),
    ] {
        let untouchable = stream::poll_fn(|_| -> std::task::Poll<Option<io::Result<Bytes>>> {
            panic!("the body was read")
        });
        assert_eq!(
            call(head, Body::from_stream(untouchable)).await.status(),
            StatusCode::OK
        );
    }
}

#[tokio::test]
async fn headers_about_the_body_go_only_when_it_changes() {
    let names = ["content-md5", "content-digest", "repr-digest", "digest"];
    for (text, is_changed) in [(QUESTION, true), ("my cat is sick", false)] {
        let head = generate().header("content-length", chat(text).len());
        let head = names
            .iter()
            .fold(head, |head, name| head.header(*name, "x"));
        let response = call(head, chat(text)).await;
        let headers = response.headers().clone();
        let body = bytes(response).await;
        assert_eq!(body != chat(text), is_changed);
        assert_eq!(headers["content-length"], body.len().to_string());
        assert_eq!(
            names.map(|name| headers.contains_key(name)),
            [!is_changed; 4]
        );
    }
}

#[tokio::test]
async fn a_filter_narrows_one_request() {
    for (name, expected) in [("warehouse-door", true), ("office-printer", false)] {
        let head = generate().extension(Filter::names([name]));
        assert_eq!(
            has_skill(call(head, chat("$warehouse-door")).await).await,
            expected
        );
    }
}

#[tokio::test]
async fn handler_and_caller_both_see_the_injection() {
    let name = |Extension(seen): Extension<Injection>| async move { seen.skills()[0].name.clone() };
    let app = Router::new()
        .fallback(name)
        .layer(HttpSkillsLayer::new(injector()));
    let response = app
        .oneshot(generate().body(chat(QUESTION)).unwrap())
        .await
        .unwrap();
    assert_eq!(
        response
            .extensions()
            .get::<Injection>()
            .unwrap()
            .skills()
            .len(),
        1
    );
    assert_eq!(bytes(response).await, "warehouse-door");
}

#[tokio::test]
async fn a_compressed_body_is_sent_plain_or_as_it_came() {
    for encoding in ["gzip", "deflate", "zstd", "br"] {
        let head = || generate().header("content-encoding", encoding);
        let changed = call(head(), compress(encoding, chat(QUESTION).as_bytes())).await;
        assert!(
            !changed.headers().contains_key("content-encoding"),
            "{encoding}"
        );
        assert!(has_skill(changed).await, "{encoding}");

        let body = compress(encoding, chat("my cat is sick").as_bytes());
        let same = call(head(), body.clone()).await;
        assert_eq!(same.headers()["content-encoding"], encoding);
        assert_eq!(bytes(same).await, body);
    }
}

#[tokio::test]
async fn a_body_over_the_limit_gets_413() {
    let endless = stream::repeat_with(|| io::Result::Ok(vec![b' '; MIB]));
    let bomb = |encoding| {
        let head = generate().header("content-encoding", encoding);
        (
            head,
            compress(encoding, &vec![b' '; MIB]).repeat(10_000).into(),
        )
    };
    for (head, body) in [
        (generate(), Body::from(vec![0; 64 * MIB + 1])),
        (generate(), Body::from_stream(endless)),
        bomb("gzip"),
        bomb("zstd"),
    ] {
        let response = call(head, body).await;
        assert_eq!(response.status(), StatusCode::PAYLOAD_TOO_LARGE);
        assert!(String::from_utf8_lossy(&bytes(response).await).contains("over 64 MiB"));
    }
    assert_eq!(
        call(generate(), vec![0; 64 * MIB]).await.status(),
        StatusCode::OK
    );
}

#[tokio::test]
async fn a_body_that_breaks_off_is_not_forwarded() {
    let broken = stream::iter([Ok(chat(QUESTION)), Err(io::Error::other("reset"))]);
    let response = call(generate(), Body::from_stream(broken)).await;
    assert_eq!(response.status(), StatusCode::BAD_REQUEST);
}

/// The proxy's tests read the warnings.
#[tokio::test]
async fn a_body_that_cannot_be_read_or_changed_is_forwarded() {
    let good = chat(QUESTION);
    for (name, value, body) in [
        ("content-type", "application/json", &good[..good.len() - 1]),
        ("content-type", "application/json", "{}"),
        ("content-encoding", "gzip", &good),
        ("content-encoding", "zstd", &good),
        ("content-encoding", "lzma", &good),
        ("authorization", "AWS4-HMAC-SHA256 Signature=0", &good),
        (
            "signature-input",
            r#"s=("@method" "content-digest")"#,
            &good,
        ),
    ] {
        let response = call(generate().header(name, value), body.to_owned()).await;
        assert_eq!(response.headers()[name], value);
        assert_eq!(bytes(response).await, body);
    }
}
