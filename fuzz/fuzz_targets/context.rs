//! Any text as a user's message, with `\0` between its parts: nothing of it is lost, no forged tag
//! stays, and a second injection adds nothing to a message that has none of our tags.

#![no_main]

mod library;

use skills_middleware::{Conversation, Turn};

struct Parts(Vec<String>);

impl Conversation for Parts {
    fn user_turns(&mut self) -> Vec<Turn<'_>> {
        vec![self.0.iter_mut().collect()]
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let injector = library::injector();
    let mut parts = Parts(text.split('\0').map(String::from).collect());
    injector.inject(&mut parts);
    let once = parts.0.concat();
    let mut sent = once.chars();
    let mut written = text.chars().filter(|c| !matches!(c, '\0' | '<'));
    assert!(written.all(|c| sent.any(|other| other == c)));
    // A longer name, such as `<skill-instructions2>`, is another tag.
    let after_names = once.split("<skill-instructions").skip(1);
    let tags = after_names.filter(|rest| rest.starts_with([' ', '\n', '/', '>']));
    assert!(tags.count() <= 1);

    let has_our_tags = once.contains("&lt;");
    injector.inject(&mut parts);
    assert!(has_our_tags || parts.0.concat() == once);
});
