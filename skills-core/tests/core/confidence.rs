//! From a ranking to its confidences: the features, the fitted functions, and the rules around them.

use proptest::prelude::*;
use skills_core::tuning::{HIDDEN, Network};
use skills_core::{Definition, Index, Likeness, Routing};

use crate::library::{compile, seeded, select, skill, team};

fn confidence(index: &Index, text: &str) -> f32 {
    index.view(None).route(text, &Routing::default()).ranked()[0].confidence
}

/// Whether the best skill shares enough with the message to be selected.
fn supports(skills: &[Definition], text: &str) -> bool {
    compile(skills).view(None).weigh(text).1.supports(0)
}

/// A network that gives `probability` whatever the features.
fn constant<const N: usize>(probability: f32) -> Network<N> {
    Network {
        inputs: [[0.0; HIDDEN]; N],
        biases: [0.0; HIDDEN],
        outputs: [0.0; HIDDEN],
        constant: (probability / (1.0 - probability)).ln(),
    }
}

#[test]
fn confidence_falls_as_more_of_the_message_is_about_something_else() {
    let index = compile(&team());
    let confidences = [
        "speed up a slow postgres query",
        "a slow query about gardening",
        "a slow query about gardening, tulips, compost, hedgehogs, sundials and wheelbarrows",
    ]
    .map(|text| confidence(&index, text));
    assert!(confidences.is_sorted_by(|a, b| a > b), "{confidences:?}");
}

#[test]
fn a_word_that_three_skills_share_selects_none_until_there_is_a_second() {
    let sharing = |count: usize| {
        let sharer = |number| skill(&format!("s{number}"), "Quokka; wombat.");
        compile(&[team(), Vec::from_iter((0..count).map(sharer))].concat())
    };
    assert_eq!(select(&sharing(2), "quokka").len(), 2);
    assert!(select(&sharing(3), "quokka").is_empty());
    assert!(!select(&sharing(3), "quokka, wombat").is_empty());
}

#[test]
fn a_rare_word_of_the_instructions_is_enough_but_an_everyday_one_is_not() {
    let with_body = |name: &str, instructions: &str| Definition {
        instructions: instructions.into(),
        ..skill(name, "Sort the mail.")
    };
    let one = [with_body("a1", "Quokka; garden.")];
    assert!(supports(&one, "quokka") && !supports(&one, "garden"));
    assert!(!supports(
        &["a1", "a2", "a3"].map(|name| with_body(name, "Quokka.")),
        "quokka"
    ));
}

#[test]
fn a_word_of_one_description_is_enough_however_many_instructions_have_it() {
    let mut skills = ["a1", "a2", "a3", "a4"].map(|name| Definition {
        instructions: "Quokka.".into(),
        ..skill(name, "Sort the mail.")
    });
    skills[0].description = "Quokka.".into();
    assert!(supports(&skills, "quokka"));
}

#[test]
fn pairs_without_a_topic_are_enough_only_in_threes() {
    let phrases = [skill("a1", "Can you; want to; how many.")];
    assert!(!supports(&phrases, "can you, want to"));
    assert!(supports(&phrases, "can you, want to, how many"));
}

#[test]
fn a_runner_up_without_support_or_past_the_fifth_only_follows_the_others() {
    let words = [
        "quokka", "wombat", "numbat", "bilby", "quoll", "dunnart", "potoroo",
    ];
    let mut skills = words.map(|word| skill(word, "Sort the mail.")).to_vec();
    let judged = |skills: &[Definition], text: &str| {
        let (mut ranked, evidence) = compile(skills).view(None).weigh(text);
        evidence.judge(&mut ranked, &constant(0.8), &constant(0.6));
        ranked
    };
    let is_close = |a: f32, b: f32| (a - b).abs() < 1e-3;

    let ranked = judged(&skills, &words.join(", "));
    let sixth = 0.6 * ranked[5].score / ranked[0].score;
    let expected = [0.8, 0.6, 0.6, 0.6, 0.6, sixth];
    assert!(
        ranked
            .iter()
            .zip(expected)
            .all(|(it, to)| is_close(it.confidence, to)),
        "{ranked:?}"
    );

    skills.truncate(2);
    let ranked = judged(&skills, "the quokka");
    assert!(
        is_close(
            ranked[1].confidence,
            0.2 * ranked[1].score / ranked[0].score
        ),
        "{ranked:?}"
    );
}

#[test]
fn a_trigger_adds_the_same_for_each_of_its_words() {
    let index = compile(&[Definition {
        triggers: vec!["tend it".into(), "feed the small quokka".into()],
        ..skill("zoo", "")
    }]);
    let id = index.skills().next().unwrap().id();
    let reasons = index
        .view(None)
        .explain("so tend it and feed the small quokka", id);
    let of_kind = |likeness| reasons.iter().filter(move |it| it.likeness == likeness);
    let triggers =
        Vec::from_iter(of_kind(Likeness::Trigger).map(|it| (&*it.words, (it.score * 4.0).round())));
    assert_eq!(triggers, [("feed the small quokka", 4.0), ("tend it", 2.0)]);
    assert!(of_kind(Likeness::Word).any(|it| it.words == "feed"));
    assert!(of_kind(Likeness::Pair).any(|it| it.words == "small quokka"));
}

#[test]
fn a_word_counts_most_at_the_start_and_more_at_the_end_than_in_the_middle() {
    let index = compile(&team());
    let score = |before: usize| {
        let text = format!(
            "{}postgres{}",
            "zz ".repeat(before),
            " zz".repeat(150 - before)
        );
        index.view(None).route(&text, &Routing::default()).ranked()[0].score
    };
    assert!(score(0) > score(150) && score(150) > score(75));
}

/// The fitted functions hold only for the features that they were fitted to, and those must be the
/// same on every machine. After a change that is meant, run `xtask confidence` and record them anew.
#[test]
fn the_features_are_as_recorded() {
    let mut skills = team();
    skills[2].instructions = "Read the plan of the query, then the logs. Una consulta.".into();
    skills[0].description += " For a crash, see log-triage.";
    let index = compile(&skills);
    let mut found = String::new();
    for text in [
        "tuning a slow postgres query plan, then invoices for a customer with tax",
        "check the passwrods and the translatino of my zebra logs",
        "any vulnerabilties or passwrods here",
        "a crash",
        "consulta: documento, idioma, zanahoria",
        "pon este documento en otro idioma, una consulta, zanahoria",
        "请把这份文档翻译成另一种语言 review",
    ] {
        let (_, evidence) = index.view(None).weigh(text);
        found += &format!(
            "{text}\n{:.2?}\n{:.2?}\n",
            evidence.best(),
            evidence.runners_up()
        );
    }
    let recorded = include_str!("features.txt");
    assert!(found.lines().eq(recorded.lines()), "now:\n{found}");
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_network_is_the_logistic_function_of_its_units(
        inputs in prop::array::uniform3(prop::array::uniform8(-1.0_f32..1.0)),
        [biases, outputs] in prop::array::uniform2(prop::array::uniform8(-1.0_f32..1.0)),
        features in prop::array::uniform3(-2.0_f32..2.0),
        constant in prop_oneof![-9.0_f32..9.0, -200.0_f32..200.0],
    ) {
        let unit = |at: usize| (0..3).map(|i| inputs[i][at] * features[i]).sum::<f32>() + biases[at];
        let logit = (0..HIDDEN).map(|at| unit(at).max(0.0) * outputs[at]).sum::<f32>() + constant;
        let found = Network { inputs, biases, outputs, constant }.probability(&features);
        prop_assert!((found - 1.0 / (1.0 + (-logit).exp())).abs() < 3e-5, "{found} for {logit}");
    }
}
