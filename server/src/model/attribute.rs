//! The grammar that `gates.md` and `notes.md` share: an entry line, with indented `NAME: value`
//! lines below it.

use super::ParseProblem;
use crate::text::excerpt;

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
        let is_in_name =
            |byte: &u8| byte.is_ascii_uppercase() || matches!(byte, b'_' | b'-' | b'0'..=b'9');
        let (name, rest) = unindented.split_at(unindented.bytes().take_while(is_in_name).count());
        let value = rest
            .strip_prefix(':')
            .filter(|_| name.starts_with(|c: char| c.is_ascii_uppercase()))?
            .trim();
        Some(Self {
            line,
            name,
            value,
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

    pub fn unindented_flaw(&self) -> ParseProblem<'a> {
        let problem = format!("`{}:` is not indented", self.name);
        ParseProblem::new(self.name, problem, "indent it under its entry").with_replacement(
            "Indent the line",
            &self.line[..0],
            "  ",
        )
    }

    /// This attribute belongs to no `entry`, perhaps because `closer` ended the one above.
    pub fn orphan_flaw(&self, entry: &str, closer: Option<&'a str>) -> ParseProblem<'a> {
        let problem = format!("`{}:` belongs to no {entry}", self.name);
        match closer {
            Some(closer) => ParseProblem::new(
                self.name,
                problem,
                "any other line ends the one above, so keep its title on one line",
            )
            .related(closer.trim(), "this line ends it"),
            None => ParseProblem::new(
                self.name,
                problem,
                format!("put it directly under a {entry}"),
            ),
        }
    }
}

/// What is wrong with an entry's `id`, given the `earlier` entry that has it too.
pub fn id_flaw<'a>(id: &'a str, earlier: Option<&'a str>) -> Option<ParseProblem<'a>> {
    if id.len() > MAX_ID_BYTES {
        return Some(ParseProblem::new(
            id,
            format!("the id is longer than {MAX_ID_BYTES} bytes"),
            "shorten it",
        ));
    }
    let flaw = |first| {
        ParseProblem::new(
            id,
            format!("{} is defined twice", excerpt(id)),
            "give this one its own id",
        )
        .related(first, "first defined here")
    };
    earlier.map(flaw)
}

/// The id and the title of `ID: title`, where the id has no blank or colon.
pub fn id_and_title(item: &str) -> Option<(&str, &str)> {
    item.split_once(':')
        .filter(|(id, _)| !id.is_empty() && !id.contains(|c: char| c.is_ascii_whitespace()))
}
