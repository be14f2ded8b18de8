//! Tenants' own skills over a shared library.

#[path = "support/mod.rs"]
mod support;

use skills_middleware::journal::MemoryJournal;
use skills_middleware::{Filter, GenerateRequest, Injector, MemoryFiles, Skills, Tenant};
use support::skill_file;

const VACATION: &str = "How many vacation days do I get?";
const SLOW: &str = "Why is this Postgres query so slow?";
const PTO: &str = "Paid time off and vacation days.";

/// Skills given as (folder, description, instructions).
fn files(skills: &[(&str, &str, &str)]) -> MemoryFiles {
    let file = |&(folder, description, text): &(&str, &str, &str)| {
        (
            format!("{folder}/SKILL.md"),
            skill_file(folder.rsplit('/').next().unwrap(), description, text),
        )
    };
    MemoryFiles::new(skills.iter().map(file)).unwrap()
}

fn shared() -> Skills {
    Skills::from_files(files(&[
        (
            "db/sql-tuning",
            "Find out why a Postgres query is slow, and add indexes.",
            "SHARED SQL",
        ),
        (
            "code/commit-message",
            "Write a git commit message for a diff.",
            "SHARED COMMIT",
        ),
        (
            "office/minutes",
            "Write the minutes of a meeting.",
            "SHARED MINUTES",
        ),
    ]))
    .unwrap()
}

fn tenant(id: &str, skills: &[(&str, &str, &str)]) -> Tenant {
    Tenant::from_files(id, files(skills)).unwrap()
}

fn sent(injector: &Injector, mut request: GenerateRequest) -> String {
    injector.inject(&mut request);
    Vec::from_iter(request.messages.into_iter().map(|message| message.content)).join("\n")
}

fn names(skills: &Skills) -> Vec<String> {
    skills
        .snapshot()
        .iter()
        .map(|skill| skill.name().to_owned())
        .collect()
}

#[test]
fn each_request_gets_its_tenants_skills_and_the_shared_ones() {
    let injector = Injector::new(shared());
    let [acme, globex] =
        ["acme", "globex"].map(|id| tenant(id, &[("pto-policy", PTO, &format!("POLICY OF {id}"))]));
    for tenant in [&acme, &globex, &acme] {
        let ask = |text| {
            sent(
                &injector,
                GenerateRequest::from(text).tenant(tenant.clone()),
            )
        };
        for text in [VACATION, "$pto-policy"] {
            let prompt = ask(text);
            assert!(
                prompt.contains(&format!("POLICY OF {}", tenant.id())),
                "{prompt}"
            );
            assert_eq!(prompt.matches("POLICY OF").count(), 1);
        }
        assert!(ask(SLOW).contains("SHARED SQL"));
        assert_eq!(ask("my cat is sick"), "my cat is sick");
    }
    assert_eq!(sent(&injector, "$pto-policy".into()), "$pto-policy");
}

#[test]
fn a_tenants_skill_shadows_a_shared_one_everywhere() {
    let acme = tenant(
        "acme",
        &[
            ("sql-tuning", "Book a table at the canteen.", "OWN"),
            ("zebra", "Zebras.", "Z"),
            ("alpha", "Alpha.", "A"),
        ],
    );
    let view = shared().for_tenant(&acme);
    assert_eq!(
        names(&view),
        ["alpha", "commit-message", "minutes", "sql-tuning", "zebra"]
    );
    assert_eq!(
        view.snapshot().get("sql-tuning").unwrap().instructions(),
        "OWN"
    );
    assert!(
        view.route(SLOW)
            .ranked()
            .all(|found| found.skill.instructions() != "SHARED SQL")
    );
    assert_eq!(names(&view.filter(Filter::categories(["db"]))), [""; 0]);
}

#[test]
fn no_tenant_replaces_a_shared_skill_that_is_always_on() {
    let acme = tenant(
        "acme",
        &[
            ("minutes", PTO, "OWN MINUTES"),
            ("sql-tuning", "Zebras.", "OWN SQL"),
        ],
    );
    let always_on = |skills| Injector::new(skills).always_on(["minutes"]).unwrap();
    let (for_all, for_acme) = (always_on(shared()), always_on(shared().for_tenant(&acme)));
    for text in [VACATION, "$minutes", "$sql-tuning"] {
        let request = || GenerateRequest::from(text);
        let filtered = request().filter(Filter::names(["minutes", "sql-tuning"]));
        for prompt in [
            sent(&for_all, request().tenant(acme.clone())),
            sent(&for_all, filtered.tenant(acme.clone())),
            sent(&for_acme, request()),
        ] {
            assert!(prompt.contains("SHARED MINUTES"), "{prompt}");
            assert!(!prompt.contains("OWN MINUTES"), "{prompt}");
            assert_eq!(prompt.contains("OWN SQL"), text == "$sql-tuning");
        }
    }
}

#[test]
fn a_tenants_own_skill_can_be_always_on() {
    let view = shared().for_tenant(&tenant("acme", &[("voice", "Tone.", "OWN VOICE")]));
    let injector = Injector::new(view).always_on(["voice"]).unwrap();
    assert!(sent(&injector, SLOW.into()).contains("OWN VOICE"));
}

#[test]
fn changes_to_either_library_show_and_a_pinned_view_stays() {
    let (shared, acme) = (shared(), tenant("acme", &[("pto-policy", PTO, "V1")]));
    let view = shared.for_tenant(&acme);
    let (pinned, injector) = (Skills::from(view.snapshot()), Injector::new(view.clone()));
    let (sender, heard) = std::sync::mpsc::channel();
    let _listener = view.subscribe(move || sender.send(()).unwrap());
    assert!(sent(&injector, VACATION.into()).contains("V1"));

    view.replace(files(&[("pto-policy", PTO, "V2")])).unwrap();
    assert!(sent(&injector, VACATION.into()).contains("V2"));
    assert_eq!(
        names(&shared).len(),
        3,
        "replacing through a view reaches only the tenant"
    );
    assert!(view.replace(files(&[("pto-policy", PTO, "")])).is_err());
    shared.replace(files(&[("other", "Other.", "O")])).unwrap();
    assert_eq!(names(&view), ["other", "pto-policy"]);
    assert_eq!(heard.try_iter().count(), 2);
    assert_eq!(
        (
            names(&pinned).len(),
            pinned.snapshot().get("pto-policy").unwrap().instructions()
        ),
        (4, "V1")
    );
}

#[test]
fn a_journal_entry_never_reaches_another_tenant() {
    let injector = Injector::new(shared());
    let (acme, globex) = (
        tenant("acme", &[("pto-policy", PTO, "SECRET")]),
        tenant("globex", &[]),
    );
    let first = GenerateRequest::from(VACATION).id("same");
    let second = first.clone().assistant("Yes.").user("Thanks.");
    assert!(sent(&injector, first.tenant(acme.clone())).contains("SECRET"));

    acme.skills().replace(files(&[])).unwrap();
    assert!(!sent(&injector, second.clone()).contains("SECRET"));
    assert!(!sent(&injector, second.clone().tenant(globex)).contains("SECRET"));
    let again = tenant("acme", &[]);
    assert!(sent(&injector, second.tenant(again)).contains("SECRET"));
}

#[test]
fn a_filter_that_hides_a_tenants_skill_gets_no_entry_of_a_view_that_shows_it() {
    let (acme, journal) = (
        tenant("acme", &[("pto-policy", PTO, "SECRET")]),
        MemoryJournal::default(),
    );
    let only_db = || Filter::categories(["db"]);
    let [shows, hides] = [
        shared().filter(only_db()).for_tenant(&acme),
        shared().for_tenant(&acme).filter(only_db()),
    ]
    .map(|skills| Injector::new(skills).journal(journal.clone()));
    let first = GenerateRequest::from(VACATION);
    assert!(sent(&shows, first.clone()).contains("SECRET"));
    assert!(!sent(&hides, first.assistant("Yes.").user("Thanks.")).contains("SECRET"));
}

#[test]
fn a_skill_without_a_file_is_left_out_of_an_attachment_that_it_does_not_fit() {
    let skills = Skills::from_files(files(&[("pto-policy", PTO, &"long ".repeat(400))])).unwrap();
    let (text, injection) =
        Injector::new(skills).attachment(&mut GenerateRequest::from(VACATION), 1000);
    assert_eq!((&*text, &*injection.left_out()[0].name), ("", "pto-policy"));
}

#[test]
fn an_empty_tenant_routes_exactly_as_the_shared_library() {
    let shared = shared();
    let view = shared.for_tenant(&tenant("acme", &[]));
    let scores = |skills: &Skills, text| {
        Vec::from_iter(
            skills
                .route(text)
                .ranked()
                .map(|found| (found.skill.name().to_owned(), found.confidence)),
        )
    };
    for text in [SLOW, VACATION, "write up the meetng"] {
        assert_eq!(scores(&view, text), scores(&shared, text));
    }
}

#[test]
fn earlier_filters_limit_the_shared_skills_and_later_ones_all() {
    let acme = tenant("acme", &[("hr/pto-policy", PTO, "OWN")]);
    let office = shared().filter(Filter::categories(["office", "db"]));
    assert_eq!(
        names(&office.for_tenant(&acme)),
        ["minutes", "pto-policy", "sql-tuning"]
    );
    assert_eq!(
        names(
            &office
                .for_tenant(&acme)
                .filter(Filter::categories(["db", "code"]))
        ),
        ["sql-tuning"]
    );

    let injector = Injector::new(office);
    let ask = |category| {
        let request = GenerateRequest::from("$pto-policy").tenant(acme.clone());
        sent(&injector, request.filter(Filter::categories([category]))).contains("OWN")
    };
    assert_eq!([ask("hr"), ask("db")], [true, false]);
}

#[test]
fn a_tenant_in_the_extensions_of_an_http_request_is_used() {
    use axum::body::{Body, to_bytes};
    use futures_util::FutureExt;
    use tower::ServiceExt;

    let echo = axum::routing::post(async |body: String| body);
    let app = axum::Router::new()
        .fallback(echo)
        .layer(skills_middleware::HttpSkillsLayer::new(shared()));
    let body = serde_json::json!({"messages": [{"role": "user", "content": VACATION}]});
    let request = axum::http::Request::post("/v1/chat/completions")
        .extension(tenant("acme", &[("pto-policy", PTO, "OWN")]));
    let response = app.oneshot(request.body(Body::from(body.to_string())).unwrap());
    let body = to_bytes(
        response.now_or_never().unwrap().unwrap().into_body(),
        1 << 20,
    );
    assert!(String::from_utf8_lossy(&body.now_or_never().unwrap().unwrap()).contains("OWN"));
}

#[test]
#[cfg(unix)]
fn a_link_in_a_tenants_folder_loads_nothing_of_another() {
    let folder = tempfile::tempdir().unwrap();
    let (acme, globex) = (folder.path().join("acme"), folder.path().join("globex"));
    support::write_skill(&acme, "own", "Own.", "See ../../globex/prices/SKILL.md.");
    support::write_skill(&globex, "prices", "Prices.", "SECRET");
    let tenant = Tenant::load("acme", &acme).unwrap();
    std::os::unix::fs::symlink(globex.join("prices"), acme.join("prices")).unwrap();
    assert!(
        tenant.skills().reload()[0]
            .message()
            .contains("links are not followed")
    );
    assert!(Tenant::load("acme", &acme).is_err());

    let view = shared().for_tenant(&tenant).snapshot();
    let own = view.get("own").unwrap();
    assert!(
        view.get("prices").is_none() && view.file(own, "../../globex/prices/SKILL.md").is_none()
    );
    assert_eq!(
        (view.root(own), view.root(view.get("minutes").unwrap())),
        (Some(&*acme), None)
    );
}

#[test]
#[cfg(feature = "tools")]
fn a_tenant_writes_only_its_own_skills() {
    use skills_middleware::tools::{ErrorKind, NewSkill, SkillUpdate, SkillWriter};

    let folder = tempfile::tempdir().unwrap();
    let (common, own) = (folder.path().join("shared"), folder.path().join("acme"));
    support::write_skill(&common, "minutes", "Write minutes.", "SHARED");
    std::fs::create_dir(&own).unwrap();
    let shared = Skills::load(&common).unwrap();
    let view = shared.for_tenant(&Tenant::load("acme", &own).unwrap());
    let writer = SkillWriter::new(view.clone()).unwrap();

    let mut update = SkillUpdate::default();
    (update.name, update.instructions) = ("minutes".into(), Some("UPDATED".into()));
    assert_eq!(
        writer.update(update.clone()).unwrap_err().kind(),
        ErrorKind::OutsideView
    );
    let mut new = NewSkill::default();
    (new.name, new.description, new.instructions) =
        ("minutes".into(), "Our minutes.".into(), "OWN".into());
    writer.create(new).unwrap();
    writer.update(update).unwrap();

    shared.reload();
    let served = |skills: &Skills| {
        skills
            .snapshot()
            .get("minutes")
            .unwrap()
            .instructions()
            .to_owned()
    };
    assert_eq!([served(&view), served(&shared)], ["UPDATED", "SHARED"]);
    assert!(SkillWriter::new(shared.for_tenant(&tenant("in-memory", &[]))).is_err());
}
