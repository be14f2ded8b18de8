//! Receives request bodies, within limits on time and on the memory of all of them together.
//!
//! Memory is reserved before a body is read, so a client that must wait is held back by TCP. Small
//! bodies have a share of their own, and never wait behind large ones.

use std::sync::Arc;
use std::time::Duration;

use axum_core::body::Body;
use axum_core::extract::Request;
use http_body_util::{BodyExt, Limited};
use hyper::body::{Body as _, Bytes};
use hyper::header::{CONTENT_ENCODING, EXPECT};
use hyper::http::StatusCode;
use skills_middleware::HttpSkillsLayer;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{Instant, timeout, timeout_at};
use tower_http::timeout::TimeoutBody;

use super::failure::Failure;
use super::placement::Placement;

const MAX_BYTES: usize = HttpSkillsLayer::MAX_BODY_BYTES;
const SMALL_BYTES: usize = 2 << 20;

/// Work on a larger body, or a compressed one, can take long enough to delay other streams.
const LIGHT_BYTES: usize = 64 << 10;

/// During injection a body is held as it came, as decoded text, and as it will be sent.
const COPIES: usize = 3;

/// The least memory, in MiB, of which the share for large bodies holds the largest.
pub(super) const MIN_MEMORY: i64 = 256;

/// A whole body may take this many times as long as a pause in it.
const TIMEOUTS_IN_DEADLINE: u32 = 10;

/// Most clients read no answer until they have sent their request. If a refused body went unread,
/// they would see a broken connection in place of the reason.
const MAX_DISCARDED_BYTES: usize = 4 * MAX_BYTES;

/// Clones share their memory.
#[derive(Clone)]
pub(super) struct Bodies {
    /// The longest wait for headers, for the next piece of a body, or for memory.
    pub(super) timeout: Duration,
    /// A permit is a byte.
    small: Arc<Semaphore>,
    large: Arc<Semaphore>,
}

/// Memory that is set aside for one body, until this is dropped.
pub(super) struct Reservation(OwnedSemaphorePermit);

impl Reservation {
    /// Gives back all but this many bytes.
    pub(super) fn shrink_to(&mut self, bytes: usize) {
        drop(self.0.split(self.0.num_permits().saturating_sub(bytes)));
    }
}

impl Bodies {
    pub(super) fn new(mebibytes: u32, timeout: Duration) -> Self {
        let bytes = (mebibytes as usize).saturating_mul(1 << 20);
        let quarter = bytes.min(Semaphore::MAX_PERMITS) / 4;
        Self {
            timeout,
            small: Arc::new(Semaphore::new(quarter)),
            large: Arc::new(Semaphore::new(3 * quarter)),
        }
    }

    /// A body that is passed on piece by piece, and so needs no reservation.
    pub(super) fn stream(&self, body: Body) -> Body {
        if body.is_end_stream() {
            return body;
        }
        Body::new(TimeoutBody::new(self.timeout, body))
    }

    /// Reads the request's whole body, and leaves the rest of it there if it is refused. A large
    /// body moves its connection to the heavy threads.
    pub(super) async fn receive(
        &self,
        request: &mut Request,
        placement: &Placement,
    ) -> Result<(Bytes, Reservation), Failure> {
        let is_compressed = request.headers().contains_key(CONTENT_ENCODING);
        let declared = request.body().size_hint().exact();
        let declared = declared.map(|length| usize::try_from(length).unwrap_or(usize::MAX));
        placement
            .set_heavy(is_compressed || declared > Some(LIGHT_BYTES))
            .await;
        let mut bytes = Vec::new();
        let mut small = None;
        match declared {
            Some(length) if length > MAX_BYTES => return Err(too_large()),
            Some(length) if length > SMALL_BYTES => {}
            _ => {
                let size = declared.unwrap_or(SMALL_BYTES);
                let reservation = self.reserve(&self.small, size).await?;
                bytes.reserve_exact(declared.unwrap_or_default());
                if self
                    .read(request.body_mut(), &mut bytes, size, placement)
                    .await?
                    && !is_compressed
                {
                    return Ok((bytes.into(), reservation));
                }
                small = Some(reservation);
            }
        }
        // What is compressed, or has no declared length, may turn out to be as large as is allowed.
        let size = declared.filter(|_| !is_compressed).unwrap_or(MAX_BYTES);
        let reservation = self.reserve(&self.large, size).await?;
        drop(small);
        bytes.reserve_exact(declared.unwrap_or_default().saturating_sub(bytes.len()));
        if !self
            .read(request.body_mut(), &mut bytes, size, placement)
            .await?
        {
            return Err(too_large());
        }
        Ok((bytes.into(), reservation))
    }

    /// Reads and drops what is left of a refused request.
    pub(super) async fn discard(&self, request: Request) {
        // Such a client reads the answer first, and then need not send the body at all.
        if !request.headers().contains_key(EXPECT) {
            let mut rest = Limited::new(request.into_body(), MAX_DISCARDED_BYTES);
            let drain = async { while let Some(Ok(_)) = rest.frame().await {} };
            let _ = timeout(self.timeout, drain).await;
        }
    }

    async fn reserve(&self, share: &Arc<Semaphore>, size: usize) -> Result<Reservation, Failure> {
        let permits = Arc::clone(share).acquire_many_owned((COPIES * size) as u32);
        match timeout(self.timeout, permits).await {
            Ok(Ok(permits)) => Ok(Reservation(permits)),
            _ => Err(Failure::new(
                StatusCode::SERVICE_UNAVAILABLE,
                "other requests fill the proxy's memory; try again, or raise --body-memory",
            )),
        }
    }

    /// Appends to `bytes` until the body ends or they pass `limit`. Returns whether it ended.
    async fn read(
        &self,
        body: &mut Body,
        bytes: &mut Vec<u8>,
        limit: usize,
        placement: &Placement,
    ) -> Result<bool, Failure> {
        let deadline = Instant::now() + self.timeout * TIMEOUTS_IN_DEADLINE;
        let next_limit = || deadline.min(Instant::now() + self.timeout);
        while let Some(frame) = timeout_at(next_limit(), body.frame())
            .await
            .map_err(|_| too_slow())?
        {
            let frame = frame.map_err(unreadable)?;
            bytes.extend_from_slice(frame.data_ref().map_or(&[], |data| data));
            if bytes.len() > limit {
                return Ok(false);
            }
            if bytes.len() > LIGHT_BYTES {
                placement.set_heavy(true).await;
            }
        }
        Ok(true)
    }
}

fn too_large() -> Failure {
    let message = format!("the request body is over {} MiB", MAX_BYTES >> 20);
    Failure::new(StatusCode::PAYLOAD_TOO_LARGE, message)
}

fn unreadable(cause: axum_core::Error) -> Failure {
    let message = format!("cannot read the request body: {cause}");
    Failure::new(StatusCode::BAD_REQUEST, message)
}

pub(super) fn too_slow() -> Failure {
    let message = "the request body came too slowly; --client-timeout sets the limit";
    Failure::new(StatusCode::REQUEST_TIMEOUT, message)
}
