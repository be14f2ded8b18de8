use std::future::ready;

use skills_middleware::{GenerateRequest, SkillsLayer, skills};
use tower::Service;

fn main() {
    let model = tower::service_fn(|request: GenerateRequest| {
        println!("{}", request.messages[0].content.replace('\n', " "));
        ready(Ok::<_, ()>(()))
    });
    let mut agent = tower::ServiceBuilder::new()
        .layer(SkillsLayer::new(skills!("skills")))
        .service(model);

    for line in std::io::stdin().lines() {
        drop(agent.call(line.unwrap().as_str().into()));
    }
}
