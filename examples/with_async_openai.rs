//! Skills for async-openai: `cargo run --features clients --example with_async_openai -- URL MODEL`,
//! where URL is a local server such as `http://localhost:1234/v1`.

use async_openai::config::OpenAIConfig;
use async_openai::error::OpenAIError;
use async_openai::middleware::{HttpRequestFactory, retry::OpenAIRetryLayer};
use async_openai::types::chat::{
    ChatCompletionRequestUserMessage, CreateChatCompletionRequestArgs,
};
use skills_middleware::{HttpSkillsLayer, skills};
use tower::{BoxError, Layer, ServiceBuilder, ServiceExt};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), BoxError> {
    let mut args = std::env::args().skip(1);
    let (url, model) = args.next().zip(args.next()).ok_or("expected URL MODEL")?;

    let http = HttpSkillsLayer::new(skills!("skills")).layer(reqwest::Client::new());
    let transport = ServiceBuilder::new()
        .layer(OpenAIRetryLayer::default())
        .service_fn(move |request: HttpRequestFactory| {
            let http = http.clone();
            async move { Ok::<_, OpenAIError>(http.oneshot(request.build().await?).await?) }
        });
    let config = OpenAIConfig::new().with_api_base(url);
    let client = async_openai::Client::with_config(config).with_http_service(transport);

    let question = ChatCompletionRequestUserMessage::from("Write a commit message for a typo fix");
    let request = CreateChatCompletionRequestArgs::default()
        .model(model)
        .messages([question.into()])
        .build()?;
    for choice in client.chat().create(request).await?.choices {
        println!("{}", choice.message.content.unwrap_or_default());
    }
    Ok(())
}
