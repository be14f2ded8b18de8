//! Which requests ask a model to generate.

use http::Method;

/// How their paths end. What comes before varies with the version, the gateway and the deployment.
///
/// Token counts are here so that they count what the model would get.
const ENDINGS: [&str; 9] = [
    "/chat/completions",
    "/responses",
    "/responses/input_tokens",
    "/v1/messages",
    "/v1/messages/count_tokens",
    ":generateContent",
    ":streamGenerateContent",
    ":countTokens",
    "/api/chat",
];

pub(super) fn is_generate_call(method: &Method, path: &str) -> bool {
    let path = path.trim_end_matches('/');
    method == Method::POST && ENDINGS.iter().any(|ending| path.ends_with(ending))
}
