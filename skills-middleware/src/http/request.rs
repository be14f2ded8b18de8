//! Reads one generate call, injects, and keeps its headers true to the new body.

use std::fmt::{self, Display};
use std::io::ErrorKind;
use std::pin::pin;

use bytes::Bytes;
use http::header::{self, HeaderValue};
use http::{HeaderMap, Request, Response, StatusCode, Uri};
use http_body::Body;
use http_body_util::{BodyExt, LengthLimitError, Limited};

use super::encoding::{self, MAX_BODY_BYTES};
use super::endpoint::Endpoint;
use crate::Filter;
use crate::inject::{Pipeline, Receipt};
use crate::wire::{BodyOptions, inject_body, report_unread};

pub(super) type BoxError = Box<dyn std::error::Error + Send + Sync>;

/// Most clients read no answer until they have sent their request. If the rest of a body that is
/// too large went unread, they would see a broken connection in place of the 413.
const MAX_DISCARDED_BYTES: usize = 4 * MAX_BODY_BYTES;

/// Headers that describe the bytes as they came. A changed body is sent uncompressed.
const STALE_HEADERS: [&str; 6] = [
    "content-encoding",
    "transfer-encoding",
    "content-md5",
    "content-digest",
    "repr-digest",
    "digest",
];

/// In a request's extensions, the names of skills that its newest turn must get, whatever it says.
/// Later requests of the conversation keep them without asking again.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RequestedSkills(pub Vec<String>);

/// Reads a request's body and injects into it. If the body could be read, the request then has the
/// `Injection` in its extensions.
pub(super) async fn prepare(
    pipeline: Pipeline<'_>,
    endpoint: Endpoint,
    request: Request<impl Body<Error: Into<BoxError>>>,
) -> Result<(Request<Bytes>, Option<Receipt>), Refusal> {
    let (head, body) = request.into_parts();
    let mut request = Request::from_parts(head, read(body).await?);
    let receipt = inject(pipeline, endpoint, &mut request).await?;
    Ok((request, receipt))
}

async fn read(body: impl Body<Error: Into<BoxError>>) -> Result<Bytes, Refusal> {
    let mut body = pin!(body);
    if body.size_hint().lower() <= MAX_BODY_BYTES as u64 {
        match Limited::new(&mut body, MAX_BODY_BYTES).collect().await {
            Ok(body) => return Ok(body.to_bytes()),
            Err(error) if error.is::<LengthLimitError>() => {}
            Err(cause) => {
                let message = format!("cannot read the request body: {cause}");
                return Err(Refusal(StatusCode::BAD_REQUEST, message));
            }
        }
    }
    let mut rest = Limited::new(body, MAX_DISCARDED_BYTES);
    while let Some(Ok(_)) = rest.frame().await {}
    Err(BodyTooLarge.into())
}

pub(super) async fn inject(
    pipeline: Pipeline<'_>,
    endpoint: Endpoint,
    request: &mut Request<Bytes>,
) -> Result<Option<Receipt>, BodyTooLarge> {
    let (uri, extensions) = (request.uri(), request.extensions());
    if request.body().len() > MAX_BODY_BYTES {
        return Err(BodyTooLarge);
    }
    if signs_body(request.headers()) {
        return Ok(unchanged(uri, "a signature covers the body"));
    }
    let json = match encoding::decode(request.headers(), request.body()) {
        Ok(json) => json,
        Err(error) if error.kind() == ErrorKind::FileTooLarge => return Err(BodyTooLarge),
        Err(error) => return Ok(unchanged(uri, format!("cannot decompress: {error}"))),
    };
    let options = BodyOptions {
        filter: extensions.get::<Filter>(),
        tenant: extensions.get().cloned(),
        requested_skills: (extensions.get().cloned())
            .map_or_else(Vec::new, |RequestedSkills(it)| it),
        is_dry_run: endpoint == Endpoint::DryRun,
        path: Some(uri.path()),
    };
    let injected = match inject_body(pipeline, &json, options).await {
        Ok(injected) => injected,
        Err(error) => return Ok(unchanged(uri, error)),
    };
    request.extensions_mut().insert(injected.injection);
    if let Some(json) = injected.body {
        set_body(request, json);
    }
    Ok(injected.receipt)
}

pub(super) fn set_body(request: &mut Request<Bytes>, json: Vec<u8>) {
    let headers = request.headers_mut();
    for name in STALE_HEADERS {
        headers.remove(name);
    }
    headers.insert(header::CONTENT_LENGTH, json.len().into());
    *request.body_mut() = json.into();
}

/// Whether any change would fail AWS Signature Version 4, or an RFC 9421 signature of a digest.
fn signs_body(headers: &HeaderMap) -> bool {
    let text = |name| headers.get(name).and_then(|value| value.to_str().ok());
    text("authorization").is_some_and(|scheme| scheme.starts_with("AWS4-"))
        || text("signature-input").is_some_and(|covered| covered.contains("-digest\""))
}

/// Reports that a request passes as it came.
fn unchanged(uri: &Uri, cause: impl Display) -> Option<Receipt> {
    report_unread(Some(uri.path()), cause);
    None
}

/// A request's body is over 64 MiB.
#[derive(Debug)]
#[non_exhaustive]
pub struct BodyTooLarge;

impl Display for BodyTooLarge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the request body is over {} MiB", MAX_BODY_BYTES >> 20)
    }
}

impl std::error::Error for BodyTooLarge {}

/// Why a request, or the answer to it, cannot be passed on at all.
pub(super) struct Refusal(pub(super) StatusCode, pub(super) String);

impl From<BodyTooLarge> for Refusal {
    fn from(error: BodyTooLarge) -> Self {
        Self(StatusCode::PAYLOAD_TOO_LARGE, error.to_string())
    }
}

impl Refusal {
    /// An error in the shape that OpenAI's and Anthropic's clients both show to their users.
    pub(super) fn into_response(self) -> Response<Bytes> {
        let Self(status, message) = self;
        tracing::warn!("refused: {message}");
        let error = serde_json::json!({ "type": "invalid_request_error", "message": message });
        let mut response = Response::new(serde_json::json!({ "error": error }).to_string());
        *response.status_mut() = status;
        let json = HeaderValue::from_static("application/json");
        response.headers_mut().insert(header::CONTENT_TYPE, json);
        response.map(Bytes::from)
    }
}
