//! What the proxy turns away, and what it says.

use axum::http::StatusCode;
use tokio::net::TcpSocket;

use crate::harness::{Proxy, QUESTION, SKILLS};
use crate::{chat, echo, post, proxy_for, send};

#[tokio::test]
async fn a_web_page_is_refused() {
    let mut command = Proxy::command(SKILLS, &echo().await);
    let proxy = Proxy::start(command.args(["--allow-host", "ui.example"]));
    for (name, value, status) in [
        ("host", "page.example:8787", 403),
        ("host", "localhost.page.example", 403),
        ("host", "127.0.0.1.page.example", 403),
        ("host", "0.0.0.0:8787", 403),
        ("origin", "https://page.example", 403),
        ("origin", "null", 403),
        ("host", "LOCALHOST:8787", 200),
        ("host", "[::1]:8787", 200),
        ("host", "ui.example", 200),
        ("origin", "http://localhost:3000", 200),
        ("origin", "https://ui.example", 200),
        ("origin", "app://editor", 200),
    ] {
        let response = send(post(&proxy, "/v1/models").header(name, value), "").await;
        assert_eq!(response.status(), status, "{name}: {value}");
    }
}

#[tokio::test]
async fn a_web_page_is_refused_on_every_interface() {
    let mut proxy = Proxy::start(&mut Proxy::command_on("0.0.0.0:0", SKILLS, &echo().await));
    proxy.address = proxy.address.replace("0.0.0.0", "127.0.0.1");
    for (name, value, status) in [
        ("host", "page.example:8787", 403),
        ("origin", "https://page.example", 403),
        ("origin", "http://192.0.2.1", 403),
        ("host", "192.0.2.1:8787", 200),
        ("host", "localhost:8787", 200),
    ] {
        let response = send(post(&proxy, "/v1/models").header(name, value), "").await;
        assert_eq!(response.status(), status, "{name}: {value}");
    }
}

#[tokio::test]
async fn an_upstream_that_is_down_gives_502_with_the_cause() {
    // The port is ours, and nothing listens on it.
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let upstream = socket.local_addr().unwrap().to_string();
    let proxy = proxy_for(&upstream);

    let response = send(post(&proxy, "/v1/messages?key=secret"), chat(QUESTION)).await;
    assert_eq!(response.status(), StatusCode::BAD_GATEWAY);
    for said in [response.into_body(), proxy.log_until("no answer")] {
        assert!(
            said.contains(&upstream) && said.contains("refused"),
            "{said}"
        );
        assert!(!said.contains("secret"), "{said}");
    }
}

#[tokio::test]
async fn a_body_over_the_limit_gets_413() {
    let proxy = proxy_for(&echo().await);
    let response = send(post(&proxy, "/v1/messages"), vec![b' '; (64 << 20) + 1]).await;
    assert_eq!(response.status(), StatusCode::PAYLOAD_TOO_LARGE);
}

#[test]
fn a_bad_upstream_is_wrong_usage() {
    for (upstream, cause) in [
        ("https://user:secret@model.invalid", "no password or query"),
        ("https://model.invalid/?key=secret", "no password or query"),
        ("model.invalid/v1", "http:// or https://"),
        ("ftp://model.invalid", "http:// or https://"),
        ("http://model.invalid:99999", "port"),
    ] {
        let output = Proxy::command(SKILLS, upstream).output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(2), "{said}");
        assert!(said.contains(cause) && !said.contains("secret"), "{said}");
    }
}
