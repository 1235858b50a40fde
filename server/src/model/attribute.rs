//! The grammar that `gates.md` and `notes.md` share: an entry line, with indented `NAME: value`
//! lines below it.

use super::ParseProblem;
use crate::text::{excerpt, split_while};

const MAX_ID_BYTES: usize = 64;

/// A line such as `  CHECK: cargo test`.
#[derive(Clone, Copy, Debug)]
pub struct Attribute<'a> {
    pub line: &'a str,
    pub name: &'a str,
    /// Trimmed.
    pub value: &'a str,
    pub is_indented: bool,
}

impl<'a> Attribute<'a> {
    /// The attribute on `line`, whatever upper-case name it has.
    pub fn parse(line: &'a str) -> Option<Self> {
        let unindented = line.trim_ascii_start();
        if !unindented.starts_with(|c: char| c.is_ascii_uppercase()) {
            return None;
        }
        let (name, rest) = split_while(
            unindented,
            |c| matches!(c, 'A'..='Z' | '0'..='9' | '_' | '-'),
        );
        Some(Self {
            line,
            name,
            value: rest.strip_prefix(':')?.trim(),
            is_indented: unindented.len() < line.len(),
        })
    }

    /// The value, or the name if there is none to point at.
    pub fn place(&self) -> &'a str {
        if self.value.is_empty() {
            self.name
        } else {
            self.value
        }
    }

    pub fn unindented_problem(&self) -> ParseProblem<'a> {
        let message = format!("`{}:` is not indented", self.name);
        let line_start = &self.line[..0];
        ParseProblem::new(self.name, message, "indent it under its entry").with_replacement(
            "Indent the line",
            line_start,
            "  ",
        )
    }

    /// Reports that this attribute belongs to no `entry`, perhaps because `ending_line` ended the
    /// one above.
    pub fn orphan_problem(&self, entry: &str, ending_line: Option<&'a str>) -> ParseProblem<'a> {
        let message = format!("`{}:` belongs to no {entry}", self.name);
        let Some(ending_line) = ending_line else {
            let help = format!("put it directly under a {entry}");
            return ParseProblem::new(self.name, message, help);
        };
        let help = "any other line ends the one above, so keep its title on one line";
        ParseProblem::new(self.name, message, help).related(ending_line.trim(), "this line ends it")
    }
}

/// What is wrong with an entry's `id`. `earlier` is the same id on an entry above, if there is one.
pub fn id_problem<'a>(id: &'a str, earlier: Option<&'a str>) -> Option<ParseProblem<'a>> {
    if id.len() > MAX_ID_BYTES {
        let message = format!("the id is longer than {MAX_ID_BYTES} bytes");
        return Some(ParseProblem::new(id, message, "shorten it"));
    }
    let earlier = earlier?;
    let message = format!("{} is defined twice", excerpt(id));
    let problem = ParseProblem::new(id, message, "give this one its own id");
    Some(problem.related(earlier, "first defined here"))
}

/// The id and the title of `ID: title`, where the id has no blank or colon.
pub fn id_and_title(item: &str) -> Option<(&str, &str)> {
    let (id, title) = item.split_once(':')?;
    if id.is_empty() || id.contains(|c: char| c.is_ascii_whitespace()) {
        return None;
    }
    Some((id, title))
}
