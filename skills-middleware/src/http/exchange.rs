//! Injects into a request, sends it, and retries if its reasoning is refused.

use bytes::Bytes;
use http::header::CONTENT_TYPE;
use http::{Request, Response, StatusCode};
use http_body::Body;
use http_body_util::{BodyExt, Limited};

use super::encoding::{self, MAX_BODY_BYTES};
use super::endpoint::{Endpoint, Platform};
use super::reasoning;
use super::request::{self, BoxError, Refusal};
use crate::{AsyncInjector, Injection};

/// Whatever sends a request on.
pub(super) trait Upstream: Send {
    type Body: Body<Data: Send, Error: Into<BoxError>> + Send;
    type Error;

    fn send(
        &mut self,
        request: Request<Bytes>,
    ) -> impl Future<Output = Result<Response<Self::Body>, Self::Error>> + Send;
}

/// The body of a response.
pub(super) enum Answer<B> {
    Unread(B),
    /// One that was read here, or an error of our own.
    Whole(Bytes),
}

/// Injects and sends. If the provider refuses earlier reasoning, sends once more without it.
pub(super) async fn exchange<U: Upstream>(
    injector: &AsyncInjector,
    endpoint: Endpoint,
    request: Request<impl Body<Error: Into<BoxError>>>,
    mut upstream: U,
) -> Result<Response<Answer<U::Body>>, U::Error> {
    let pipeline = injector.pipeline();
    let (mut request, mut receipt) = match request::prepare(pipeline, endpoint, request).await {
        Ok(prepared) => prepared,
        Err(refusal) => return Ok(refusal.into_response().map(Answer::Whole)),
    };
    let injection = request.extensions().get::<Injection>().cloned();
    let mut copy = None;
    if let Some(receipt) = &receipt {
        // Until the provider answers, the turn counts as lost: the send may fail or be cancelled.
        receipt.confirm(pipeline.store, false).await;
        if receipt.has_signed_reasoning && receipt.drops_reasoning() {
            drop_stale_reasoning(&mut request);
        } else if receipt.has_signed_reasoning {
            copy = Some(request.clone());
        }
    }

    let response = upstream.send(request).await?;
    let mut response = match (copy, &mut receipt) {
        (Some(mut again), Some(receipt)) if response.status() == StatusCode::BAD_REQUEST => {
            let refusal = read_whole(response).await;
            if refuses_reasoning(&refusal) && drop_stale_reasoning(&mut again) {
                tracing::warn!(
                    "the provider refused earlier reasoning because the messages before it have \
                     changed; the conversation goes on without that reasoning"
                );
                receipt.drop_reasoning(pipeline.store).await;
                upstream.send(again).await?.map(Answer::Unread)
            } else {
                refusal.map(Answer::Whole)
            }
        }
        _ => response.map(Answer::Unread),
    };
    if let Some(receipt) = receipt.filter(|_| response.status().is_success()) {
        let content_type = response.headers().get(CONTENT_TYPE);
        if content_type.is_some_and(|it| it.as_bytes().starts_with(b"text/event-stream")) {
            receipt.confirm_unless_retried(pipeline.store).await;
        } else {
            receipt.confirm(pipeline.store, true).await;
        }
    }
    if let Some(injection) = injection {
        response.extensions_mut().insert(injection);
    }
    Ok(response)
}

async fn read_whole(response: Response<impl Body<Error: Into<BoxError>>>) -> Response<Bytes> {
    let (head, body) = response.into_parts();
    match Limited::new(body, MAX_BODY_BYTES).collect().await {
        Ok(body) => Response::from_parts(head, body.to_bytes()),
        Err(cause) => {
            let message = format!("cannot read the provider's error: {cause}");
            Refusal(StatusCode::BAD_GATEWAY, message).into_response()
        }
    }
}

fn refuses_reasoning(response: &Response<Bytes>) -> bool {
    let body = encoding::decode(response.headers(), response.body());
    body.is_ok_and(|body| reasoning::is_refusal(&body))
}

/// Returns whether the request has changed.
fn drop_stale_reasoning(request: &mut Request<Bytes>) -> bool {
    let body = request.body().clone();
    let json = encoding::decode(request.headers(), &body).ok();
    let platform = Platform::of(request.uri().path());
    let headers = request.headers_mut();
    let changed = json.and_then(|it| reasoning::dropping_stale_blocks(platform, headers, &it));
    changed
        .map(|json| request::set_body(request, json))
        .is_some()
}
