//! The layer as a hook on rig's HTTP client.

use bytes::Bytes;
use http::{HeaderMap, Method, Uri};
use rig_core::http_client::{HttpMiddleware, Result};
use rig_core::wasm_compat::WasmBoxedFuture;

use crate::HttpSkillsLayer;

impl HttpMiddleware for HttpSkillsLayer {
    fn before_request_body<'a>(
        &'a self,
        method: &'a Method,
        uri: &'a Uri,
        _: &'a HeaderMap,
        body: Bytes,
    ) -> WasmBoxedFuture<'a, Result<Bytes>> {
        Box::pin(async move { Ok(self.inject_body(method, uri, body)) })
    }
}
