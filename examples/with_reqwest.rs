//! Skills for reqwest: `cargo run --features clients --example with_reqwest -- URL MODEL`,
//! where URL is a local server such as `http://localhost:1234/v1`.

use serde_json::{Value, json};
use skills_middleware::{HttpSkillsLayer, Injection, skills};
use tower::BoxError;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), BoxError> {
    let mut args = std::env::args().skip(1);
    let (url, model) = args.next().zip(args.next()).ok_or("expected URL MODEL")?;

    let client = reqwest_middleware::ClientBuilder::new(reqwest::Client::new())
        .with(HttpSkillsLayer::new(skills!("skills")))
        .build();

    let question = json!({ "role": "user", "content": "Write a commit message for a typo fix" });
    let response = client
        .post(format!("{url}/chat/completions"))
        .json(&json!({ "model": model, "messages": [question] }))
        .send()
        .await?
        .error_for_status()?;
    if let Some(injection) = response.extensions().get::<Injection>() {
        for skill in injection.skills() {
            eprintln!("{}: {}", skill.kind, skill.name);
        }
    }
    let answer: Value = response.json().await?;
    println!("{}", answer["choices"][0]["message"]["content"]);
    Ok(())
}
