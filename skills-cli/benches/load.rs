//! The proxy under load, with its default journal: `cargo bench -p skills-cli --bench load`.
//!
//! Needs `nginx` on the path, and `../shared`. The clients and the upstream share the machine's
//! cores with whichever proxy is measured. `-- throughput` or `-- heavy` runs one half.

#[path = "../tests/proxy/harness.rs"]
mod harness;
mod support;

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};
use std::{env, thread};

use axum::Router;
use axum::body::Body;
use futures_util::StreamExt;
use serde_json::json;
use tempfile::TempDir;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::task::JoinSet;

use harness::{Proxy, serve};
use support::{ANSWER, CASES, MARKETING, Nginx, connect, post, request, time};

const CONNECTIONS: usize = 64;
const ROUNDS: usize = 5;
const ROUND: Duration = Duration::from_secs(1);
const SMALL_REQUESTS: usize = 400;
const SMALL_EVERY: Duration = Duration::from_millis(2);
const HEAVY_CLIENTS: usize = 4;
const NUMBER: &str = "########";

/// Numbers the requests, so that each is a new conversation.
static SENT: AtomicUsize = AtomicUsize::new(0);

fn next_request(text: &str) -> String {
    request(text, SENT.fetch_add(1, Ordering::Relaxed))
}

/// A proxy whose journal is on disk, in the folder.
fn start(skills: &str, upstream: &str) -> (Proxy, TempDir) {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let mut command = Proxy::command(skills, upstream);
    command.arg("--journal").arg(folder.path().join("journal"));
    (Proxy::start(&mut command), folder)
}

async fn count_answers(address: String, text: &str, end: Instant) -> usize {
    let mut connection = TcpStream::connect(address).await.unwrap();
    connection.set_nodelay(true).unwrap();
    let (mut count, mut response) = (0, Vec::with_capacity(1024));
    while Instant::now() < end {
        connection
            .write_all(next_request(text).as_bytes())
            .await
            .unwrap();
        response.clear();
        while !response.ends_with(ANSWER.as_bytes()) {
            let read = connection.read_buf(&mut response).await.unwrap();
            assert!(read > 0 && response.starts_with(b"HTTP/1.1 200"));
        }
        count += 1;
    }
    count
}

#[tokio::main(flavor = "current_thread")]
async fn requests_a_second(address: &str, text: &'static str) -> f64 {
    let start = Instant::now();
    let clients = (0..CONNECTIONS).map(|_| count_answers(address.into(), text, start + ROUND));
    let answers: usize = JoinSet::from_iter(clients).join_all().await.iter().sum();
    answers as f64 / start.elapsed().as_secs_f64()
}

fn throughput(upstream: &str) {
    let nginx = Nginx::start(upstream);
    connect(&nginx.address);
    println!(
        "| Injected | nginx, a second | The proxy | Ratio | With `--journal memory` | Ratio |"
    );
    for (name, skills, text) in CASES {
        let (on_disk, _folder) = start(skills, upstream);
        let in_memory = Proxy::start(&mut Proxy::command(skills, upstream));
        let addresses = [&nginx.address, &on_disk.address, &in_memory.address];
        let rounds = [(); ROUNDS].map(|()| addresses.map(|it| requests_a_second(it, text)));
        let [theirs, ours, memory] = [0, 1, 2].map(|way| {
            let mut rates = rounds.map(|round| round[way]);
            rates.sort_by(f64::total_cmp);
            rates[ROUNDS / 2]
        });
        let (ratio, memory_ratio) = (ours / theirs, memory / theirs);
        println!(
            "| {name} | {theirs:.0} | {ours:.0} | {ratio:.2} | {memory:.0} | {memory_ratio:.2} |"
        );
    }
}

/// Sends `template` until `is_done`, with a new number in each turn so that each is routed. The
/// numbers are written in place: building 20 MB anew would keep a core from what is measured.
fn send_heavy_requests(address: &str, template: &str, is_done: &AtomicBool) -> usize {
    let places = Vec::from_iter(template.match_indices(NUMBER).map(|(at, _)| at));
    let (mut request, mut count) = (template.to_owned(), 0);
    while !is_done.load(Ordering::Relaxed) {
        let number = format!("{:08}", SENT.fetch_add(1, Ordering::Relaxed));
        for &at in &places {
            request.replace_range(at..at + NUMBER.len(), &number);
        }
        time(&mut connect(address), &request);
        count += 1;
    }
    count
}

fn time_small_requests(address: &str, times: &mut Vec<Duration>) {
    let mut connection = connect(address);
    for _ in 0..SMALL_REQUESTS {
        times.push(time(&mut connection, &next_request(CASES[2].2)));
        thread::sleep(SMALL_EVERY);
    }
}

/// Real clients are on other machines. Here a thread that writes 20 MB holds a core for
/// milliseconds, which delays even requests that skip the proxy.
fn keep_off_first_core() {
    #[cfg(target_os = "linux")]
    {
        let mut cores = rustix::thread::sched_getaffinity(None).unwrap();
        cores.unset(0);
        rustix::thread::sched_setaffinity(None, &cores).unwrap();
    }
}

/// `prepare` runs on each heavy client's thread.
fn beside_heavy_requests(proxy: &str, upstream: &str, name: &str, prepare: fn()) {
    let words =
        "Our signup page loses visitors, so plan emails and ads for the launch. ".repeat(94);
    // 20 MB in 3,000 turns.
    let turns = (0..3000).flat_map(|turn| {
        let user = json!({ "role": "user", "content": format!("{NUMBER} {turn} {words}") });
        [json!({ "role": "assistant", "content": "ok" }), user]
    });
    let template = post(&json!({ "messages": Vec::from_iter(turns) }).to_string());

    let (mut alone, mut beside, answered) = (Vec::new(), Vec::new(), AtomicUsize::new(0));
    // Requests that skip the proxy show what the other clients and the upstream cost by themselves.
    let mut direct = Vec::new();
    for _ in 0..ROUNDS {
        time_small_requests(proxy, &mut alone);
        let is_done = AtomicBool::new(false);
        thread::scope(|scope| {
            for _ in 0..HEAVY_CLIENTS {
                scope.spawn(|| {
                    prepare();
                    let count = send_heavy_requests(proxy, &template, &is_done);
                    answered.fetch_add(count, Ordering::Relaxed);
                });
            }
            let small = scope
                .spawn(|| {
                    time_small_requests(proxy, &mut beside);
                    time_small_requests(upstream, &mut direct);
                })
                .join();
            is_done.store(true, Ordering::Relaxed);
            small.unwrap();
        });
    }
    let [alone, beside, direct] = [alone, beside, direct].map(|mut times| {
        times.sort_unstable();
        [50, 99].map(|percent| times[times.len() * percent / 100])
    });
    let ratio = beside[1].as_secs_f64() / alone[1].as_secs_f64();
    println!("| {name} | {answered:?} | {alone:.2?} | {beside:.2?} | {ratio:.1} | {direct:.2?} |");
}

fn main() {
    let mut runtime = tokio::runtime::Builder::new_multi_thread();
    let runtime = runtime.worker_threads(1).enable_all().build().unwrap();
    let model = async |body: Body| {
        body.into_data_stream().count().await;
        ANSWER
    };
    let upstream = runtime.block_on(serve(Router::new().fallback(model)));
    let half = env::args().skip(1).find(|it| !it.starts_with('-'));
    if half.as_deref() != Some("heavy") {
        throughput(&upstream);
    }
    if half.as_deref() != Some("throughput") {
        println!("\nA small request's median and 99th percentile");
        println!(
            "| Heavy clients' cores | Proxy | Sent | Alone | Beside them | Ratio | No proxy |"
        );
        let ((ours, _folder), nginx) = (start(MARKETING, &upstream), Nginx::start(&upstream));
        let places: [(_, fn()); 2] = [("any core", || ()), ("not the first", keep_off_first_core)];
        for (place, prepare) in places {
            for (name, proxy) in [("skills", &ours.address), ("nginx", &nginx.address)] {
                beside_heavy_requests(proxy, &upstream, &format!("{place} | {name}"), prepare);
            }
        }
    }
}
