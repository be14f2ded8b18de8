//! What the proxy adds to a 4 KB request, beside nginx: `cargo bench -p skills-cli --bench latency`.
//!
//! Needs `nginx` on the path, and `../shared`. One client on kept connections calls each way in turn.

#[path = "../tests/proxy/harness.rs"]
mod harness;

use std::fs;
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command};
use std::thread::sleep;
use std::time::{Duration, Instant};

use axum::Router;
use axum::body::Bytes;
use serde_json::json;

use harness::{PATIENCE, Proxy, QUESTION, SKILLS, serve};

const ANSWER: &str = r#"{"choices":[]}"#;
const ROUNDS: usize = 40;
const REQUESTS_IN_A_ROUND: usize = 250;

/// A library, and a message to send to it.
const CASES: [(&str, &str, &str); 3] = [
    ("no match", MARKETING, "my cat is sick"),
    ("a short skill", SKILLS, QUESTION),
    ("full-size skills", MARKETING, "Audit the SEO of my site"),
];
const MARKETING: &str = "../../shared/routing/marketing/skills";

struct Nginx {
    address: String,
    process: Child,
}

impl Nginx {
    /// Set up for speed: connections kept, no access log, nothing on disk.
    fn start(folder: &Path, upstream: &str) -> Self {
        let free = TcpListener::bind("127.0.0.1:0").unwrap().local_addr();
        let address = free.unwrap().to_string();
        let temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
        let temporary = temporary
            .map(|kind| format!("{kind}_temp_path .;"))
            .concat();
        let config = format!(
            "daemon off; master_process off; pid nginx.pid; events {{}}
            http {{
                access_log off; keepalive_requests 1000000; {temporary}
                upstream model {{ server {upstream}; keepalive 8; keepalive_requests 1000000; }}
                server {{ listen {address}; location / {{
                    proxy_pass http://model; proxy_http_version 1.1; proxy_set_header Connection '';
                }} }}
            }}"
        );
        fs::write(folder.join("nginx.conf"), config).unwrap();
        let mut nginx = Command::new("nginx");
        nginx
            .args(["-e", "stderr", "-c", "nginx.conf", "-p"])
            .arg(folder);
        let process = nginx.spawn().expect("nginx is on the path");
        Self { address, process }
    }
}

impl Drop for Nginx {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn connect(address: &str) -> TcpStream {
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
fn request(text: &str, number: usize) -> String {
    let system = json!({ "role": "system", "content": "Be brief and kind.\n".repeat(195) });
    let user = json!({ "role": "user", "content": format!("{text} {number}") });
    let body = json!({ "model": "m", "messages": [system, user] }).to_string();
    let length = body.len();
    format!(
        "POST /v1/chat/completions HTTP/1.1\r\nhost: localhost\r\ncontent-length: {length}\r\n\r\n{body}"
    )
}

fn time(connection: &mut TcpStream, request: &str) -> Duration {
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

/// The median at each address, in microseconds.
fn medians(addresses: [&str; 3], text: &str) -> [f64; 3] {
    let mut ways = addresses.map(|address| (connect(address), Vec::new()));
    for _ in 0..ROUNDS {
        for (connection, times) in &mut ways {
            for _ in 0..REQUESTS_IN_A_ROUND {
                times.push(time(connection, &request(text, times.len())));
            }
        }
    }
    ways.map(|(_, mut times)| {
        times.sort_unstable();
        times[times.len() / 2].as_secs_f64() * 1e6
    })
}

fn main() {
    let mut runtime = tokio::runtime::Builder::new_multi_thread();
    let runtime = runtime.worker_threads(1).enable_all().build().unwrap();
    let mock = runtime.block_on(serve(Router::new().fallback(async |_: Bytes| ANSWER)));
    let folder = tempfile::tempdir().unwrap();
    let nginx = Nginx::start(folder.path(), &mock);

    println!(
        "| Injected | Direct µs | nginx adds | The proxy adds | Ratio |\n|---|---|---|---|---|"
    );
    for (name, skills, text) in CASES {
        let proxy = Proxy::start(&mut Proxy::command(skills, &mock));
        let [direct, theirs, ours] = medians([&mock, &nginx.address, &proxy.address], text);
        let (theirs, ours) = (theirs - direct, ours - direct);
        println!(
            "| {name} | {direct:.1} | {theirs:.1} | {ours:.1} | {:.2} |",
            ours / theirs
        );
    }
}
