//! `notes.md`: remarks that are tied to a quote from a project file.

use std::collections::HashSet;

use super::attribute::{Attribute, id_and_title, id_problem};
use super::{ParseProblem, relative_path};
use crate::markdown::Scan;
use crate::text::excerpt;

const SUBJECT: &str = "SUBJECT";
const QUOTE: &str = "QUOTE";
const BODY: &str = "BODY";

#[derive(Debug, Default)]
pub struct Notes<'a> {
    pub notes: Vec<Note<'a>>,
    pub problems: Vec<ParseProblem<'a>>,
}

impl<'a> Notes<'a> {
    pub fn read(scan: &Scan<'a>) -> Self {
        let mut notes = Self::default();
        notes.read_lines(scan);
        notes.check_notes();
        notes
    }

    fn read_lines(&mut self, scan: &Scan<'a>) {
        let mut is_in_note = false;
        // The line of prose that ended the last note.
        let mut ending_line = None;
        let mut has_reported_orphan = false;
        for line in scan.unfenced().filter(|line| !line.trim().is_empty()) {
            if let Some(note) = Note::parse(line) {
                self.notes.push(note);
                is_in_note = true;
                has_reported_orphan = false;
            } else if let Some(attribute) = known_attribute(line) {
                if is_in_note {
                    self.add_attribute(attribute);
                } else if !has_reported_orphan {
                    self.add_orphan(attribute, ending_line);
                    has_reported_orphan = true;
                }
            } else if is_in_note {
                is_in_note = false;
                ending_line = Some(line);
            }
        }
    }

    fn add_attribute(&mut self, attribute: Attribute<'a>) {
        let Some(note) = self.notes.last_mut() else {
            return;
        };
        let slot = match attribute.name {
            SUBJECT => &mut note.subject,
            QUOTE => &mut note.quote,
            _ => &mut note.body,
        };
        if let Some(first) = slot {
            let message = format!("the note has `{}:` twice", attribute.name);
            let problem = ParseProblem::new(attribute.name, message, "keep one");
            self.problems
                .push(problem.related(first.name, "first here"));
        } else if !attribute.is_indented {
            self.problems.push(attribute.unindented_problem());
        }
        *slot = Some(attribute);
    }

    fn add_orphan(&mut self, attribute: Attribute<'a>, ending_line: Option<&'a str>) {
        self.problems
            .push(attribute.orphan_problem("note", ending_line));
        if let Some(note) = self.notes.last_mut() {
            note.may_lack_attributes = true;
        }
    }

    fn check_notes(&mut self) {
        let mut seen_ids: HashSet<&'a str> = HashSet::new();
        for note in &self.notes {
            if let Some(problem) = id_problem(note.id, seen_ids.get(note.id).copied()) {
                self.problems.push(problem);
            }
            if let Some(problem) = note.problem() {
                self.problems.push(problem);
            }
            seen_ids.insert(note.id);
        }
    }
}

fn known_attribute(line: &str) -> Option<Attribute<'_>> {
    Attribute::parse(line).filter(|attribute| matches!(attribute.name, SUBJECT | QUOTE | BODY))
}

/// A line such as `- NOTE-001: summary`, with its attributes.
#[derive(Debug, Default)]
pub struct Note<'a> {
    pub id: &'a str,
    pub summary: &'a str,
    subject: Option<Attribute<'a>>,
    quote: Option<Attribute<'a>>,
    body: Option<Attribute<'a>>,
    /// Whether attributes that belong to no note follow it.
    may_lack_attributes: bool,
}

impl<'a> Note<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let (id, summary) = id_and_title(line.trim_ascii_start().strip_prefix("- ")?)?;
        if id.strip_prefix("NOTE-")?.is_empty() {
            return None;
        }
        Some(Self {
            id,
            summary: summary.trim(),
            ..Self::default()
        })
    }

    /// The project file and the words that must stand in it, unless the note is malformed.
    pub fn anchor(&self) -> Option<(&'a str, &'a str)> {
        if self.problem().is_some() {
            return None;
        }
        Some((value_of(self.subject)?, value_of(self.quote)?))
    }

    fn problem(&self) -> Option<ParseProblem<'a>> {
        if self.summary.is_empty() {
            return Some(self.missing("summary", "write one after the colon"));
        }
        match (value_of(self.subject), value_of(self.quote)) {
            (Some(subject), Some(_)) => subject_problem(subject),
            // What is missing is probably among the orphans, which are reported already.
            _ if self.may_lack_attributes => None,
            (None, _) => {
                let help = "name the file that it is about, on an indented line";
                Some(self.missing("`SUBJECT:`", help))
            }
            (Some(_), None) => {
                let help = "quote the text that it is about, on an indented line";
                Some(self.missing("`QUOTE:`", help))
            }
        }
    }

    fn missing(&self, what: &str, help: &str) -> ParseProblem<'a> {
        let message = format!("{} has no {what}", excerpt(self.id));
        ParseProblem::new(self.id, message, help)
    }
}

/// The value, unless the attribute is absent or empty.
fn value_of(attribute: Option<Attribute<'_>>) -> Option<&str> {
    let value = attribute?.value;
    if value.is_empty() { None } else { Some(value) }
}

fn subject_problem(subject: &str) -> Option<ParseProblem<'_>> {
    if !relative_path::may_escape(subject) {
        return None;
    }
    let message = "`SUBJECT:` may lead out of the project";
    Some(ParseProblem::new(
        subject,
        message,
        "write a relative path without `..`",
    ))
}
