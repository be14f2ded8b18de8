//! One request's way through the proxy.

use std::convert::Infallible;
use std::sync::{Arc, Mutex, PoisonError};

use axum_core::body::Body;
use axum_core::extract::Request;
use axum_core::response::{IntoResponse, Response};
use hyper::body::Body as _;
use hyper::header::{CONNECTION, EXPECT, HOST, UPGRADE};
use hyper::http::{HeaderMap, StatusCode, Version};
use serde_json::json;
use skills_middleware::{HttpSkillsLayer, Injection};
use tokio::runtime::Handle;
use tower::{Layer, ServiceExt, service_fn};
use tower_http::timeout::TimeoutError;

use super::bodies::{self, Bodies, Reservation};
use super::failure::{Failure, json_response};
use super::guard::Guard;
use super::placement::Placement;
use super::report;
use super::workers::run_on;
use crate::client::Client;
use crate::upstream::Upstream;

/// Not `/health`, which is llama.cpp's and vLLM's own.
const HEALTH_PATH: &str = "/_skills/health";

/// Headers about one connection, which a proxy does not pass on (RFC 9110, section 7.6.1).
const HOP_BY_HOP: [&str; 8] = [
    "connection",
    "keep-alive",
    "proxy-authenticate",
    "proxy-authorization",
    "proxy-connection",
    "te",
    "transfer-encoding",
    "upgrade",
];

/// Each light thread has a clone, with a `client` of its own.
#[derive(Clone)]
pub(super) struct Relay {
    pub(super) guard: Guard,
    pub(super) bodies: Bodies,
    pub(super) skills: Option<HttpSkillsLayer>,
    /// Whether each injection gets a line of text in the log.
    pub(super) logs_text: bool,
    pub(super) upstream: Upstream,
    pub(super) client: Client,
    /// For large bodies, with the threads that its connections run on.
    pub(super) heavy_client: (Client, Handle),
}

impl Relay {
    /// When the client leaves, this future or the response's body is dropped, which closes the
    /// connection to the upstream and so stops the model.
    pub(super) async fn handle(
        self: Arc<Self>,
        request: Request,
        placement: &Placement,
    ) -> Response {
        let response = self.answer(request, placement).await;
        placement.set_heavy(false).await;
        response
    }

    async fn answer(self: Arc<Self>, mut request: Request, placement: &Placement) -> Response {
        if request.uri().path() == HEALTH_PATH {
            return json_response(StatusCode::OK, &json!({ "status": "ok" }));
        }
        let reservation = match self.admit(&mut request, placement).await {
            Ok(reservation) => reservation,
            Err(failure) => {
                if failure.status != StatusCode::REQUEST_TIMEOUT {
                    self.bodies.discard(request).await;
                }
                return failure.report();
            }
        };
        *request.version_mut() = Version::HTTP_11;
        let headers = request.headers_mut();
        strip_hop_by_hop(headers);
        headers.remove(HOST);
        headers.remove(EXPECT); // Answered here.

        let Some(skills) = &self.skills else {
            return self.forward(request, false).await;
        };
        // The reservation lasts until the answer begins: the layer may send the body again.
        let reservation = Arc::new(Mutex::new(reservation));
        let (relay, is_heavy) = (Arc::clone(&self), placement.is_heavy());
        let forward = service_fn(move |request: Request| {
            if let Some(it) = &mut *reservation.lock().unwrap_or_else(PoisonError::into_inner) {
                it.shrink_to(request.body().size_hint().lower() as usize);
            }
            let relay = Arc::clone(&relay);
            async move { Ok::<_, Infallible>(relay.forward(request, is_heavy).await) }
        });
        skills.layer(forward).oneshot(request).await.into_response()
    }

    /// Checks a request and addresses it to the upstream. Receives its body, if the layer reads it.
    async fn admit(
        &self,
        request: &mut Request,
        placement: &Placement,
    ) -> Result<Option<Reservation>, Failure> {
        self.guard.check(request.headers_mut())?;
        let upgrade = request.headers().get(UPGRADE);
        if upgrade.is_some_and(|to| to.as_bytes().eq_ignore_ascii_case(b"websocket")) {
            // At this status Codex falls back to HTTP at once.
            let message = "the skills proxy carries no WebSocket; use HTTP";
            return Err(Failure::new(StatusCode::UPGRADE_REQUIRED, message));
        }
        *request.uri_mut() = (self.upstream.url_for(request.uri()))
            .map_err(|error| Failure::new(StatusCode::BAD_REQUEST, format!("bad path: {error}")))?;
        if self.skills.is_none() || !HttpSkillsLayer::reads(request.method(), request.uri()) {
            *request.body_mut() = self.bodies.stream(std::mem::take(request.body_mut()));
            return Ok(None);
        }
        let (body, reservation) = self.bodies.receive(request, placement).await?;
        *request.body_mut() = body.into();
        Ok(Some(reservation))
    }

    async fn forward(&self, mut request: Request, is_heavy: bool) -> Response {
        let injection = request.extensions_mut().remove::<Injection>();
        let injection = injection.filter(|injection| !injection.is_empty());
        if let Some(new) = injection
            .as_ref()
            .filter(|it| self.logs_text && it.is_new_turn())
        {
            report::log_injection(request.uri().path(), new);
        }
        let (client, threads) = match &self.heavy_client {
            (client, threads) if is_heavy => (client, Some(threads)),
            _ => (&self.client, None),
        };
        let mut response = match run_on(threads, client.request(request)).await {
            Ok(response) => response.map(Body::new),
            Err(error) => self.no_answer(&error.into()).report(),
        };
        *response.version_mut() = Version::HTTP_11;
        strip_hop_by_hop(response.headers_mut());
        response
            .headers_mut()
            .extend(injection.as_ref().and_then(report::header));
        response
    }

    fn no_answer(&self, cause: &anyhow::Error) -> Failure {
        if cause.chain().any(|it| it.is::<TimeoutError>()) {
            return bodies::too_slow();
        }
        let message = format!("no answer from {}: {cause:#}", self.upstream);
        Failure::new(StatusCode::BAD_GATEWAY, message)
    }
}

fn strip_hop_by_hop(headers: &mut HeaderMap) {
    let lists = headers
        .get_all(CONNECTION)
        .iter()
        .flat_map(|list| list.to_str());
    let listed = lists
        .flat_map(|list| list.split(','))
        .flat_map(|name| name.trim().parse());
    let fixed = headers
        .keys()
        .filter(|name| HOP_BY_HOP.contains(&name.as_str()));
    for name in Vec::from_iter(fixed.cloned().chain(listed)) {
        headers.remove(name);
    }
}
