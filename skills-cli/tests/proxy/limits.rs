//! Slow clients, large bodies, and shortages of memory, descriptors and readers of the log.

use std::io::{self, BufRead, BufReader};
use std::process::Stdio;
use std::time::Duration;

use axum::Router;
use axum::body::Body;
use futures_util::{StreamExt, stream};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::{sleep, timeout};

use crate::harness::{PATIENCE, Proxy, QUESTION, SKILLS, serve};
use crate::{FACT, chat, echo, post, proxy_for, send};

fn impatient(upstream: &str) -> Proxy {
    let limits = ["--client-timeout", "1", "--body-memory", "256"];
    Proxy::start(Proxy::command(SKILLS, upstream).args(limits))
}

async fn connect(proxy: &Proxy, start: &str) -> TcpStream {
    let mut client = TcpStream::connect(&proxy.address).await.unwrap();
    client.write_all(start.as_bytes()).await.unwrap();
    client
}

fn head(path: &str, length: usize) -> String {
    format!("POST {path} HTTP/1.1\r\nhost: localhost\r\ncontent-length: {length}\r\n")
}

/// A request that selects a skill, with this many bytes beside it.
fn padded(bytes: usize) -> String {
    chat(QUESTION) + &" ".repeat(bytes)
}

#[tokio::test]
async fn a_client_that_stalls_is_dropped() {
    let proxy = impatient(&echo().await);
    let mut clients = Vec::new();
    for (start, answer) in [
        (String::new(), ""),
        (head("/v1/messages", 9), ""),
        (head("/v1/messages", 9) + "\r\n{", "HTTP/1.1 408"),
        (head("/v1/files", 9) + "\r\n{", "HTTP/1.1 408"),
        ("not HTTP\r\n\r\n".to_owned(), "HTTP/1.1 400"),
    ] {
        clients.push((connect(&proxy, &start).await, answer));
    }
    for (mut client, answer) in clients {
        let mut said = String::new();
        let closed = timeout(Duration::from_secs(20), client.read_to_string(&mut said));
        closed.await.unwrap().unwrap();
        assert!(said.starts_with(answer), "{said}");
    }
}

#[tokio::test]
async fn a_slow_answer_is_not_cut() {
    let pause = || sleep(Duration::from_millis(1300));
    let slow = move |_: String| async move {
        pause().await;
        Body::from_stream(stream::once(pause()).map(|()| io::Result::Ok("late")))
    };
    let proxy = impatient(&serve(Router::new().fallback(slow)).await);
    assert_eq!(
        send(post(&proxy, "/api/chat"), chat(QUESTION)).await.body(),
        "late"
    );
}

#[tokio::test]
async fn a_body_of_any_size_gets_skills_with_or_without_a_length() {
    let proxy = proxy_for(&echo().await);
    for size in [0, 100 << 10, 3 << 20] {
        let pieces = [chat(QUESTION), " ".repeat(size)].map(io::Result::Ok);
        for body in [
            Body::from(padded(size)),
            Body::from_stream(stream::iter(pieces)),
        ] {
            let sent = send(post(&proxy, "/api/chat"), body).await.into_body();
            assert!(sent.contains(FACT) && sent.ends_with(&" ".repeat(size)));
        }
    }
    let pieces = (0..65).map(|_| io::Result::Ok(vec![b' '; 1 << 20]));
    let response = send(
        post(&proxy, "/api/chat"),
        Body::from_stream(stream::iter(pieces)),
    );
    assert_eq!(response.await.status(), 413);
}

#[tokio::test]
async fn large_and_small_bodies_can_follow_each_other_on_one_connection() {
    let has_skill = async |body: String| format!("has skill: {}", body.contains(FACT));
    let proxy = impatient(&serve(Router::new().fallback(has_skill)).await);
    let sizes = [0, 1 << 20, 0, 100 << 10, 100 << 10, 0];
    let requests = sizes
        .map(padded)
        .map(|body| head("/api/chat", body.len()) + "\r\n" + &body);
    let mut client = connect(&proxy, &requests.concat()).await;
    // It ends when the idle connection is dropped.
    let mut said = String::new();
    timeout(PATIENCE, client.read_to_string(&mut said))
        .await
        .unwrap()
        .unwrap();
    assert_eq!(
        said.matches("has skill: true").count(),
        sizes.len(),
        "{said}"
    );
}

#[tokio::test]
async fn when_memory_is_full_large_bodies_get_503_and_small_ones_pass() {
    let proxy = impatient(&echo().await);
    let start = head("/api/chat", 64 << 20) + "expect: 100-continue\r\n\r\n";
    let mut holder = connect(&proxy, &start).await;
    // The proxy asks for the body once it has reserved the memory.
    holder.read_u8().await.unwrap();
    let holder = tokio::spawn(async move {
        while holder.write_all(b" ").await.is_ok() {
            sleep(Duration::from_millis(100)).await;
        }
    });
    let ask = async |size| send(post(&proxy, "/api/chat"), padded(size)).await;

    let (large, small) = tokio::join!(ask(3 << 20), ask(1 << 20));
    assert_eq!(large.status(), 503);
    assert_eq!(large.headers()["retry-after"], "1");
    assert!(small.body().contains(FACT));

    holder.abort();
    assert!(ask(3 << 20).await.body().contains(FACT));
}

#[cfg(unix)]
#[tokio::test]
async fn clients_beyond_the_limit_on_descriptors_wait_their_turn() {
    let plain = Proxy::command(SKILLS, &echo().await);
    let limit = 64 + 8 * std::thread::available_parallelism().unwrap().get();
    let proxy = crate::start_after(&format!("ulimit -n {limit}"), &plain);

    let requests = (0..200).map(|_| send(post(&proxy, "/api/chat"), chat(QUESTION)));
    let responses = timeout(PATIENCE, futures_util::future::join_all(requests)).await;
    for response in responses.unwrap() {
        assert!(response.body().contains(FACT), "{response:?}");
    }
}

#[tokio::test]
async fn a_log_that_nobody_reads_loses_lines_and_says_so() {
    let mut command = Proxy::command(SKILLS, &echo().await);
    let mut process = command.stderr(Stdio::piped()).spawn().unwrap();
    let mut log = BufReader::new(process.stderr.take().unwrap())
        .lines()
        .map_while(Result::ok);
    let proxy = Proxy::unread(
        process,
        log.find(|line| line.contains("listening on")).unwrap(),
    );

    // Each refusal quotes the origin, so these fill the pipe and the queue.
    let origin = format!("https://{}.example", "a".repeat(30_000));
    for _ in 0..100 {
        let refused = send(post(&proxy, "/api/chat").header("origin", &origin), "");
        assert_eq!(timeout(PATIENCE, refused).await.unwrap().status(), 403);
    }
    assert!(log.any(|line| line.contains("lines were dropped")));
}
