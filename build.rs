//! Compiles the skills that the examples and tests embed.

fn main() {
    skills_build::embed("skills");
}
