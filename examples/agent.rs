//! Shows what a model receives for a message. Needs no key and no network.
//!
//! `cargo run --example agent -- "Why is this Postgres query so slow?"`

use std::convert::Infallible;

use skills_middleware::{GenerateRequest, SkillsLayer, skills};
use tower::{ServiceBuilder, ServiceExt, service_fn};

/// Stands in for a provider: it answers with the text that it was sent.
async fn model(request: GenerateRequest) -> Result<String, Infallible> {
    let texts = request.messages.into_iter().map(|message| message.content);
    Ok(texts.collect())
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Infallible> {
    let agent = ServiceBuilder::new()
        .layer(SkillsLayer::new(skills!("skills")))
        .service(service_fn(model));

    let mut messages: Vec<String> = std::env::args().skip(1).collect();
    if messages.is_empty() {
        messages = vec![
            "Why is this Postgres query so slow?".to_owned(),
            "my cat is sick".to_owned(),
        ];
    }
    for message in messages {
        let request = GenerateRequest::new().user(&message);
        let received = agent.clone().oneshot(request).await?;
        println!("── The user writes ──\n{message}\n");
        println!("── The model receives ──\n{received}\n");
    }
    Ok(())
}
