//! The other libraries, each given the same text and asked for its best three.

use std::fs;

use adk_skill::{SelectionPolicy, SkillIndex, SkillMatch};
use bm25::{Language, SearchEngine, SearchEngineBuilder, SearchResult};
use skills_middleware::Skills;
use tantivy::collector::TopDocs;
use tantivy::query::BooleanQuery;
use tantivy::schema::{Field, IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::tokenizer::TextAnalyzer;
use tantivy::{DocAddress, Index, Searcher, Term, doc};
use tempfile::TempDir;

/// The text of each skill that routing reads.
pub(crate) fn texts(skills: &Skills) -> Vec<String> {
    let snapshot = skills.snapshot();
    let texts = snapshot.iter().map(|skill| {
        let fields = [
            skill.name(),
            skill.description(),
            skill.when_to_use(),
            skill.instructions(),
        ];
        Vec::from_iter(
            fields
                .into_iter()
                .chain(skill.tags())
                .chain(skill.triggers()),
        )
        .join("\n")
    });
    texts.collect()
}

/// At its fastest: one segment in memory, one field, no positions and no query parser.
pub(crate) struct Tantivy {
    searcher: Searcher,
    analyzer: TextAnalyzer,
    field: Field,
}

impl Tantivy {
    pub(crate) fn new(texts: &[String]) -> Self {
        let indexing = TextFieldIndexing::default()
            .set_tokenizer("en_stem")
            .set_index_option(IndexRecordOption::WithFreqs);
        let mut schema = Schema::builder();
        let field = schema.add_text_field(
            "text",
            TextOptions::default().set_indexing_options(indexing),
        );
        let index = Index::create_in_ram(schema.build());
        let mut writer = index.writer_with_num_threads(1, 1 << 30).unwrap();
        for text in texts {
            writer.add_document(doc!(field => text.as_str())).unwrap();
        }
        writer.commit().unwrap();
        Self {
            searcher: index.reader().unwrap().searcher(),
            analyzer: index.tokenizer_for_field(field).unwrap(),
            field,
        }
    }

    pub(crate) fn best_three(&self, request: &str) -> Vec<(f32, DocAddress)> {
        let mut terms = Vec::new();
        let mut add = |token: &tantivy::tokenizer::Token| {
            terms.push(Term::from_field_text(self.field, &token.text))
        };
        self.analyzer
            .clone()
            .token_stream(request)
            .process(&mut add);
        let query = BooleanQuery::new_multiterms_query(terms);
        self.searcher
            .search(&query, &TopDocs::with_limit(3).order_by_score())
            .unwrap()
    }
}

pub(crate) struct Bm25(SearchEngine<u32>);

impl Bm25 {
    pub(crate) fn new(texts: &[String]) -> Self {
        Self(SearchEngineBuilder::<u32>::with_corpus(Language::English, texts.to_vec()).build())
    }

    pub(crate) fn best_three(&self, request: &str) -> Vec<SearchResult<u32>> {
        self.0.search(request, 3)
    }
}

pub(crate) struct Adk(SkillIndex);

impl Adk {
    /// It reads only `SKILL.md` files of the plain kind, so the skills are written out as such.
    pub(crate) fn new(skills: &Skills) -> Self {
        let (root, snapshot) = (TempDir::new().unwrap(), skills.snapshot());
        for skill in snapshot.iter() {
            let description =
                Vec::from_iter(skill.triggers().chain([skill.description()])).join(" ");
            write_skill(
                &root.path().join(".skills"),
                skill.name(),
                &description,
                skill.instructions(),
            );
        }
        let index = adk_skill::load_skill_index(root.path()).unwrap();
        assert_eq!(index.len(), snapshot.iter().count());
        Self(index)
    }

    pub(crate) fn best_three(&self, request: &str) -> Vec<SkillMatch> {
        adk_skill::select_skills(
            &self.0,
            request,
            &SelectionPolicy {
                top_k: 3,
                ..SelectionPolicy::default()
            },
        )
    }
}

pub(crate) fn write_skill(
    root: &std::path::Path,
    name: &str,
    description: &str,
    instructions: &str,
) {
    let description = serde_json::to_string(description).unwrap();
    fs::create_dir_all(root.join(name)).unwrap();
    let file = format!("---\nname: {name}\ndescription: {description}\n---\n{instructions}\n");
    fs::write(root.join(name).join("SKILL.md"), file).unwrap();
}
