//! The tower layer for `http::Request`.

use std::mem;
use std::pin::Pin;
use std::task::{Context, Poll};

use bytes::Bytes;
use http::header::CONTENT_ENCODING;
use http::{HeaderMap, Method, Request, Response, Uri};
use http_body::Body;
use http_body_util::{Either, Full};
use tower_layer::Layer;
use tower_service::Service;

use super::endpoint::is_generate_call;
use super::rewrite::{BodyTooLarge, BoxError, inject, rewrite};
use crate::{Injection, Injector};

pub(super) type BoxFuture<T> = Pin<Box<dyn Future<Output = T> + Send>>;

/// Adds skills to the HTTP requests that ask a model to generate, in a client or a server.
///
/// The text is spliced into the body's bytes. Other requests pass unread, and responses untouched.
/// A body that cannot be read is forwarded as it came, with a warning; one over 64 MiB gets 413.
///
/// A [`Filter`](crate::Filter) in a request's extensions narrows the skills for that request. The
/// [`Injection`] is put in the extensions of both the request and its response.
///
/// The request's body may be of any type that is `From<Bytes>`, as axum's, reqwest's and
/// [`Full`] are. With the features of those names, the layer also wraps a `reqwest::Client`, and is
/// itself a middleware for `reqwest-middleware` and `rig`.
#[derive(Clone, Debug)]
pub struct HttpSkillsLayer {
    pub(super) injector: Injector,
}

impl HttpSkillsLayer {
    /// A layer that injects from [`Skills`](crate::Skills), or through a configured [`Injector`].
    pub fn new(injector: impl Into<Injector>) -> Self {
        let injector = injector.into();
        Self { injector }
    }

    /// The body to send in place of `body`, for a client that has a hook for bodies but no layers.
    ///
    /// The client must work out `Content-Length`, and compress, afterwards.
    ///
    /// # Errors
    ///
    /// If the body of a generate call is over 64 MiB.
    pub fn inject_body(
        &self,
        method: &Method,
        uri: &Uri,
        headers: &HeaderMap,
        body: Bytes,
    ) -> Result<Bytes, BodyTooLarge> {
        if !is_generate_call(method, uri.path()) {
            return Ok(body);
        }
        let (mut head, ()) = Request::new(()).into_parts();
        (head.uri, head.headers) = (uri.clone(), headers.clone());
        // The client's headers cannot change here, so a compressed body must stay compressed.
        head.headers.remove(CONTENT_ENCODING);
        Ok(inject(&self.injector, &mut head, &body)?.unwrap_or(body))
    }
}

impl<S> Layer<S> for HttpSkillsLayer {
    type Service = HttpSkillsService<S>;

    fn layer(&self, inner: S) -> HttpSkillsService<S> {
        let injector = self.injector.clone();
        HttpSkillsService { inner, injector }
    }
}

/// The service that [`HttpSkillsLayer`] makes.
#[derive(Clone, Debug)]
pub struct HttpSkillsService<S> {
    pub(super) inner: S,
    pub(super) injector: Injector,
}

impl<S: Clone> HttpSkillsService<S> {
    /// The service that was polled ready, to call once the body is read. A clone may not be ready.
    pub(super) fn take_ready(&mut self) -> Self {
        let clone = self.clone();
        mem::replace(self, clone)
    }
}

impl<S, B, R> Service<Request<B>> for HttpSkillsService<S>
where
    S: Service<Request<B>, Response = Response<R>, Future: Send> + Clone + Send + 'static,
    B: Body<Data: Send, Error: Into<BoxError>> + From<Bytes> + Send + 'static,
{
    type Response = Response<Either<R, Full<Bytes>>>;
    type Error = S::Error;
    type Future = BoxFuture<Result<Self::Response, S::Error>>;

    fn poll_ready(&mut self, cx: &mut Context<'_>) -> Poll<Result<(), S::Error>> {
        self.inner.poll_ready(cx)
    }

    fn call(&mut self, mut request: Request<B>) -> Self::Future {
        let mut ready = self.take_ready();
        Box::pin(async move {
            if is_generate_call(request.method(), request.uri().path()) {
                request = match rewrite(&ready.injector, request).await {
                    Ok(request) => request,
                    Err(refusal) => {
                        return Ok(refusal.into_response().map(Full::from).map(Either::Right));
                    }
                };
            }
            let injection = request.extensions().get::<Injection>().cloned();
            let mut response = ready.inner.call(request).await?;
            if let Some(injection) = injection {
                response.extensions_mut().insert(injection);
            }
            Ok(response.map(Either::Left))
        })
    }
}
