//! An upstream behind TLS, with a certificate made for the test.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::Arc;
use std::{fs, thread};

use rustls::pki_types::PrivateKeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};

use crate::harness::{Proxy, SKILLS};
use crate::{post, proxy_for, send};

/// Gives the URL of a server that answers 204, and its certificate.
fn https_upstream() -> (String, String) {
    let made = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    let key = PrivateKeyDer::Pkcs8(made.signing_key.serialize_der().into());
    #[allow(deprecated, reason = "this picks ring, as the proxy does")]
    let config = ServerConfig::builder().with_no_client_auth();
    let config = config.with_single_cert(vec![made.cert.der().clone()], key);
    let config = Arc::new(config.unwrap());
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for tcp in listener.incoming() {
            let tls = ServerConnection::new(Arc::clone(&config)).unwrap();
            let mut stream = StreamOwned::new(tls, tcp.unwrap());
            let mut head = BufReader::new(&mut stream).lines().map_while(Result::ok);
            if head.any(|line| line.is_empty()) {
                stream
                    .write_all(b"HTTP/1.1 204 No Content\r\n\r\n")
                    .unwrap();
            }
        }
    });
    (url, made.cert.pem())
}

#[tokio::test]
async fn only_a_trusted_upstream_gets_the_request() {
    let (url, certificate) = https_upstream();
    let wary = proxy_for(&url);
    let refused = send(post(&wary, "/v1/models"), "").await;
    assert_eq!(refused.status(), 502);
    assert!(refused.body().contains("certificate"), "{refused:?}");

    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, certificate).unwrap();
    let trusting = Proxy::start(Proxy::command(SKILLS, &url).env("SSL_CERT_FILE", file.path()));
    assert_eq!(send(post(&trusting, "/v1/models"), "").await.status(), 204);
}
