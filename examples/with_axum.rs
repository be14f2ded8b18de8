//! Skills in a server: `cargo run --example with_axum`. The handler stands in for a model, and
//! answers with the request that it received.

use axum::{Router, routing::post};
use skills_middleware::{HttpSkillsLayer, skills};
use tokio::net::TcpListener;

#[tokio::main(flavor = "current_thread")]
async fn main() -> std::io::Result<()> {
    let app = Router::new()
        .route("/v1/responses", post(|request: String| async { request }))
        .layer(HttpSkillsLayer::new(skills!("skills")));

    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let address = listener.local_addr()?;
    println!(r#"Try: curl {address}/v1/responses -d '{{"input": "Write a commit message"}}'"#);
    axum::serve(listener, app).await
}
