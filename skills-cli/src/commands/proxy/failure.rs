//! The answers that the proxy gives when it cannot pass a request on.

use axum_core::response::Response;
use hyper::header::{CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE};
use hyper::http::{HeaderValue, StatusCode};
use serde_json::{Value, json};

use crate::log::log;

pub(super) struct Failure {
    pub(super) status: StatusCode,
    message: String,
}

impl Failure {
    pub(super) fn new(status: StatusCode, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { status, message }
    }

    /// Logs the failure, and gives it the shape that OpenAI's and Anthropic's clients both show.
    pub(super) fn report(self) -> Response {
        log(&format!("error: {}", self.message));
        let error = json!({ "error": { "type": "proxy_error", "message": self.message } });
        let mut response = json_response(self.status, &error);
        response.headers_mut().extend(match self.status {
            StatusCode::SERVICE_UNAVAILABLE => Some((RETRY_AFTER, 1.into())),
            StatusCode::UNAUTHORIZED => {
                Some((WWW_AUTHENTICATE, HeaderValue::from_static("Bearer")))
            }
            _ => None,
        });
        response
    }
}

pub(super) fn json_response(status: StatusCode, body: &Value) -> Response {
    let mut response = Response::new(body.to_string().into());
    *response.status_mut() = status;
    let json = HeaderValue::from_static("application/json");
    response.headers_mut().insert(CONTENT_TYPE, json);
    response
}
