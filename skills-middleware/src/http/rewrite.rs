//! Reads one generate call, injects, and keeps its headers true to the new body.

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::io::ErrorKind;
use std::pin::pin;

use bytes::Bytes;
use http::header::{self, HeaderValue};
use http::request::Parts;
use http::{HeaderMap, Request, Response, StatusCode, Uri};
use http_body::Body;
use http_body_util::{BodyExt, LengthLimitError, Limited};

use super::{MAX_BODY_BYTES, encoding};
use crate::{Filter, Injector};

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

/// The request to pass on, with the `Injection` in its extensions if its body could be read.
pub(super) async fn rewrite<B>(
    injector: &Injector,
    request: Request<B>,
) -> Result<Request<B>, Refusal>
where
    B: Body<Error: Into<BoxError>> + From<Bytes>,
{
    let (mut head, body) = request.into_parts();
    let body = read(body).await?;
    let changed = inject(injector, &mut head, &body).map_err(|BodyTooLarge| Refusal::TooLarge)?;
    let body = changed.unwrap_or(body);
    Ok(Request::from_parts(head, body.into()))
}

async fn read(body: impl Body<Error: Into<BoxError>>) -> Result<Bytes, Refusal> {
    let mut body = pin!(body);
    if body.size_hint().lower() <= MAX_BODY_BYTES as u64 {
        match Limited::new(&mut body, MAX_BODY_BYTES).collect().await {
            Ok(body) => return Ok(body.to_bytes()),
            Err(error) if error.is::<LengthLimitError>() => {}
            Err(error) => return Err(Refusal::Interrupted(error)),
        }
    }
    let mut rest = Limited::new(body, MAX_DISCARDED_BYTES);
    while let Some(Ok(_)) = rest.frame().await {}
    Err(Refusal::TooLarge)
}

/// The new body, if it changes.
pub(super) fn inject(
    injector: &Injector,
    head: &mut Parts,
    body: &[u8],
) -> Result<Option<Bytes>, BodyTooLarge> {
    if body.len() > MAX_BODY_BYTES {
        return Err(BodyTooLarge);
    }
    if signs_body(&head.headers) {
        return Ok(unchanged(&head.uri, "a signature covers the body"));
    }
    let json = match encoding::decode(&head.headers, body) {
        Ok(json) => json,
        Err(error) if error.kind() == ErrorKind::FileTooLarge => return Err(BodyTooLarge),
        Err(error) => return Ok(unchanged(&head.uri, format!("cannot decompress: {error}"))),
    };
    let (json, injection) = match injector.inject_json(&json, head.extensions.get::<Filter>()) {
        Ok(injected) => injected,
        Err(error) => return Ok(unchanged(&head.uri, error)),
    };
    head.extensions.insert(injection);
    let Cow::Owned(json) = json else {
        return Ok(None);
    };
    for name in STALE_HEADERS {
        head.headers.remove(name);
    }
    head.headers
        .insert(header::CONTENT_LENGTH, json.len().into());
    Ok(Some(json.into()))
}

/// Whether any change would fail AWS Signature Version 4, or an RFC 9421 signature of a digest.
fn signs_body(headers: &HeaderMap) -> bool {
    let text = |name| headers.get(name).and_then(|value| value.to_str().ok());
    text("authorization").is_some_and(|scheme| scheme.starts_with("AWS4-"))
        || text("signature-input").is_some_and(|covered| covered.contains("-digest\""))
}

/// Warns that there is no new body. Logs the path alone, since a query can hold a key.
fn unchanged(uri: &Uri, cause: impl Display) -> Option<Bytes> {
    tracing::warn!(path = uri.path(), "forwarded without skills: {cause}");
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

/// Why a request cannot be passed on at all.
pub(super) enum Refusal {
    TooLarge,
    Interrupted(BoxError),
}

impl Refusal {
    /// An error in the shape that OpenAI's and Anthropic's clients both show to their users.
    pub(super) fn into_response(self) -> Response<String> {
        let (status, message) = match self {
            Self::TooLarge => (StatusCode::PAYLOAD_TOO_LARGE, BodyTooLarge.to_string()),
            Self::Interrupted(cause) => (
                StatusCode::BAD_REQUEST,
                format!("cannot read the request body: {cause}"),
            ),
        };
        tracing::warn!("refused: {message}");
        let error = serde_json::json!({ "type": "invalid_request_error", "message": message });
        let mut response = Response::new(serde_json::json!({ "error": error }).to_string());
        *response.status_mut() = status;
        let json = HeaderValue::from_static("application/json");
        response.headers_mut().insert(header::CONTENT_TYPE, json);
        response
    }
}
