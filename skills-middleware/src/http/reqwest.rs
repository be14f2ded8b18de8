//! The layer for `reqwest::Request`, which SDKs such as async-openai build on.

use std::task::{Context, Poll};

use reqwest::{Request, Response};
use tower_service::Service;

use super::endpoint::is_generate_call;
use super::layer::BoxFuture;
use super::rewrite::rewrite;
use crate::{Filter, HttpSkillsService, Injection, Injector};

impl<S> Service<Request> for HttpSkillsService<S>
where
    S: Service<Request, Response = Response, Future: Send> + Clone + Send + 'static,
    S::Error: From<reqwest::Error>,
{
    type Response = Response;
    type Error = S::Error;
    type Future = BoxFuture<Result<Response, S::Error>>;

    fn poll_ready(&mut self, cx: &mut Context<'_>) -> Poll<Result<(), S::Error>> {
        self.inner.poll_ready(cx)
    }

    fn call(&mut self, request: Request) -> Self::Future {
        let Self {
            mut inner,
            injector,
        } = self.take_ready();
        Box::pin(async move { send(&injector, request, None, move |r| inner.call(r)).await })
    }
}

#[cfg(feature = "reqwest-middleware")]
#[async_trait::async_trait]
impl reqwest_middleware::Middleware for crate::HttpSkillsLayer {
    async fn handle(
        &self,
        request: Request,
        extensions: &mut http::Extensions,
        next: reqwest_middleware::Next<'_>,
    ) -> reqwest_middleware::Result<Response> {
        let filter = extensions.get().cloned();
        send(&self.injector, request, filter, |r| next.run(r, extensions)).await
    }
}

async fn send<F, E>(
    injector: &Injector,
    request: Request,
    filter: Option<Filter>,
    next: impl FnOnce(Request) -> F,
) -> Result<Response, E>
where
    F: Future<Output = Result<Response, E>>,
    E: From<reqwest::Error>,
{
    if !is_generate_call(request.method(), request.url().path()) {
        return next(request).await;
    }
    let mut request = http::Request::try_from(request)?;
    if let Some(filter) = filter {
        request.extensions_mut().insert(filter);
    }
    let request = match rewrite(injector, request).await {
        Ok(request) => request,
        Err(refusal) => return Ok(refusal.into_response().into()),
    };
    let injection = request.extensions().get::<Injection>().cloned();
    let request = Request::try_from(request)?;
    let mut response = next(request).await?;
    if let Some(injection) = injection {
        response.extensions_mut().insert(injection);
    }
    Ok(response)
}
