//! What the proxy's benchmarks share: nginx, the requests, and a plain client.

use std::fs;
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command};
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::json;
use tempfile::TempDir;

use crate::harness::{PATIENCE, QUESTION, SKILLS};

pub(crate) const ANSWER: &str = r#"{"choices":[]}"#;

/// A library, and a message to send to it.
pub(crate) const CASES: [(&str, &str, &str); 3] = [
    ("no match", MARKETING, "my cat is sick"),
    ("a short skill", SKILLS, QUESTION),
    ("full-size skills", MARKETING, "Audit the SEO of my site"),
];
pub(crate) const MARKETING: &str = "../../shared/routing/marketing/skills";

pub(crate) struct Nginx {
    pub(crate) address: String,
    process: Child,
    _folder: TempDir,
}

impl Nginx {
    /// Set up for speed: all cores, connections kept, no access log, nothing on disk.
    pub(crate) fn start(upstream: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let free = TcpListener::bind("127.0.0.1:0").unwrap().local_addr();
        let address = free.unwrap().to_string();
        let temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
        let temporary = temporary
            .map(|kind| format!("{kind}_temp_path .;"))
            .concat();
        let config = format!(
            "daemon off; worker_processes auto; pid nginx.pid; events {{}}
            http {{
                access_log off; keepalive_requests 1000000; {temporary}
                client_max_body_size 32m; client_body_buffer_size 32m;
                upstream model {{ server {upstream}; keepalive 128; keepalive_requests 1000000; }}
                server {{ listen {address}; location / {{
                    proxy_pass http://model; proxy_http_version 1.1; proxy_set_header Connection '';
                }} }}
            }}"
        );
        fs::write(folder.path().join("nginx.conf"), config).unwrap();
        let mut nginx = Command::new("nginx");
        nginx
            .args(["-e", "stderr", "-c", "nginx.conf", "-p"])
            .arg(folder.path());
        let process = nginx.spawn().expect("nginx is on the path");
        Self {
            address,
            process,
            _folder: folder,
        }
    }
}

impl Drop for Nginx {
    fn drop(&mut self) {
        // At SIGKILL its workers would live on.
        let _ = Command::new("sh")
            .args(["-c", &format!("kill {}", self.process.id())])
            .status();
        let _ = self.process.wait();
    }
}

pub(crate) fn connect(address: &str) -> TcpStream {
    let start = Instant::now();
    loop {
        match TcpStream::connect(address) {
            Ok(connection) => return connection.set_nodelay(true).map(|()| connection).unwrap(),
            Err(error) => assert!(start.elapsed() < PATIENCE, "{error}"),
        }
        sleep(Duration::from_millis(10));
    }
}

/// The number makes the user's text new, so that each request is routed.
pub(crate) fn request(text: &str, number: usize) -> String {
    let system = json!({ "role": "system", "content": "Be brief and kind.\n".repeat(195) });
    let user = json!({ "role": "user", "content": format!("{text} {number}") });
    post(&json!({ "model": "m", "messages": [system, user] }).to_string())
}

pub(crate) fn post(body: &str) -> String {
    let length = body.len();
    format!(
        "POST /v1/chat/completions HTTP/1.1\r\nhost: localhost\r\ncontent-length: {length}\r\n\r\n{body}"
    )
}

pub(crate) fn time(connection: &mut TcpStream, request: &str) -> Duration {
    let (mut response, mut length) = ([0; 1024], 0);
    let start = Instant::now();
    connection.write_all(request.as_bytes()).unwrap();
    while !response[..length].ends_with(ANSWER.as_bytes()) {
        let read = connection.read(&mut response[length..]).unwrap();
        length += read;
        assert!(read > 0 && response.starts_with(b"HTTP/1.1 200"));
    }
    start.elapsed()
}
