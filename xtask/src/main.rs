//! Generates the router's word table from the `vocab.txt` of bert-base-uncased.

fn main() -> std::io::Result<()> {
    let vocabulary = std::fs::read_to_string(std::env::args().nth(2).unwrap_or_default())?;
    let words: Vec<&str> = (vocabulary.lines().skip_while(|&word| word != "the"))
        .filter(|word| word.bytes().all(|byte| byte.is_ascii_lowercase()))
        .collect();
    let letters = "a i s t m d".split(' ');
    let words: Vec<&str> = letters.chain(words).collect();
    std::fs::write(
        "skills-core/src/text/lexicon.bin",
        skills_core::tuning::build_lexicon(&words),
    )
}
