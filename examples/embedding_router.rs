//! A second opinion from the embeddings of a local server, such as Ollama or llama.cpp.
//!
//! cargo run --features clients --example embedding_router -- \
//!     http://localhost:11434/v1 all-minilm "what did we agree on in the call"

use serde_json::{Value, json};
use skills_middleware::router::{Ask, Error, Question, Router};
use skills_middleware::{GenerateRequest, Injector, async_trait, skills};

/// The cosine from which a skill applies, for all-MiniLM-L6-v2. Each model needs its own: choose it
/// from the cosines that this example prints for your cases.
const MIN_SIMILARITY: f32 = 0.25;

struct Embeddings {
    client: reqwest::Client,
    url: String,
    model: String,
}

#[async_trait]
impl Router for Embeddings {
    async fn choose(&self, question: Question) -> Result<Vec<String>, Error> {
        let descriptions = question.candidates.iter().map(|it| &it.description);
        let input = Vec::from_iter([&question.words].into_iter().chain(descriptions));
        let request = self.client.post(format!("{}/embeddings", self.url));
        let response = request
            .json(&json!({ "model": self.model, "input": input }))
            .send()
            .await?;
        let answer: Value = response.error_for_status()?.json().await?;
        let vector =
            |at: usize| serde_json::from_value::<Vec<f32>>(answer["data"][at]["embedding"].clone());

        let message = vector(0)?;
        let (mut best, mut best_similarity) = (None, MIN_SIMILARITY);
        for (at, candidate) in (1..).zip(question.candidates) {
            let similarity = cosine(&message, &vector(at)?);
            println!("{similarity:5.2} {}", candidate.name);
            if similarity >= best_similarity {
                (best, best_similarity) = (Some(candidate.name), similarity);
            }
        }
        Ok(Vec::from_iter(best))
    }
}

fn cosine(a: &[f32], b: &[f32]) -> f32 {
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    dot(a, b) / (dot(a, a) * dot(b, b)).sqrt()
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [url, model, message] = arguments
        .try_into()
        .map_err(|_| "usage: URL MODEL MESSAGE")?;
    // Shows a warning if the server fails, in which case the built-in router decides.
    tracing_subscriber::fmt()
        .with_max_level(tracing::Level::WARN)
        .init();

    let client = reqwest::Client::new();
    let router = Embeddings { client, url, model };
    let injector = Injector::new(skills!("skills")).second_opinion(router, Ask::Always);
    let injection = injector.inject(&mut GenerateRequest::from(&*message)).await;
    println!("{:?}", injection.selected());
    Ok(())
}
