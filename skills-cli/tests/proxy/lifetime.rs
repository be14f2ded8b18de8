//! Streams, clients that leave, edits to skills, and the end of the process.

use std::time::{Duration, Instant};
use std::{fs, io};

use axum::Router;
use axum::body::{Body, BodyDataStream};
use futures_util::{StreamExt, stream};
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};
use tokio::time::{sleep, timeout};

use crate::harness::{PATIENCE, Proxy, QUESTION, serve};
use crate::{chat, echo, open, post, proxy_for, send};

/// The writing end of one answer.
type Answer = UnboundedSender<&'static str>;

/// An upstream whose answers the test writes. It sends no header before the first piece.
async fn scripted() -> (Proxy, UnboundedReceiver<Answer>) {
    let (arrivals, answers) = mpsc::unbounded_channel();
    let handler = move |_: String| async move {
        let (answer, mut pieces) = mpsc::unbounded_channel();
        arrivals.send(answer).unwrap();
        let first = stream::iter(pieces.recv().await);
        let rest = stream::poll_fn(move |cx| pieces.poll_recv(cx));
        Body::from_stream(first.chain(rest).map(io::Result::Ok))
    };
    (
        proxy_for(&serve(Router::new().fallback(handler)).await),
        answers,
    )
}

/// An answer under way, whose first piece has reached the client.
async fn begin(proxy: &Proxy, answers: &mut UnboundedReceiver<Answer>) -> (Answer, BodyDataStream) {
    let response = tokio::spawn(open(post(proxy, "/api/chat"), chat(QUESTION)));
    let answer = answers.recv().await.unwrap();
    answer.send("one").unwrap();
    let response = timeout(PATIENCE, response).await.unwrap().unwrap();
    let mut pieces = response.into_body().into_data_stream();
    assert_eq!(
        timeout(PATIENCE, pieces.next())
            .await
            .unwrap()
            .unwrap()
            .unwrap(),
        "one"
    );
    (answer, pieces)
}

#[tokio::test]
async fn a_client_that_leaves_a_stream_cancels_it() {
    let (proxy, mut answers) = scripted().await;
    let (answer, pieces) = begin(&proxy, &mut answers).await;
    drop(pieces);
    timeout(PATIENCE, answer.closed()).await.unwrap();
}

#[tokio::test]
async fn a_client_that_leaves_before_the_answer_cancels_it() {
    let (proxy, mut answers) = scripted().await;
    let client = tokio::spawn(open(post(&proxy, "/api/chat"), chat(QUESTION)));
    let answer = answers.recv().await.unwrap();
    client.abort();
    timeout(PATIENCE, answer.closed()).await.unwrap();
}

#[cfg(unix)]
#[tokio::test]
async fn stopping_lets_an_answer_finish() {
    let (mut proxy, mut answers) = scripted().await;
    let (answer, mut pieces) = begin(&proxy, &mut answers).await;
    let kill = format!("kill -TERM {}", proxy.process.id());
    std::process::Command::new("sh")
        .args(["-c", &kill])
        .status()
        .unwrap();
    proxy.log_until("stopping");

    answer.send("two").unwrap();
    drop(answer);
    assert_eq!(pieces.next().await.unwrap().unwrap(), "two");
    assert!(pieces.next().await.is_none());
    assert!(proxy.process.wait().unwrap().success());
}

#[tokio::test]
async fn a_new_skill_is_used_without_a_restart() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Proxy::command(folder.path().to_str().unwrap(), &echo().await);
    let proxy = Proxy::start(&mut command);
    let ask = async || {
        send(post(&proxy, "/api/chat"), chat("$gate"))
            .await
            .into_body()
    };
    assert!(!ask().await.contains("Push hard."));

    fs::create_dir(folder.path().join("gate")).unwrap();
    let skill = "---\ndescription: Opens the gate.\n---\nPush hard.";
    fs::write(folder.path().join("gate/SKILL.md"), skill).unwrap();
    let start = Instant::now();
    while !ask().await.contains("Push hard.") {
        assert!(start.elapsed() < PATIENCE);
        sleep(Duration::from_millis(20)).await;
    }
}
