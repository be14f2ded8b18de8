//! The hook for clients that let their body be replaced, but not their headers.

use axum::body::Bytes;
use axum::http::Request;
use axum::http::request::Builder;
use flate2::{Compression, read::GzEncoder};
use skills_middleware::{BodyTooLarge, HttpSkillsLayer};

use crate::{QUESTION, chat, injector};

fn changes(head: Builder, body: impl Into<Bytes>) -> Result<bool, BodyTooLarge> {
    let (head, body) = (head.body(()).unwrap(), body.into());
    let layer = HttpSkillsLayer::new(injector());
    Ok(layer.inject_body(head.method(), head.uri(), head.headers(), body.clone())? != body)
}

#[test]
fn the_hook_keeps_the_layers_rules() {
    let generate = || Request::post("/api/chat");
    assert!(changes(generate(), chat(QUESTION)).unwrap());
    assert!(!changes(Request::post("/api/embed"), chat(QUESTION)).unwrap());
    let signed = generate().header("authorization", "AWS4-HMAC-SHA256 Signature=0");
    assert!(!changes(signed, chat(QUESTION)).unwrap());
    assert!(changes(generate(), vec![0; (64 << 20) + 1]).is_err());
}

#[test]
fn the_hook_leaves_a_compressed_body_compressed() {
    let (plain, mut packed) = (chat(QUESTION), Vec::new());
    std::io::copy(
        &mut GzEncoder::new(plain.as_bytes(), Compression::fast()),
        &mut packed,
    )
    .unwrap();
    let head = Request::post("/api/chat").header("content-encoding", "gzip");
    assert!(!changes(head, packed).unwrap());
}
