use std::convert::Infallible;
use std::task::{Context, Poll, Waker};

use skills_middleware::{Generate, SkillsLayer, SkillsService, async_trait, skills};
use tower::{Layer, Service, ServiceBuilder, ServiceExt, service_fn};

use super::*;

#[tokio::test]
async fn the_layer_gives_an_embedded_skill_to_a_service() {
    let model = service_fn(async |request: GenerateRequest| Ok::<_, Infallible>(request));
    let agent = ServiceBuilder::new()
        .layer(SkillsLayer::new(skills!("skills")))
        .service(model);

    let sent = agent.clone().oneshot(SQL.into()).await.unwrap();
    assert!(sent.messages[0].content.contains("# SQL tuning"));
    assert_eq!(agent.oneshot(CAT.into()).await.unwrap(), CAT.into());
}

#[test]
fn readiness_and_errors_are_the_inner_services() {
    let (inner, mut handle) = tower_test::mock::pair::<GenerateRequest, ()>();
    let mut agent = SkillsLayer::new(skills()).layer(inner);
    let context = &mut Context::from_waker(Waker::noop());

    handle.allow(0);
    assert!(agent.poll_ready(context).is_pending());
    handle.send_error("overloaded");
    let Poll::Ready(Err(error)) = agent.poll_ready(context) else {
        panic!("expected the inner error");
    };
    assert_eq!(error.to_string(), "overloaded");
}

struct Echo;

#[async_trait]
impl Generate for Echo {
    type Response = String;
    type Error = Infallible;

    async fn generate(&self, mut request: GenerateRequest) -> Result<String, Infallible> {
        Ok(request.messages.remove(0).content)
    }
}

#[tokio::test]
async fn a_model_without_tower_gets_skills_too() {
    let agent: Box<dyn Generate<Response = _, Error = _>> =
        Box::new(SkillsService::new(Echo, skills()));
    assert!(
        agent
            .generate(HELM.into())
            .await
            .unwrap()
            .contains("HELM-BODY")
    );
}
