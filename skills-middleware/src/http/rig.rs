//! The layer as a hook on rig's HTTP client.

use bytes::Bytes;
use http::{HeaderMap, Method, Uri};
use rig_core::http_client::{Error, HttpMiddleware, Result};
use rig_core::wasm_compat::WasmBoxedFuture;

use crate::HttpSkillsLayer;

impl HttpMiddleware for HttpSkillsLayer {
    fn before_request_body<'a>(
        &'a self,
        method: &'a Method,
        uri: &'a Uri,
        headers: &'a HeaderMap,
        body: Bytes,
    ) -> WasmBoxedFuture<'a, Result<Bytes>> {
        Box::pin(async move {
            self.inject_body(method, uri, headers, body)
                .map_err(Error::instance)
        })
    }
}
