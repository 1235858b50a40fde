//! The list of what a resolve may replace, and the check before every write.
//!
//! An edit that only adds text needs no excuse. Any other must name the [`Part`] that it replaces,
//! and the bytes in its range must be such a part. Nothing outside that range is looked at, so no
//! other text in the file can pass for a part, or stand in the way of a resolve.

use super::{Request, ResolveError};
use crate::markdown::{Row, indent, list_item};
use crate::model::questions::{Name, Status, value_on_one_line};
use crate::model::{CursorField, Key, pause_key};
use crate::text::{Edit, Span, line_ending, line_number};

/// All that a resolve may replace or remove.
#[derive(Clone, Copy, Debug)]
pub(super) enum Part<'a> {
    /// The `open` of a question.
    OpenStatus,
    /// The value of its `answered_at`.
    AnsweredAt,
    /// The line of its `answered_by`.
    AnsweredBy,
    /// The value of its `answer`, if this request may replace it.
    Answer(&'a Request),
    /// The `Answer` cell of its row, if this request may replace it, or it is among these drafts.
    AnswerCell(&'a Request, &'a [String]),
    /// The key `answer`, which becomes `draft`.
    AnswerKey,
    /// The `Awaiting human` heading.
    PauseHeading,
    /// A row of the pause's table, or a field with a known key and the lines that continue it.
    PauseField,
    BlankLine,
    /// The value of the cursor's status or next action, or an id in that.
    CursorValue,
}

impl Part<'_> {
    fn matches(self, bytes: &str) -> bool {
        let is_one_line = !bytes.trim_end().contains('\n');
        match self {
            Self::OpenStatus => Status::parse(bytes.trim()) == Some(Status::Open),
            Self::AnsweredAt | Self::CursorValue => is_one_line,
            Self::AnsweredBy => {
                let key = bytes.split(':').next().unwrap_or_default();
                is_one_line && key.eq_ignore_ascii_case(Name::AnsweredBy.as_str())
            }
            Self::Answer(request) => request.may_replace(&value_on_one_line(bytes)),
            Self::AnswerCell(request, drafts) => {
                let typed = bytes.trim().replace("\\|", "|");
                request.may_replace(&typed) || drafts.contains(&typed)
            }
            Self::AnswerKey => Name::parse(bytes) == Some(Name::Answer),
            Self::PauseHeading => is_one_line && bytes.to_ascii_lowercase().contains("awaiting"),
            Self::PauseField => is_pause_field(bytes),
            Self::BlankLine => bytes.trim().is_empty(),
        }
    }
}

fn is_pause_field(bytes: &str) -> bool {
    let mut lines = bytes.lines();
    let first = lines.next().unwrap_or_default();
    if Row::parse_lenient(first).is_some() {
        return lines.next().is_none();
    }
    let is_id = CursorField::parse(first, 0).is_some_and(|field| field.key == Key::QuestionId);
    if !is_id && pause_key(first).is_none() {
        return false;
    }
    // At the margin, only a numbered option or the rest of a sentence continues a field.
    lines.all(|line| {
        let is_option = list_item(line).is_some() && line.starts_with(|c: char| c.is_ascii_digit());
        let is_wrapped = line.starts_with(char::is_lowercase) && !line.contains(": ");
        line.trim().is_empty() || indent(line) > 0 || is_option || is_wrapped
    })
}

/// The edits to one file. There is no other way to change it.
pub(super) struct CheckedEdits<'a> {
    text: &'a str,
    edits: Vec<Edit>,
    /// The first range that is not the part which it was said to be.
    unnamed: Option<Span>,
}

impl<'a> CheckedEdits<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            edits: Vec::new(),
            unnamed: None,
        }
    }

    /// Refuses the edits to the file called `file` if one replaces more than the part that it names.
    pub fn check(&self, file: &'static str) -> Result<(), ResolveError> {
        let Some(span) = self.unnamed else {
            return Ok(());
        };
        let bytes = span.slice(self.text);
        Err(ResolveError::WouldLoseText {
            file,
            line: line_number(self.text, bytes),
            text: bytes.trim().into(),
        })
    }

    pub fn insert(&mut self, offset: usize, text: impl Into<String>) {
        self.edits.push(Edit::insert(offset, text));
    }

    /// Adds `text` right after the slice `anchor` of the file.
    pub fn insert_after(&mut self, anchor: &str, text: impl Into<String>) {
        self.insert(Span::locate(anchor, self.text).end, text);
    }

    /// Puts `new` in the place of `old`, a slice of the file that must be this `part`.
    pub fn replace(&mut self, part: Part, old: &str, new: impl Into<String>) {
        let span = Span::locate(old, self.text);
        if !part.matches(span.slice(self.text)) {
            self.unnamed.get_or_insert(span);
        }
        self.edits.push(Edit::replace(span, new));
    }

    pub fn remove(&mut self, part: Part, old: &str) {
        self.replace(part, old, "");
    }

    /// Like [`Self::replace`], for a value that follows a colon and may need a blank before it.
    pub fn set_value(&mut self, part: Part, old: &str, value: &str) {
        let before = &self.text[..Span::locate(old, self.text).start];
        let needs_blank = before.ends_with(':') && !old.starts_with(|c: char| !c.is_whitespace());
        let blank = if needs_blank { " " } else { "" };
        self.replace(part, old, format!("{blank}{value}"));
    }
}

/// Applies the edits that `plan` makes for `text`, which is that of the file called `file`.
///
/// The plan sees a text whose last line is ended too, so that it can add a line after any other. A
/// text that had no last newline gets none.
pub(super) fn edit_file(
    file: &'static str,
    text: &str,
    plan: impl FnOnce(&str, &mut CheckedEdits),
) -> Result<String, ResolveError> {
    let added = if text.is_empty() || text.ends_with('\n') {
        ""
    } else {
        line_ending(text)
    };
    let ended = format!("{text}{added}");
    let mut checked = CheckedEdits::new(&ended);
    plan(&ended, &mut checked);
    checked.check(file)?;
    let mut result = Edit::apply_all(checked.edits, &ended);
    if result.ends_with(added) {
        result.truncate(result.len() - added.len());
    }
    Ok(result)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The line that is named if an edit removes all of `bytes` as this `part`.
    fn refused_line(part: Part, bytes: &str) -> Option<usize> {
        let outcome = edit_file("a file", &format!("# Title\n{bytes}\n"), |text, edits| {
            edits.remove(part, &text["# Title\n".len()..text.len() - 1]);
        });
        match outcome {
            Ok(result) => {
                assert_eq!(result, "# Title\n\n");
                None
            }
            Err(ResolveError::WouldLoseText { line, .. }) => Some(line),
            Err(other) => panic!("{other}"),
        }
    }

    #[test]
    fn a_range_goes_only_if_it_is_the_part_that_the_edit_names() {
        let yes = Request::close("q-1", Status::Answered, "Yes").unwrap();
        let drafts = ["No | never".to_owned()];
        let cases: [(Part, &[&str], &[&str]); 10] = [
            (
                Part::OpenStatus,
                &["Open"],
                &["answered", "open\nstatus: open"],
            ),
            (
                Part::AnsweredAt,
                &["soon", "<YYYY-MM-DDTHH:MM:SSZ>"],
                &["soon\nanswer: No"],
            ),
            (
                Part::AnsweredBy,
                &["answered_by: agent"],
                &["- Answered by: the steward", "  answered_by: human"],
            ),
            (
                Part::Answer(&yes),
                &["", "(Pending)", "Yes", "|\n    Yes"],
                &["Yes, but", "Yes\n  not yet"],
            ),
            (
                Part::AnswerCell(&yes, &drafts),
                &[" - ", "No \\| never"],
                &["No"],
            ),
            (Part::AnswerKey, &["answer"], &["answer: No"]),
            (
                Part::PauseHeading,
                &["## Awaiting human"],
                &["## Log", "## Awaiting human\nA note."],
            ),
            (
                Part::PauseField,
                &[
                    "- qid: q-1",
                    "| owner | me |",
                    "- question: Move it - 2026-03-09?\n  Or not?",
                ],
                &[
                    "- Risk: low",
                    "A note.",
                    "- gate: blocking\n- 2026-03-05 build: paused",
                    "- question: Why?\nNote: the key expires",
                    "| gate | blocking |\nA note.",
                ],
            ),
            (Part::BlankLine, &[" "], &["A note."]),
            (
                Part::CursorValue,
                &["awaiting_human"],
                &["wait\n- Risk: low"],
            ),
        ];
        for (part, named, unnamed) in cases {
            for bytes in named {
                assert_eq!(refused_line(part, bytes), None, "{part:?} {bytes:?}");
            }
            for bytes in unnamed {
                assert_eq!(refused_line(part, bytes), Some(2), "{part:?} {bytes:?}");
            }
        }
    }
}
