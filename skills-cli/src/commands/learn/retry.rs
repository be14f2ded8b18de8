//! Sends a request until the server answers it or refuses for good.

use std::time::Duration;

use anyhow::{Result, anyhow};
use serde_json::Value;
use tokio::time::{sleep, timeout};

use crate::chat::{ApiError, ChatServer};

const ATTEMPTS: u32 = 5;
const FIRST_PAUSE: Duration = Duration::from_millis(500);
/// A server that asks for a longer pause ends the run, which can be started again later.
const LONGEST_PAUSE: Duration = Duration::from_secs(120);
/// A small model on a processor can take minutes.
const ANSWER_LIMIT: Duration = Duration::from_secs(15 * 60);

/// The outer error ends the run. The inner one is about this request alone.
pub(super) async fn post(server: ChatServer, request: Value) -> Result<Result<Value, String>> {
    let mut attempt = 1;
    loop {
        let error = match timeout(ANSWER_LIMIT, server.clone().post(request.clone())).await {
            Ok(Ok(answer)) => return Ok(Ok(answer)),
            Ok(Err(error)) if error.is::<serde_json::Error>() => return Ok(Err(error.to_string())),
            Ok(Err(error)) => error,
            Err(_) => anyhow!("no answer within {} minutes", ANSWER_LIMIT.as_secs() / 60),
        };
        let api_error = error.downcast_ref::<ApiError>();
        if api_error.is_some_and(ApiError::is_invalid_request) {
            return Ok(Err(error.to_string()));
        }
        let pause = api_error.and_then(|it| it.retry_after);
        let pause = pause.unwrap_or(FIRST_PAUSE * 2u32.pow(attempt - 1));
        if attempt == ATTEMPTS
            || pause > LONGEST_PAUSE
            || api_error.is_some_and(|it| !it.is_temporary)
        {
            return Err(error.context("stopped; the samples so far are saved"));
        }
        anstream::eprintln!("{error:#}; trying again in {pause:.1?}");
        sleep(pause).await;
        attempt += 1;
    }
}
