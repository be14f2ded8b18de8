//! Calls to a chat model on an OpenAI-compatible server that the user has named.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, SystemTime};
use std::{env, fmt};

use anyhow::{Context, Result, anyhow};
use axum_core::body::Body;
use http_body_util::{BodyExt, Limited};
use hyper::header::{AUTHORIZATION, CONTENT_TYPE, RETRY_AFTER};
use hyper::http::{HeaderMap, HeaderValue, Request, StatusCode, Uri};
use serde_json::Value;

use crate::client::{self, Client};
use crate::output::short_line;
use crate::upstream::Upstream;

/// Holds the server's key. It is a variable of our own, so that no other provider's key is sent.
const KEY_VARIABLE: &str = "SKILLS_API_KEY";
const MAX_ANSWER_BYTES: usize = 4 << 20;

#[derive(Clone)]
pub(crate) struct ChatServer {
    client: Client,
    url: Uri,
    authorization: Option<HeaderValue>,
    takes_schema: Arc<AtomicBool>,
}

/// An answer other than a success.
#[derive(Debug)]
pub(crate) struct ApiError {
    status: StatusCode,
    message: String,
    /// Whether the server expects the same request to succeed later.
    pub(crate) is_temporary: bool,
    pub(crate) retry_after: Option<Duration>,
}

impl ChatServer {
    pub(crate) fn new(base_url: &str) -> Result<Self> {
        let upstream = Upstream::parse(base_url)?;
        let url = upstream.url_for(&Uri::from_static("/v1/chat/completions"))?;
        let key = env::var(KEY_VARIABLE).ok().filter(|key| !key.is_empty());
        let authorization = key.map(|key| HeaderValue::try_from(format!("Bearer {}", key.trim())));
        Ok(Self {
            client: client::new(&client::connector(&upstream)?),
            url,
            takes_schema: Arc::new(true.into()),
            authorization: (authorization.transpose())
                .with_context(|| format!("{KEY_VARIABLE} has a character that no key has"))?,
        })
    }

    /// Sends a Chat Completions request. The error is an [`ApiError`] if the server gave one.
    ///
    /// Not every server takes a schema. After a 400 or 422 the request is sent again without
    /// `response_format`, and if that works, so are all later ones.
    pub(crate) async fn post(self, mut body: Value) -> Result<Value> {
        if self.takes_schema.load(Relaxed) {
            match self.send(&body).await {
                Err(error)
                    if error
                        .downcast_ref()
                        .is_some_and(ApiError::is_invalid_request) => {}
                answer => return answer,
            }
        }
        if let Some(fields) = body.as_object_mut() {
            fields.remove("response_format");
        }
        let answer = self.send(&body).await?;
        self.takes_schema.store(false, Relaxed);
        Ok(answer)
    }

    async fn send(&self, body: &Value) -> Result<Value> {
        let mut request = Request::post(&self.url).header(CONTENT_TYPE, "application/json");
        if let Some(authorization) = &self.authorization {
            request = request.header(AUTHORIZATION, authorization);
        }
        let response = self
            .client
            .request(request.body(Body::from(body.to_string()))?)
            .await;
        let response = response.with_context(|| format!("no answer from {}", self.url))?;
        let (head, body) = response.into_parts();
        let body = Limited::new(body, MAX_ANSWER_BYTES).collect().await;
        let body = body.map_err(|cause| anyhow!(cause))?.to_bytes();
        if !head.status.is_success() {
            return Err(ApiError::new(head.status, &head.headers, &body).into());
        }
        serde_json::from_slice(&body).context("the server's answer is not JSON")
    }
}

impl ApiError {
    pub(crate) fn is_invalid_request(&self) -> bool {
        matches!(
            self.status,
            StatusCode::BAD_REQUEST | StatusCode::UNPROCESSABLE_ENTITY
        )
    }

    /// Follows the rules of OpenAI's own clients for when to try again.
    fn new(status: StatusCode, headers: &HeaderMap, body: &[u8]) -> Self {
        let header = |name: &str| headers.get(name)?.to_str().ok();
        let seconds = |name, unit: f64| {
            Duration::try_from_secs_f64(header(name)?.parse::<f64>().ok()? * unit).ok()
        };
        let date = || httpdate::parse_http_date(header(RETRY_AFTER.as_str())?).ok();
        let error = serde_json::from_slice::<Value>(body).unwrap_or_default()["error"].clone();
        let message = (error["message"].as_str().or(error.as_str())).unwrap_or_default();
        Self {
            status,
            message: short_line(message, 300),
            is_temporary: match header("x-should-retry") {
                Some(answer) => answer == "true",
                None if error["code"] == "insufficient_quota" => false,
                None => matches!(status.as_u16(), 408 | 409 | 429 | 500..),
            },
            retry_after: seconds("retry-after-ms", 0.001)
                .or_else(|| seconds(RETRY_AFTER.as_str(), 1.0))
                .or_else(|| date()?.duration_since(SystemTime::now()).ok()),
        }
    }
}

impl fmt::Display for ApiError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the server answered {}", self.status)?;
        if !self.message.is_empty() {
            write!(f, ": {}", self.message)?;
        }
        if self.status == StatusCode::UNAUTHORIZED {
            write!(f, " (the key is read from {KEY_VARIABLE})")?;
        }
        Ok(())
    }
}

impl std::error::Error for ApiError {}
