//! The criteria as DevRites 6 finds them. It insists that they have their one section.

use super::criteria::{ID_LENGTH, TITLE, criterion_tokens, ends_section, is_engine_heading};
use crate::markdown::{Heading, MARKUP_CHARS, Scan, list_item};
use crate::model::ParseProblem;
use crate::model::ids::is_word_byte;
use crate::text::{Span, excerpt};

#[derive(Clone, Debug, Default)]
pub struct PlacedCriteria<'a> {
    /// Each id under `## Acceptance criteria`, with repeats.
    pub criteria: Vec<&'a str>,
    /// Other headings about criteria, and ids that do not have three digits.
    malformed: Vec<ParseProblem<'a>>,
    declared_elsewhere: Vec<ParseProblem<'a>>,
    no_criterion: Option<ParseProblem<'a>>,
}

/// Where in the spec a line is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Section,
    /// Under another heading about acceptance criteria, which has this level. That heading is
    /// reported, and so its criteria are not.
    OtherSection(usize),
    Elsewhere,
}

impl<'a> PlacedCriteria<'a> {
    pub fn read(scan: &Scan<'a>) -> Self {
        let text = scan.text();
        let mut placed = Self::default();
        let mut heading = None;
        let mut place = Place::Elsewhere;
        // The whole lines of the section, for an id may follow a comment on its line.
        let mut section = Span::at(text.len());
        for line in scan.prose_lines() {
            let start = Span::locate(line, text).start;
            if place == Place::Section && ends_section(line, false) {
                section.end = start;
                place = Place::Elsewhere;
            }
            if heading.is_none() && is_engine_heading(line) {
                heading = Some(line.trim());
                section.start = start;
                place = Place::Section;
            } else {
                place = placed.read_line(line, place);
            }
        }
        placed.read_ids(scan, section, heading);
        placed
    }

    /// What blocks the workspace. Only a current engine minds a criterion that is declared elsewhere.
    pub fn problems(&self, is_current: bool) -> Vec<ParseProblem<'a>> {
        let mut problems = self.malformed.clone();
        if is_current {
            problems.extend_from_slice(&self.declared_elsewhere);
        }
        // Any of those is the reason why the section is empty.
        if problems.is_empty() {
            problems.extend(self.no_criterion.clone());
        }
        problems
    }

    /// Gives the place of the line that follows.
    fn read_line(&mut self, line: &'a str, mut place: Place) -> Place {
        if let Some(heading) = Heading::parse(line) {
            if matches!(place, Place::OtherSection(level) if heading.level <= level) {
                place = Place::Elsewhere;
            }
            if heading.title.to_lowercase().contains("acceptance criteria") {
                let message = format!("only one heading, `## {TITLE}`, may have these words");
                let help = "gather the criteria there, and reword this heading";
                self.malformed
                    .push(ParseProblem::new(line.trim(), message, help));
                if place == Place::Elsewhere {
                    place = Place::OtherSection(heading.level);
                }
            }
        }
        if place == Place::Elsewhere
            && let Some(id) = declared_id(line)
        {
            let message = format!("{id} is declared outside `## {TITLE}`");
            let help = "move it there, or only mention it here, as in `(AC-001)`";
            self.declared_elsewhere
                .push(ParseProblem::new(id, message, help));
        }
        place
    }

    fn read_ids(&mut self, scan: &Scan<'a>, section: Span, heading: Option<&'a str>) {
        let text = scan.text();

        let mut first_id = None;
        for id in criterion_tokens(text) {
            let span = Span::locate(id, text);
            let before = text.as_bytes()[..span.start].last();
            let is_in_word = before.is_some_and(is_word_byte)
                || text.as_bytes().get(span.end).is_some_and(is_word_byte);
            if is_in_word || scan.is_example_at(span.start) {
                continue;
            }
            first_id = first_id.or(Some(id));
            if id.len() != ID_LENGTH {
                let message = format!("{} does not have three digits", excerpt(id));
                let help = "write it as in `AC-001`, in every file";
                self.malformed.push(ParseProblem::new(id, message, help));
            } else if section.covers(span) {
                self.criteria.push(id);
            }
        }
        if self.criteria.is_empty()
            && let Some(place) = heading.or(first_id)
        {
            let message = format!("the spec has no criterion under `## {TITLE}`");
            let help = "list each there, as in `- AC-001: what must hold`";
            self.no_criterion = Some(ParseProblem::new(place, message, help));
        }
    }
}

/// The id of a line such as `- AC-001: text`, `| AC-001 | text |` or `### AC-001 — title`.
fn declared_id(line: &str) -> Option<&str> {
    let item = list_item(line)
        .unwrap_or(line)
        .trim_start_matches([' ', '\t', '#', '|'])
        .trim_start_matches(MARKUP_CHARS);
    let id = criterion_tokens(item.get(..ID_LENGTH)?).next()?;
    if id.len() != ID_LENGTH {
        return None;
    }
    let after = item[ID_LENGTH..].trim_start_matches(MARKUP_CHARS);
    let unpadded = after.trim_start();
    let has_dash = unpadded.len() < after.len() && unpadded.starts_with(['-', '–', '—']);
    if has_dash || unpadded.starts_with([':', '|']) {
        Some(id)
    } else {
        None
    }
}
