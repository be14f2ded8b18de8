//! The HTTP layer goes on when the journal has lost a conversation and the provider refuses it.

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::http::{HeaderMap, Request, StatusCode};
use axum::routing::post;
use serde_json::{Value, json};
use skills_middleware::{HttpSkillsLayer, Injection, Injector, RequestedSkills, Skills};
use tower::{Layer, ServiceExt};

use crate::providers::{Provider, Step};
use crate::signing::{Chat, Model};
use crate::{FACT, QUESTION, injector};

/// An injector with a new journal, for which `QUESTION` selects nothing.
fn after_deploy() -> Injector {
    Skills::load("tests/wire/skills")
        .unwrap()
        .mentions_only(true)
        .into()
}

async fn say(injector: &Injector, model: &Model, chat: &mut Chat, text: &str) -> StatusCode {
    let request = Request::post("/v1/messages").header("content-type", "application/json");
    let request = request.header("anthropic-beta", "another");
    let service = HttpSkillsLayer::new(injector.clone()).layer(model.app());
    let response = service.oneshot(request.body(Body::from(chat.say(text))).unwrap());
    let (head, body) = response.await.unwrap().into_parts();
    chat.hear(&to_bytes(Body::new(body), usize::MAX).await.unwrap());
    head.status
}

#[tokio::test]
async fn a_lost_record_costs_one_refusal_that_the_client_never_sees() {
    for thinking in [
        Value::Null,
        json!({ "type": "enabled", "budget_tokens": 1024 }),
        json!({ "type": "disabled" }),
    ] {
        let (model, mut chat) = (Model::default(), Chat::default());
        chat.extra = json!({ "thinking": thinking });
        say(&injector(), &model, &mut chat, QUESTION).await;
        let injector = after_deploy();
        for text in ["thanks", "and then?", "bye"] {
            assert_eq!(
                say(&injector, &model, &mut chat, text).await,
                StatusCode::OK
            );
        }
        assert_eq!(model.refusals(), 1);
        let sent = model.last_request();
        assert_eq!(sent["thinking"]["budget_tokens"], thinking["budget_tokens"]);
        assert_eq!(
            sent.to_string().contains("signature"),
            thinking["type"] != "disabled"
        );
    }
}

#[tokio::test]
async fn a_client_that_asks_for_the_refusal_gets_it() {
    let (model, mut chat) = (Model::default(), Chat::default());
    let binding = json!({ "prefix_mismatch_behavior": "error" });
    chat.extra = json!({ "thinking": { "type": "adaptive", "block_binding": binding } });
    say(&injector(), &model, &mut chat, QUESTION).await;
    let status = say(&after_deploy(), &model, &mut chat, "thanks").await;
    assert_eq!((status, model.refusals()), (StatusCode::BAD_REQUEST, 1));
}

#[tokio::test]
async fn any_other_refusal_passes_whole_and_is_not_sent_again() {
    let (sender, calls) = std::sync::mpsc::channel();
    let refuse = move || async move {
        sender.send(()).unwrap();
        (StatusCode::BAD_REQUEST, "the prompt is too long")
    };
    let service = HttpSkillsLayer::new(injector()).layer(Router::new().fallback(refuse));
    let mut chat = Chat::default();
    chat.say(QUESTION);
    chat.hear(br#"{"role": "assistant", "content": [{"type": "thinking", "signature": "AA"}]}"#);
    let request = Request::post("/v1/messages").body(Body::from(chat.say("thanks")));
    let body = service.oneshot(request.unwrap()).await.unwrap().into_body();
    assert_eq!(
        to_bytes(Body::new(body), 100).await.unwrap(),
        "the prompt is too long"
    );
    assert_eq!(calls.try_iter().count(), 1);
}

#[tokio::test]
async fn only_a_turn_that_the_provider_stored_counts_as_held() {
    let app = Router::new()
        .route(
            "/busy/responses",
            post(async || StatusCode::TOO_MANY_REQUESTS),
        )
        .fallback(async || ());
    let service =
        HttpSkillsLayer::new(injector().always_on(["warehouse-door"]).unwrap()).layer(app);
    for (path, text, has_skill) in [
        ("/v1/responses/input_tokens", "one", true),
        ("/busy/responses", "two", true),
        ("/v1/responses", "three", true),
        ("/v1/responses", "three", false),
        ("/v1/responses", "four", false),
    ] {
        let body = json!({ "conversation": "conv_1", "input": text }).to_string();
        let request = Request::post(path).body(Body::from(body)).unwrap();
        let response = service.clone().oneshot(request).await.unwrap();
        let injection = response.extensions().get::<Injection>().unwrap();
        assert_eq!(!injection.is_empty(), has_skill, "{text}");
        assert_eq!(injection.is_new_turn(), text != "one");
    }
}

#[tokio::test]
async fn a_stored_conversation_gets_its_skill_again_after_a_send_that_failed() {
    let layer = HttpSkillsLayer::new(injector());
    let request = |text: &str| {
        let body = json!({ "conversation": "conv_1", "input": format!("$warehouse-door {text}") });
        Request::post("/v1/responses")
            .body(Body::from(body.to_string()))
            .unwrap()
    };
    let broken = tower::service_fn(async |_| Err::<axum::response::Response, _>("no route"));
    assert!(layer.layer(broken).oneshot(request("one")).await.is_err());
    let echo = Router::new().fallback(async |body: String| body);
    let response = layer.layer(echo).oneshot(request("two")).await.unwrap();
    let body = to_bytes(Body::new(response.into_body()), usize::MAX)
        .await
        .unwrap();
    assert!(str::from_utf8(&body).unwrap().contains(FACT));
}

#[tokio::test]
async fn an_extension_asks_for_a_skill() {
    let echo = Router::new().fallback(async |body: String| body);
    let request =
        Request::post("/api/chat").extension(RequestedSkills(vec!["warehouse-door".into()]));
    let request = request.body(Body::from(crate::chat("hello"))).unwrap();
    let response = HttpSkillsLayer::new(injector())
        .layer(echo)
        .oneshot(request)
        .await
        .unwrap();
    let body = to_bytes(Body::new(response.into_body()), usize::MAX)
        .await
        .unwrap();
    assert!(str::from_utf8(&body).unwrap().contains(FACT));
}

/// Gives the header and the body with which a refused request is sent again.
async fn second_try(path: &str, request: &Value) -> (Option<String>, Value) {
    let (sender, calls) = std::sync::mpsc::channel();
    let refuse = move |headers: HeaderMap, body: String| async move {
        let beta = headers
            .get("anthropic-beta")
            .map(|it| it.to_str().unwrap().to_owned());
        sender
            .send((beta, serde_json::from_str(&body).unwrap()))
            .unwrap();
        (
            StatusCode::BAD_REQUEST,
            "The block is bound to a different conversation.",
        )
    };
    let service = HttpSkillsLayer::new(injector()).layer(Router::new().fallback(refuse));
    let request = Request::post(path).body(Body::from(request.to_string()));
    service.oneshot(request.unwrap()).await.unwrap();
    calls.try_iter().nth(1).unwrap()
}

#[tokio::test]
async fn each_platform_gets_its_own_form_of_the_setting() {
    let beta = "thinking-binding-controls-2026-08-01";
    let binding = json!({ "prefix_mismatch_behavior": "drop_block" });
    let thinking = json!({ "type": "adaptive", "block_binding": binding });
    let steps = || {
        let ask = || Step::Ask {
            texts: vec!["hello"],
            image: false,
        };
        [ask(), Step::Answer("hi"), ask()]
    };

    let mut request = Provider::Anthropic.request(&steps(), "search");
    let mut expected = request.clone();
    expected["thinking"] = thinking.clone();
    let vertex = "/v1/projects/p/locations/l/publishers/anthropic/models/m:streamRawPredict";
    assert_eq!(
        second_try(vertex, &request).await,
        (Some(beta.into()), expected.clone())
    );

    (request["anthropic_beta"], expected["anthropic_beta"]) = (json!(["a"]), json!(["a", beta]));
    assert_eq!(
        second_try("/model/m/invoke", &request).await,
        (None, expected)
    );

    let (path, fields) = ("/model/m/converse", "additionalModelRequestFields");
    let mut request = Provider::Converse.request(&steps(), "search");
    let mut expected = request.clone();
    expected[fields] = json!({ "thinking": thinking, "anthropic_beta": [beta] });
    assert_eq!(second_try(path, &request).await, (None, expected));

    request[fields] = json!({ "thinking": { "type": "disabled" } });
    let mut expected = request.clone();
    expected["messages"][1]["content"] = json!([{ "text": "hi" }]);
    assert_eq!(second_try(path, &request).await, (None, expected));
}

#[tokio::test]
async fn a_stored_conversation_gets_its_skill_again_when_a_stream_is_retried() {
    let stream = async |body: String| ([("content-type", "text/event-stream")], body);
    let service = HttpSkillsLayer::new(injector()).layer(Router::new().fallback(stream));
    for (text, has_fact) in [("one", true), ("one", true), ("two", false)] {
        let body = json!({ "conversation": "conv_1", "input": format!("$warehouse-door {text}") });
        let request = Request::post("/v1/responses").body(Body::from(body.to_string()));
        let response = service.clone().oneshot(request.unwrap()).await.unwrap();
        let sent = to_bytes(Body::new(response.into_body()), usize::MAX)
            .await
            .unwrap();
        assert_eq!(
            str::from_utf8(&sent).unwrap().contains(FACT),
            has_fact,
            "{text}"
        );
    }
}
