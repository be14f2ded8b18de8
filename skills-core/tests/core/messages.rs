//! Messages as people send them.

use skills_core::{Definition, Field, Index, Routing};

use crate::library::{compile, select, select_with, skill, team, word_score};

fn has_word(index: &Index, name: &str, text: &str) -> bool {
    word_score(&index.view(None).get(name).unwrap().explain(text)) > 0.0
}

fn pastes(bytes: usize) -> [String; 5] {
    let fill =
        |line: &dyn Fn(usize) -> String| (0..bytes / line(0).len()).map(line).collect::<String>();
    let diff = fill(&|n| {
        format!("-    let invoice = customer.tax({n});\n+    let invoice = payment.terms({n});\n")
    });
    [
        format!("```diff\n{diff}```"),
        format!("diff --git a/invoice.rs b/invoice.rs\n@@ -1,9 +1,9 @@\n{diff}"),
        fill(&|n| format!("2026-03-01T10:00:{n:02} slow Postgres database query on invoices\n")),
        fill(&|_| "ERROR slow Postgres database query for a customer invoice\n".to_owned()),
        fill(&|n| format!("{{\"invoice\":{n},\"customer\":\"tax\",\"payment\":\"terms\"}},")),
    ]
}

#[test]
fn the_request_selects_and_the_paste_does_not() {
    let index = compile(&team());
    for paste in [3_000, 200_000].into_iter().flat_map(pastes) {
        let paste = paste.trim_end();
        for message in [
            format!("Review this:\n{paste}"),
            format!("Review this:\n\n{paste}\n"),
            format!("Please review this diff\n\n{paste}"),
            format!("{paste}\n\nCan you review this for bugs?"),
            format!("{paste}\nReview this please"),
            format!("{paste}\n\nCan you review this for bugs?\n\nThanks!\n-- Bob"),
            format!("{paste}\n<question>\nReview this for bugs\n(v15.2, 4 CPUs)\n</question>"),
            format!("Quick question: can you review this code for bugs?\n{paste}"),
            format!("Hi team: please review\n\n{paste}"),
            format!("I have a problem:\ncan you review this for bugs?\n{paste}"),
            format!("Here it is:\n{paste}\n\nReview it for bugs."),
        ] {
            assert_eq!(
                select(&index, &message),
                ["code-review"],
                "{:.120}…{}",
                message,
                &message[message.len() - 60..]
            );
        }
    }
}

#[test]
fn a_paste_may_start_on_the_line_of_the_request() {
    let index = compile(&team());
    for paste in [3_000, 200_000]
        .into_iter()
        .flat_map(pastes)
        .filter(|paste| !paste.starts_with('`'))
    {
        assert_eq!(
            select(&index, &format!("Review this: {paste}")),
            ["code-review"],
            "{paste:.80}"
        );
    }
}

#[test]
fn a_pasted_article_does_not_outvote_its_request() {
    let article =
        "The customer paid the invoice late, and the tax office asked about the payment terms. "
            .repeat(9);
    let message = format!(
        "Translate this into French:\n\n{}",
        format!("{article}\n\n").repeat(200)
    );
    assert_eq!(select(&compile(&team()), &message), ["translation"]);
}

#[test]
fn two_needs_get_both_skills() {
    let index = compile(&team());
    for (message, both) in [
        (
            "Review my pull request, then speed up the slow query",
            ["code-review", "sql-tuning"],
        ),
        (
            "Write up the action items from this meeting transcript and translate them",
            ["meeting-notes", "translation"],
        ),
        (
            "make an invoice for this customer and find the cause of last night's crash",
            ["invoices", "log-triage"],
        ),
    ] {
        let mut selected = select(&index, message);
        selected.sort();
        assert_eq!(selected, both, "{message}");
    }
}

#[test]
fn small_talk_selects_and_suggests_nothing() {
    for size in [1, 2, 3, 7] {
        let index = compile(&team()[..size]);
        for message in [
            "Thanks",
            "yes, do it",
            "Fine, and the next one?",
            "my cat is sick",
            "a",
            "",
            " \n",
            "👍",
        ] {
            let decision = index.view(None).route(message, &Routing::default());
            assert_eq!(
                (decision.selected(), decision.near_misses().count()),
                (&[][..], 0),
                "{message}"
            );
        }
    }
}

#[test]
fn one_word_finds_its_skill_in_a_library_of_any_size() {
    for size in [1, 2, 3, 6] {
        let index = compile(&team()[6 - size..6]);
        for message in [
            "security",
            "vulnerabilities?",
            "is this service open to injection",
        ] {
            assert_eq!(
                select(&index, message),
                ["security-audit"],
                "{message} among {size}"
            );
        }
    }
}

#[test]
fn a_trigger_selects_word_for_word_unless_it_is_one_everyday_word() {
    let mut skills = team();
    let triggers = [
        "what is up",
        "help",
        "kubectl",
        "GitHub run",
        "上線",
        "us vs. them",
    ]
    .map(String::from)
    .into();
    skills.push(Definition {
        triggers,
        ..skill("status", "Report on running systems.")
    });
    let index = compile(&skills);
    let busy = "Review the pull request, tune the slow Postgres query, translate the invoice, and";
    for trigger in [
        "WHAT IS UP?",
        "kubectl",
        "github run",
        "準備上線了",
        "what is\nup",
        "us vs. them",
        "us vs them",
    ] {
        assert!(
            select(&index, &format!("{busy} {trigger}")).contains(&"status".into()),
            "{trigger}"
        );
    }
    for message in [
        "help my aunt plant tomatoes",
        "up is what it went",
        "so that is what. Is up north cold?",
    ] {
        let decision = index.view(None).route(message, &Routing::default());
        assert!(!decision.ranked()[0].triggered, "{message}");
    }
    assert!(select(&index, "help my aunt plant tomatoes in her garden").is_empty());
}

#[test]
fn an_exclusion_counts_for_the_skill_that_it_points_to() {
    let mut skills = team();
    skills.push(skill(
        "payroll",
        "Pay salaries. Not for expenses. For refunds and chargebacks, see invoices.",
    ));
    let index = compile(&skills);
    assert!(!select(&index, "expenses").contains(&"payroll".into()));
    let decision = index
        .view(None)
        .route("refunds and chargebacks", &Routing::default());
    let best = decision.ranked()[0].skill;
    assert_eq!(index.skill(best).name(), "invoices");
    assert_eq!(
        index.skill(best).explain("chargebacks")[0].fields,
        [Field::Referral]
    );
}

#[test]
fn a_referral_stays_within_its_category() {
    let mut skills = team();
    let description = "Pay salaries. For chargebacks, see invoices.";
    skills.push(Definition {
        category: "other-tenant".into(),
        ..skill("payroll", description)
    });
    let index = compile(&skills);
    assert!(!has_word(&index, "invoices", "chargebacks"));
}

#[test]
fn a_referral_counts_only_from_a_skill_in_every_tag_view_of_its_target() {
    let tagged = |tags: &[&str], skill: Definition| Definition {
        tags: tags.iter().map(|&tag| tag.into()).collect(),
        ..skill
    };
    for (tags, counts) in [
        (&["acme"][..], false),
        (&[], false),
        (&["ACME", "Zenith"], true),
    ] {
        let index = compile(&[
            tagged(&["zenith"], skill("invoices", "Bill a customer.")),
            tagged(
                tags,
                skill("notes", "Notes. For chargebacks, see invoices."),
            ),
        ]);
        assert_eq!(
            has_word(&index, "invoices", "chargebacks"),
            counts,
            "{tags:?}"
        );
    }
}

#[test]
fn hidden_and_filtered_skills_are_never_ranked() {
    let mut skills = team();
    skills[2].hidden_from_model = true;
    skills[3].triggers.push("bill them".into());
    let index = compile(&skills);
    let subset = index.subset(|skill| skill.name() != "invoices");
    let decision = index
        .view(Some(&subset))
        .route("slow postgres invoice, bill them", &Routing::default());
    let names = Vec::from_iter(
        decision
            .ranked()
            .iter()
            .map(|it| index.skill(it.skill).name()),
    );
    assert!(!names.contains(&"invoices") && !names.contains(&"sql-tuning"));
    assert_eq!(decision.selected(), []);
}

#[test]
fn hiding_a_skill_changes_no_other_skills_confidence() {
    let confidences = |is_hidden| {
        let mut skills = team();
        skills[2].hidden_from_model = is_hidden;
        let index = compile(&skills);
        let message = "review why the invoice query is slow in postgres";
        let decision = index.view(None).route(message, &Routing::default());
        let ranked = decision.ranked().iter();
        Vec::from_iter(ranked.map(|it| (index.skill(it.skill).name().to_owned(), it.confidence)))
    };
    let mut others = confidences(false);
    let hidden = others.iter().position(|(name, _)| name == "sql-tuning");
    others.remove(hidden.unwrap());
    assert_ne!(others, []);
    assert_eq!(confidences(true), others);
}

#[test]
fn settings_limit_the_selection() {
    let index = compile(&team());
    let message = "Review my pull request and its logs, then speed up the slow customer query";
    let count = |settings| select_with(index.view(None), message, &settings).len();
    assert_eq!(
        count(Routing {
            max_skills: 1,
            ..Routing::default()
        }),
        1
    );
    assert_eq!(
        count(Routing {
            min_confidence: 0.0,
            ..Routing::default()
        }),
        3
    );
    assert_eq!(
        count(Routing {
            mentions_only: true,
            ..Routing::default()
        }),
        0
    );
}

#[test]
fn a_trigger_selects_its_skill_from_below_the_ten_best() {
    let text = "paint the hinges and repair the lock of the old blue door";
    let rival = |number| skill(&format!("old-blue-door-paint-hinges-repair-{number}"), text);
    let mut skills = Vec::from_iter((0..12).map(rival));
    skills.push(skill("visitors", "Greet whoever knocks."));
    skills[12].triggers = vec!["old blue door".into()];
    skills.extend((0..60).map(|number| skill(&format!("other-{number}"), "Sort mail.")));
    let index = compile(&skills);

    let decision = index.view(None).route(text, &Default::default());
    let last = decision.ranked().iter().find(|it| it.triggered).unwrap();
    assert!(index.skill(last.skill).name() == "visitors");
    assert!(select(&index, text).contains(&"visitors".to_owned()));
}

#[test]
fn an_exclusion_ends_with_its_sentence_or_its_bracket() {
    for (description, excluded) in [
        (
            "Sign in. Do not use for payments, e.g. refunds. Resets too.",
            "Do not use for payments, e.g. refunds.",
        ),
        (
            "Sign in. Not for tax,\nrefunds or fees.\nresets too.",
            "Not for tax,\nrefunds or fees.",
        ),
        ("Convert documents (not scans) to slides.", "not scans)"),
        (
            "Make documents, but not spreadsheets.",
            "but not spreadsheets.",
        ),
        (
            "Make documents, including, but not limited to, letters.",
            "",
        ),
        (
            "Review code.\nDo not use for:\n- tests. Ever.\n- prose\nAlso lints.",
            "Do not use for:- tests.Ever.- prose",
        ),
        ("Review code.\nUse for:\n- tests\n- prose", ""),
        ("Fix networks. For cases where you see timeouts.", ""),
        ("Fix networks. For when users see errors.", ""),
    ] {
        let index = compile(&[skill("one", description)]);
        assert_eq!(
            index.skills().next().unwrap().exclusions().concat(),
            excluded
        );
    }
}

#[test]
fn a_long_paragraph_is_read_whatever_it_starts_with() {
    let index = compile(&team());
    let story = "we went over it again and again, and then we had some more tea. ".repeat(10);
    for start in ["", "3 days ago ", "> ", " ", "🙂 "] {
        let message = format!("{start}{story}Why is this Postgres query so slow?");
        let decision = index.view(None).route(&message, &Routing::default());
        assert_eq!(
            index.skill(decision.ranked()[0].skill).name(),
            "sql-tuning",
            "{start}"
        );
    }
}

#[test]
fn a_trigger_that_is_only_a_link_is_known_not_to_fire() {
    let triggers = ["https://ci.example.com", "ops@example.com", "green build"];
    let index = compile(&[Definition {
        triggers: triggers.map(String::from).into(),
        ..skill("one", "One.")
    }]);
    let weak = Vec::from_iter(index.skills().next().unwrap().weak_triggers());
    assert_eq!(weak, triggers[..2]);
}
