//! The text of a hover.
//!
//! Text from a user's file is kept apart from our own, and is rendered as code. Otherwise a link or
//! an image that an agent wrote into a file would become live markup in the editor.

use std::path::Path;

use crate::text::{counted, escape_controls};
use crate::views::plan::markup::markdown_text;
use crate::workspace::Location;

const MAX_LINES: usize = 16;
const MAX_LINE_LENGTH: usize = 600;

#[derive(Debug)]
enum Part {
    Title(String),
    Paragraph(String),
    Quote(String),
}

#[derive(Debug)]
pub struct HoverText {
    parts: Vec<Part>,
    /// A code block can hold no link, so the ids that the quotes name are listed after them.
    pub(super) links: Vec<(String, Location)>,
}

impl HoverText {
    /// `title` must not come from a user's file.
    pub(super) fn new(title: impl Into<String>) -> Self {
        Self {
            parts: vec![Part::Title(title.into())],
            links: Vec::new(),
        }
    }

    /// `markdown` must not come from a user's file.
    pub(super) fn add_paragraph(&mut self, markdown: impl Into<String>) {
        self.parts.push(Part::Paragraph(markdown.into()));
    }

    /// Adds the first few of some lines from a file. With no lines it adds nothing.
    pub(super) fn add_quote(&mut self, lines: &[impl AsRef<str>]) {
        if lines.is_empty() {
            return;
        }
        let mut shown: Vec<String> = lines
            .iter()
            .take(MAX_LINES)
            .map(|line| shorten_line(line.as_ref()))
            .collect();
        if lines.len() > MAX_LINES {
            let rest = counted(lines.len() - MAX_LINES, "more line");
            shown.push(format!("… {rest}"));
        }
        self.parts.push(Part::Quote(shown.join("\n")));
    }

    pub(super) fn quotes(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().filter_map(|part| match part {
            Part::Quote(text) => Some(text.as_str()),
            Part::Title(_) | Part::Paragraph(_) => None,
        })
    }

    /// `uri_of` gives the URI by which the client knows a file. Plain text has no links.
    pub fn render(&self, as_markdown: bool, uri_of: impl Fn(&Path) -> Option<String>) -> String {
        let mut paragraphs = Vec::new();
        for part in &self.parts {
            paragraphs.push(match part {
                Part::Title(title) if as_markdown => format!("**{title}**"),
                Part::Quote(text) if as_markdown => code_block(text),
                Part::Title(text) | Part::Paragraph(text) | Part::Quote(text) => text.clone(),
            });
        }
        let mut links = Vec::new();
        for (id, at) in &self.links {
            if let Some(uri) = uri_of(at.path()) {
                // A bracket in a folder's name would end the link.
                let uri = uri.replace('(', "%28").replace(')', "%29");
                let (label, line) = (markdown_text(id), at.line_number());
                links.push(format!("[{label}]({uri}#L{line})"));
            }
        }
        if as_markdown && !links.is_empty() {
            paragraphs.push(format!("Go to {}", links.join(" · ")));
        }
        paragraphs.join("\n\n")
    }
}

fn shorten_line(line: &str) -> String {
    let line = line.trim_end().replace('\t', " ");
    match line.char_indices().nth(MAX_LINE_LENGTH) {
        Some((end, _)) => format!("{}…", escape_controls(&line[..end])),
        None => escape_controls(&line).into_owned(),
    }
}

/// The fence is longer than any run of backticks in `text`, so that `text` cannot close it.
fn code_block(text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat((longest_run + 1).max(3));
    format!("{fence}text\n{text}\n{fence}")
}
