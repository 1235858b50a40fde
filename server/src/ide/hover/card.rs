//! The text of a hover. What comes from a user's file is kept apart, so that it never becomes markup.

use crate::text::{counted, escape_controls};

const MAX_LINES: usize = 16;
const MAX_LINE_LENGTH: usize = 600;

#[derive(Debug)]
enum Part {
    Title(String),
    Ours(String),
    Theirs(String),
}

#[derive(Debug)]
pub struct Card(Vec<Part>);

impl Card {
    /// `title` must be our own words.
    pub(super) fn titled(title: impl Into<String>) -> Self {
        Self(vec![Part::Title(title.into())])
    }

    /// Adds a paragraph of our own words.
    pub(super) fn say(mut self, markdown: impl Into<String>) -> Self {
        self.0.push(Part::Ours(markdown.into()));
        self
    }

    /// Adds the first few of some lines from a file.
    pub(super) fn quote<T: AsRef<str>>(mut self, lines: impl IntoIterator<Item = T>) -> Self {
        let shortened = |line: T| {
            let mut characters = line
                .as_ref()
                .trim_end()
                .chars()
                .map(|c| if c == '\t' { ' ' } else { c });
            let start: String = characters.by_ref().take(MAX_LINE_LENGTH).collect();
            format!(
                "{}{}",
                escape_controls(&start),
                if characters.next().is_some() {
                    "…"
                } else {
                    ""
                }
            )
        };
        let mut lines = lines.into_iter();
        let mut shown: Vec<String> = lines.by_ref().take(MAX_LINES).map(shortened).collect();
        shown.extend(
            Some(lines.count())
                .filter(|&rest| rest > 0)
                .map(|rest| format!("… {}", counted(rest, "more line"))),
        );
        self.0
            .extend((!shown.is_empty()).then(|| Part::Theirs(shown.join("\n"))));
        self
    }

    pub fn render(&self, as_markdown: bool) -> String {
        let paragraphs = self.0.iter().map(|part| match part {
            Part::Title(title) if as_markdown => format!("**{title}**"),
            Part::Theirs(text) if as_markdown => {
                let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
                let fence = "`".repeat((longest_run + 1).max(3));
                format!("{fence}text\n{text}\n{fence}")
            }
            Part::Title(text) | Part::Ours(text) | Part::Theirs(text) => text.clone(),
        });
        paragraphs.collect::<Vec<_>>().join("\n\n")
    }
}
