//! Skills for rig: `cargo run --features clients --example with_rig -- URL MODEL`,
//! where URL is a local server such as `http://localhost:1234/v1`.

use rig_core::providers::openai::OpenAIConfig;
use skills_middleware::{HttpSkillsLayer, skills};
use tower::BoxError;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), BoxError> {
    let mut args = std::env::args().skip(1);
    let (url, model) = args.next().zip(args.next()).ok_or("expected URL MODEL")?;

    let http = rig_reqwest::shared().with_middleware(HttpSkillsLayer::new(skills!("skills")));
    let client = OpenAIConfig::new("unused").with_base_url(url).connect(http);

    let answer = client
        .chat(model)
        .call("Write a commit message for a typo fix")
        .await?;
    println!("{}", answer.text());
    Ok(())
}
