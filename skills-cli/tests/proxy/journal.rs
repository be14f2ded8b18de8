//! Conversations with signed reasoning outlast edits, restarts and moves between proxies.

use std::fs;
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use fastrand::Rng;
use serde_json::json;
use tempfile::TempDir;

use crate::harness::{PATIENCE, Proxy, serve};
use crate::signing::{Chat, Model};
use crate::{post, send};

/// Thirty skills of this size are more than a conversation's budget.
const PADDING: usize = 5000;
const TOPICS: usize = 30;

fn topic(number: usize) -> String {
    format!("calibrate the gizmo{number} flange")
}

/// A library, a home for the default journal, and a strict model.
struct World {
    folder: TempDir,
    model: Model,
    upstream: String,
}

impl World {
    async fn new() -> Self {
        let model = Model::default();
        let world = Self {
            folder: TempDir::new().unwrap(),
            upstream: serve(model.app()).await,
            model,
        };
        (0..TOPICS).for_each(|number| world.write(number, 0));
        world
    }

    fn skill(&self, number: usize) -> PathBuf {
        self.folder.path().join(format!("skills/gizmo{number}"))
    }

    fn write(&self, number: usize, version: usize) {
        let (topic, padding) = (topic(number), ".".repeat(PADDING));
        let front =
            format!("name: gizmo{number}\ndescription: Gizmo{number}.\ntriggers: [{topic}]");
        fs::create_dir_all(self.skill(number)).unwrap();
        let text = format!("---\n{front}\n---\nVERSION-{version} {padding}\n");
        fs::write(self.skill(number).join("SKILL.md"), text).unwrap();
    }

    fn journal(&self) -> PathBuf {
        let name = self.upstream.replace(':', "-");
        let database = format!("state/skills/journals/{name}/entries-1");
        self.folder.path().join(database)
    }

    fn command(&self, journal: &str) -> Command {
        let skills = self.folder.path().join("skills");
        let mut command = Proxy::command(skills.to_str().unwrap(), &self.upstream);
        command.env("XDG_STATE_HOME", self.folder.path().join("state"));
        command.env("SKILLS_JOURNAL", journal);
        command
    }

    /// With `""`, a proxy that has the default journal.
    fn start(&self, journal: &str) -> Proxy {
        Proxy::start(&mut self.command(journal))
    }

    fn last_request(&self) -> String {
        self.model.last_request().to_string()
    }
}

async fn exchange(proxy: &Proxy, chat: &mut Chat, request: impl FnOnce(&mut Chat) -> String) {
    let head = post(proxy, "/v1/messages").header("content-type", "application/json");
    let response = send(head, request(chat)).await;
    assert_eq!(response.status(), 200, "{}", response.body());
    chat.hear(response.body().as_bytes());
}

async fn say(proxy: &Proxy, chat: &mut Chat, text: &str) {
    exchange(proxy, chat, |chat| chat.say(text)).await;
}

/// Three conversations go on among edits, deletions and kills. Each opens with its own words.
async fn never_refused(seed: u64, journal: &str, replicas: usize) {
    let (world, mut rng) = (World::new().await, Rng::with_seed(seed));
    let mut proxies = Vec::from_iter((0..replicas).map(|_| Some(world.start(journal))));
    let mut chats = [Chat::default(), Chat::default(), Chat::default()];
    chats[0].extra = json!({ "tools": [{ "name": "read_skill_file" }] });
    let mut has_replaced = false;
    for step in 1..=120 {
        let (number, replica, which) = (rng.usize(..6), rng.usize(..replicas), rng.usize(..3));
        let (proxy, chat) = (proxies[replica].as_ref().unwrap(), &mut chats[which]);
        match rng.u8(..20) {
            0..4 => world.write(number, step),
            4 => drop(fs::remove_dir_all(world.skill(number))),
            5 => {
                proxies[replica] = None;
                proxies[replica] = Some(world.start(journal));
            }
            6..9 if !chat.is_empty() => exchange(proxy, chat, Chat::tool_round).await,
            9 => say(proxy, chat, &format!("$gizmo{number} for {seed} {which}")).await,
            _ => {
                say(
                    proxy,
                    chat,
                    &format!("{} for {seed} {which}", topic(number)),
                )
                .await
            }
        }
        has_replaced |=
            chats.iter().any(|it| !it.is_empty()) && world.last_request().contains("replaces");
    }
    assert_eq!(world.model.refusals(), 0, "seed {seed}");
    assert!(has_replaced, "seed {seed} never met an edited skill");
}

#[tokio::test]
async fn the_default_journal_keeps_every_conversation_through_random_changes() {
    for seed in 0..2 {
        never_refused(seed, "", 1).await;
    }
}

#[tokio::test]
async fn conversations_that_start_together_all_survive_a_kill() {
    let world = World::new().await;
    let proxy = world.start("");
    let start = async |number| {
        let mut chat = Chat::default();
        say(&proxy, &mut chat, &topic(number)).await;
        chat
    };
    let chats = futures_util::future::join_all((0..TOPICS).map(start)).await;
    drop(proxy);
    (0..TOPICS).for_each(|number| world.write(number, 1));
    let proxy = world.start("");
    for mut chat in chats {
        say(&proxy, &mut chat, "thanks").await;
        assert!(world.last_request().contains("VERSION-0"));
    }
    assert_eq!(world.model.refusals(), 0);
}

#[tokio::test]
async fn thirty_topics_go_on_with_pointers() {
    let world = World::new().await;
    let (proxy, mut chat) = (world.start(""), Chat::default());
    chat.extra = json!({ "tools": [{ "name": "read_skill_file" }] });
    for number in 0..TOPICS {
        say(&proxy, &mut chat, &topic(number)).await;
    }
    let sent = world.last_request();
    assert_eq!(world.model.refusals(), 0);
    assert!(sent.contains("--- Skill: gizmo0 ---") && sent.contains(". gizmo29 (confidence"));
    assert!((90_000..96_000).contains(&(sent.matches("VERSION-").count() * PADDING)));
}

#[tokio::test]
async fn a_damaged_journal_is_set_aside() {
    let world = World::new().await;
    say(&world.start(""), &mut Chat::default(), &topic(0)).await;
    for (round, file) in ["version", "keyspaces/0/current"].into_iter().enumerate() {
        fs::write(world.journal().join(file), "not a database").unwrap();
        let proxy = world.start("");
        assert!(
            proxy.greeting.contains("entries-1.damaged"),
            "{file}: {}",
            proxy.greeting
        );
        assert!(world.journal().with_added_extension("damaged").exists());
        let mut chat = Chat::default();
        say(&proxy, &mut chat, &topic(1)).await;
        drop(proxy);
        world.write(1, round + 1);
        say(&world.start(""), &mut chat, "thanks").await;
        assert_eq!(world.model.refusals(), 0);
    }
}

#[tokio::test]
async fn a_write_that_was_cut_short_loses_no_earlier_one() {
    let (world, mut chat) = (World::new().await, Chat::default());
    let proxy = world.start("");
    say(&proxy, &mut chat, &topic(0)).await;
    say(&proxy, &mut Chat::default(), &topic(1)).await;
    drop(proxy);
    let log = world.journal().join("0.jnl");
    let bytes = fs::read(&log).unwrap();
    let last_skill = bytes.windows(7).rposition(|it| it == b"VERSION").unwrap();
    fs::write(&log, &bytes[..last_skill]).unwrap();

    world.write(0, 1);
    let proxy = world.start("");
    assert!(!proxy.greeting.contains("journal"), "{}", proxy.greeting);
    say(&proxy, &mut chat, "thanks").await;
    assert_eq!(world.model.refusals(), 0);
}

#[tokio::test]
async fn a_locked_journal_is_left_to_its_owner_and_then_taken_over() {
    let (world, mut chat) = (World::new().await, Chat::default());
    let (owner, second) = (world.start(""), world.start(""));
    assert!(
        second.greeting.contains("another process has locked it"),
        "{}",
        second.greeting
    );
    say(&second, &mut chat, &topic(0)).await;
    assert!(world.last_request().contains("VERSION-0"));

    drop(owner);
    second.log_until("the journal is open again");
    say(&second, &mut chat, "go on").await;
    drop(second);
    world.write(0, 1);
    say(&world.start(""), &mut chat, "thanks").await;
    assert_eq!(world.model.refusals(), 0);
}

#[tokio::test]
async fn proxies_for_two_upstreams_each_have_a_journal() {
    let (world, other) = (World::new().await, World::new().await);
    let _first = world.start("");
    let state = world.folder.path().join("state");
    let second = Proxy::start(other.command("").env("XDG_STATE_HOME", state));
    assert!(!second.greeting.contains("journal"), "{}", second.greeting);
}

#[cfg(unix)]
#[tokio::test]
async fn a_journal_that_cannot_grow_loses_no_request() {
    let world = World::new().await;
    drop(world.start(""));
    for number in 0..TOPICS {
        let path = world.skill(number).join("SKILL.md");
        fs::write(
            &path,
            fs::read_to_string(&path).unwrap() + &"-".repeat(200_000),
        )
        .unwrap();
    }
    let proxy = crate::start_after("trap '' XFSZ; ulimit -f 2000", &world.command(""));
    for number in 0..12 {
        let mut chat = Chat::default();
        say(&proxy, &mut chat, &format!("$gizmo{number}")).await;
        say(&proxy, &mut chat, "thanks").await;
    }
    proxy.log_until("cannot write the journal");
    assert_eq!(world.model.refusals(), 0);
}

struct Redis {
    process: Child,
}

impl Redis {
    fn start(port: u16, folder: &Path) -> Self {
        let mut command = Command::new("redis-server");
        command.args([
            "--bind",
            "127.0.0.1",
            "--save",
            "",
            "--port",
            &port.to_string(),
        ]);
        let process = command
            .current_dir(folder)
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        let (redis, started) = (Self { process }, Instant::now());
        while TcpStream::connect(("127.0.0.1", port)).is_err() {
            assert!(started.elapsed() < PATIENCE, "redis-server did not start");
            std::thread::sleep(Duration::from_millis(20));
        }
        redis
    }
}

impl Drop for Redis {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn free_port() -> u16 {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    listener.local_addr().unwrap().port()
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn two_proxies_that_share_a_redis_keep_every_conversation() {
    let (port, folder) = (free_port(), TempDir::new().unwrap());
    let _redis = Redis::start(port, folder.path());
    for seed in 2..5 {
        never_refused(seed, &format!("redis://127.0.0.1:{port}"), 2).await;
    }
    let mut info = Command::new("redis-cli");
    let info = info
        .args(["-p", &port.to_string(), "info", "keyspace"])
        .output()
        .unwrap();
    let info = String::from_utf8(info.stdout).unwrap();
    let count = |name| info.split_once(name).unwrap().1.split(',').next();
    assert_eq!(count("keys="), count("expires="), "every key must expire");
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn a_redis_that_is_down_costs_a_warning_until_it_is_back() {
    let (world, port) = (World::new().await, free_port());
    let url = format!("redis://127.0.0.1:{port}");
    let (proxy, mut chat) = (world.start(&url), Chat::default());
    say(&proxy, &mut chat, &topic(0)).await;
    proxy.log_until("cannot write the journal");
    for _ in 0..2 {
        let _redis = Redis::start(port, world.folder.path());
        let mut chat = Chat::default();
        say(&proxy, &mut chat, "hello").await;
        say(&proxy, &mut chat, &topic(1)).await;
        fs::remove_dir_all(world.skill(1)).unwrap();
        say(&world.start(&url), &mut chat, "thanks").await;
        world.write(1, 0);
    }
    say(&proxy, &mut chat, "thanks").await;
    assert_eq!(world.model.refusals(), 0);
}
