//! `notes.md`: remarks that are tied to a quote from a project file.

use std::collections::HashMap;

use super::attribute::{Attribute, id_and_title, id_flaw};
use super::{ParseProblem, relative_path};
use crate::markdown::unfenced;
use crate::text::excerpt;

const NAMES: [&str; 3] = ["SUBJECT", "QUOTE", "BODY"];

#[derive(Debug)]
pub struct Note<'a> {
    pub id: &'a str,
    pub summary: &'a str,
    /// One for each of [`NAMES`].
    attributes: [Option<Attribute<'a>>; 3],
    /// Whether attributes that belong to no note follow it.
    may_lack_attributes: bool,
}

#[derive(Debug, Default)]
pub struct Notes<'a> {
    pub notes: Vec<Note<'a>>,
    pub problems: Vec<ParseProblem<'a>>,
}

impl<'a> Notes<'a> {
    pub fn parse(text: &'a str) -> Self {
        let (mut parsed, mut is_open, mut closer) = (Self::default(), false, None);
        let mut is_orphan_reported = false;
        for line in unfenced(text).filter(|line| !line.trim().is_empty()) {
            let attribute = Attribute::parse(line);
            let known = attribute.and_then(|found| {
                Some((found, NAMES.iter().position(|name| *name == found.name)?))
            });
            match (
                Note::parse(line),
                known,
                parsed.notes.last_mut().filter(|_| is_open),
            ) {
                (Some(note), ..) => {
                    parsed.notes.push(note);
                    (is_open, is_orphan_reported) = (true, false);
                }
                (None, Some((attribute, slot)), Some(note)) => {
                    parsed.problems.extend(note.set(slot, attribute))
                }
                (None, Some((attribute, _)), None) => {
                    let is_first = !std::mem::replace(&mut is_orphan_reported, true);
                    parsed
                        .problems
                        .extend(is_first.then(|| attribute.orphan_flaw("note", closer)));
                    parsed
                        .notes
                        .last_mut()
                        .into_iter()
                        .for_each(|note| note.may_lack_attributes = true);
                }
                (None, None, Some(_)) => (is_open, closer) = (false, Some(line)),
                (None, None, None) => {}
            }
        }
        let mut firsts = HashMap::new();
        for note in &parsed.notes {
            let first = *firsts.entry(note.id).or_insert(note.id);
            parsed.problems.extend(id_flaw(
                note.id,
                (!std::ptr::eq(first, note.id)).then_some(first),
            ));
            parsed.problems.extend(note.flaw());
        }
        parsed
    }
}

impl<'a> Note<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let (id, summary) = id_and_title(line.trim_ascii_start().strip_prefix("- ")?)?;
        let has_suffix = id
            .strip_prefix("NOTE-")
            .is_some_and(|suffix| !suffix.is_empty());
        has_suffix.then(|| Self {
            id,
            summary: summary.trim(),
            attributes: [None; 3],
            may_lack_attributes: false,
        })
    }

    fn set(&mut self, slot: usize, attribute: Attribute<'a>) -> Option<ParseProblem<'a>> {
        match self.attributes[slot].replace(attribute) {
            Some(first) => {
                let problem = format!("the note has `{}:` twice", attribute.name);
                Some(
                    ParseProblem::new(attribute.name, problem, "keep one")
                        .related(first.name, "first here"),
                )
            }
            None => (!attribute.is_indented).then(|| attribute.unindented_flaw()),
        }
    }

    fn value(&self, slot: usize) -> Option<&'a str> {
        self.attributes[slot]
            .map(|attribute| attribute.value)
            .filter(|value| !value.is_empty())
    }

    /// The project file and the words that must stand in it, unless the note is malformed.
    pub fn anchor(&self) -> Option<(&'a str, &'a str)> {
        self.value(0)
            .zip(self.value(1))
            .filter(|_| self.flaw().is_none())
    }

    fn flaw(&self) -> Option<ParseProblem<'a>> {
        let lacks = |what: &str, help| {
            Some(ParseProblem::new(
                self.id,
                format!("{} has no {what}", excerpt(self.id)),
                help,
            ))
        };
        match (self.value(0), self.value(1)) {
            _ if self.summary.is_empty() => lacks("summary", "write one after the colon"),
            (None, _) | (_, None) if self.may_lack_attributes => None,
            (None, _) => lacks(
                "`SUBJECT:`",
                "name the file that it is about, on an indented line",
            ),
            (_, None) => lacks(
                "`QUOTE:`",
                "quote the text that it is about, on an indented line",
            ),
            (Some(subject), _) => relative_path::may_escape(subject).then(|| {
                ParseProblem::new(
                    subject,
                    "`SUBJECT:` may lead out of the project",
                    "write a relative path without `..`",
                )
            }),
        }
    }
}
