//! `<name>.skill.md`: a body divided into Description, Triggers, Instructions and Examples.

use skills_core::{Definition, Format};

use super::frontmatter::Layout;
use super::markdown::{self, Heading};
use super::{Input, header, triggers};
use crate::source::{SourceFile, Span};
use crate::suggest::resembles;
use crate::text::{lines, trim_block};
use crate::yaml::Mapping;

const TITLES: [&str; 4] = ["Description", "Triggers", "Instructions", "Examples"];

#[derive(Clone)]
pub(crate) struct Section {
    pub(crate) title: &'static str,
    pub(crate) heading: Span,
    pub(crate) content: Span,
}

pub(super) fn parse(
    source: &mut SourceFile<'_>,
    input: &Input<'_>,
    layout: &Layout,
    mapping: &Mapping,
) -> Definition {
    let header = header::parse(source, input, mapping);
    let sections = split(source, layout.body.clone());
    let mut body = Body {
        source,
        sections,
        span: layout.body.clone(),
    };
    body.check_opening();
    Definition {
        description: body.required("Description", 300).trim_start().to_owned(),
        triggers: body.triggers(),
        instructions: body.required("Instructions", 5000).into(),
        examples: body.optional("Examples", 3000).into(),
        format: Format::Sections,
        ..header
    }
}

pub(crate) fn split(source: &mut SourceFile<'_>, body: Span) -> Vec<Section> {
    let mut sections: Vec<Section> = Vec::new();
    for Heading { span, level, title } in markdown::headings(source.text, body.clone()) {
        let is_named = |known: &&str| level == 2 && known.eq_ignore_ascii_case(&title);
        let Some(title) = TITLES.into_iter().find(is_named) else {
            continue;
        };
        if sections.iter().any(|section| section.title == title) {
            let help = "merge the two, or put this one in a code fence if it is an example";
            source.violation(span, format!("`## {title}` appears twice"), help);
            continue;
        }
        if let Some(previous) = sections.last_mut() {
            previous.content.end = span.start;
        }
        sections.push(Section {
            title,
            content: span.end..body.end,
            heading: span,
        });
    }
    sections
}

struct Body<'a, 'b> {
    source: &'a mut SourceFile<'b>,
    sections: Vec<Section>,
    span: Span,
}

impl<'b> Body<'_, 'b> {
    fn find(&self, title: &str) -> Option<Section> {
        self.sections.iter().find(|it| it.title == title).cloned()
    }

    /// Warns of prose above the first section, which nothing would ever read.
    fn check_opening(&mut self) {
        let Some(first) = self.sections.first() else {
            return;
        };
        let opening =
            markdown::skip_comments(&self.source.text[self.span.start..first.heading.start]);
        let is_prose = |line: &str| line.contains(char::is_alphanumeric) && !line.starts_with('#');
        if let Some((at, _)) = lines(opening).find(|(_, line)| is_prose(line)) {
            let line = self
                .source
                .line_at(first.heading.start - opening.len() + at);
            self.source.warn(
                line,
                "this text is in no section, so the model never sees it",
                "move it under `## Instructions`",
            );
        }
    }

    fn optional(&mut self, title: &str, limit: usize) -> &'b str {
        let Some(section) = self.find(title) else {
            return "";
        };
        let text = trim_block(&self.source.text[section.content]);
        let what = format!("`## {title}`");
        header::check_length(self.source, section.heading, &what, text, limit);
        text
    }

    fn required(&mut self, title: &str, limit: usize) -> &'b str {
        let text = self.optional(title, limit);
        if text.is_empty() {
            self.report_missing(title);
        }
        text
    }

    fn report_missing(&mut self, title: &str) {
        if let Some(Section { heading, .. }) = self.find(title) {
            let help = if title == "Triggers" {
                "list 1 to 10 phrases, such as `- write the minutes`"
            } else {
                "write it below the heading"
            };
            return self
                .source
                .error(heading, format!("`## {title}` is empty"), help);
        }
        let headings = markdown::headings(self.source.text, self.span.clone());
        let (span, help) = match headings.into_iter().find(|it| resembles(&it.title, title)) {
            Some(heading) => (heading.span, format!("did you mean `## {title}`?")),
            None => (
                self.source.line_at(self.span.start),
                format!("add a line `## {title}`, outside any code fence"),
            ),
        };
        self.source
            .error(span, format!("the skill has no `## {title}` section"), help);
    }

    fn triggers(&mut self) -> Vec<String> {
        let section = self.find("Triggers");
        let triggers = section
            .map(|it| triggers::parse(self.source, it.heading, it.content))
            .unwrap_or_default();
        if triggers.is_empty() {
            self.report_missing("Triggers");
        }
        triggers
    }
}
