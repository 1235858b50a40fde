//! The line that starts a question: `## ID`, or what is left of one after an append, a merge or a
//! slip.

use super::field::BlockField;
use super::{Name, Status};
use crate::markdown::{
    Heading, Line, MARKUP_CHARS, MAX_HEADING_INDENT, indent, lost_wording, section_title,
};
use crate::model::NearMiss;
use crate::model::question_id::{ID_LABELS, has_question_prefix, id_in_title, leading_id};
use crate::text::{Span, between, line_ending, strip_bom, strip_prefix_any_case};

/// The start of a block.
#[derive(Clone, Copy, Debug)]
pub(super) struct BlockHeading<'a> {
    pub line: Line<'a>,
    /// Empty if the heading has no title.
    pub id: &'a str,
    /// The part of the line that is the heading. It is all of it, unless the heading was glued to
    /// other text.
    pub written: &'a str,
}

impl<'a> BlockHeading<'a> {
    /// The heading on `line`, if the engine starts a section there.
    pub fn parse(line: Line<'a>) -> Option<Self> {
        let text = line.prose()?;
        let title = if text == "##" {
            &text[2..]
        } else {
            section_title(text)?
        };
        Some(Self {
            line,
            id: id_in_title(title),
            written: text,
        })
    }

    /// What may have been meant as a question's heading on `line`. Only the fields under it can
    /// tell for sure.
    pub fn parse_damaged(line: Line<'a>) -> Option<Self> {
        let text = line.prose()?;
        // Most lines are passed over here: no id can do without a dash.
        memchr::memchr(b'-', text.as_bytes())?;
        if let Some(start) = find_glued_heading(text) {
            let written = &text[start..];
            return Some(Self {
                line,
                id: leading_id(written)?,
                written,
            });
        }
        if indent(text) > MAX_HEADING_INDENT {
            return None;
        }
        let id = leading_id(text)?;
        // In `question: q-1 again?` the id is only a value.
        let is_field = BlockField::parse(line).is_some_and(|field| field.name.is_some());
        if is_field {
            return None;
        }
        Some(Self {
            line,
            id,
            written: text,
        })
    }

    /// Whether it has `#` marks and the line to itself, so that nothing but a heading can have been
    /// meant.
    pub fn has_marks(&self) -> bool {
        Heading::parse_lenient(strip_bom(self.line.text)).is_some()
    }

    /// The first field called `name` in the lines `below`, which must start no further in than the
    /// heading.
    pub fn field_below(&self, below: &[Line<'a>], name: Name) -> Option<BlockField<'a>> {
        for &line in below {
            if line.fenced {
                continue;
            }
            if indent(line.text) <= indent(self.line.text)
                && let Some(field) = BlockField::parse(line)
                && field.name == Some(name)
            {
                return Some(field);
            }
            if Heading::parse_lenient(line.text).is_some() || Self::parse_damaged(line).is_some() {
                break;
            }
        }
        None
    }

    /// Whether a question's fields follow. A line without `#` marks needs a real status under it to
    /// count.
    pub fn has_status_below(&self, below: &[Line<'a>]) -> bool {
        let Some(status) = self.field_below(below, Name::Status) else {
            return false;
        };
        let first_word = status.value.split(' ').next().unwrap_or_default();
        self.has_marks() || Status::parse(first_word).is_some()
    }

    /// How to respell the heading, if the engine would miss it. `next` is the line below, in
    /// `text`.
    pub fn near_miss(&self, text: &'a str, next: Option<&Line<'a>>) -> Option<NearMiss<'a>> {
        if !has_question_prefix(self.id) {
            return None;
        }
        let id_span = Span::locate(self.id, self.written);
        let (before, after) = (&self.written[..id_span.start], &self.written[id_span.end..]);
        let is_glued = self.written.len() < self.line.text.len();
        let ends_id = after.is_empty() || after.starts_with([' ', '\t', ':']);
        if !is_glued && ends_id && strip_prefix_any_case(self.written, "## q-").is_some() {
            return None;
        }
        let line_break = if is_glued {
            line_ending(text).repeat(2)
        } else {
            String::new()
        };
        let respelt = format!(
            "{line_break}## {}{}{}",
            self.id,
            remark(before, after),
            moved_label(before)
        );
        let cause = "it wants a line of `##`, one space and the bare id";
        let miss = NearMiss::new(self.written, "a question", cause, respelt).dropping(ID_LABELS);
        Some(match next {
            Some(next) if !self.has_marks() && is_underline(next.text) => {
                miss.replacing(between(text, self.written, next.text))
            }
            _ => miss,
        })
    }
}

/// The offset of a `##` that follows other text, as it does after an append to a file with no last
/// newline.
fn find_glued_heading(text: &str) -> Option<usize> {
    let last_mark = memchr::memrchr(b'#', text.as_bytes())?;
    let before = text[..last_mark].strip_suffix('#')?.trim_end_matches('#');
    let has_text_before = before.contains(|c: char| c.is_alphanumeric() || c == '|');
    if !has_text_before || leading_id(&text[last_mark..]).is_none() {
        return None;
    }
    Some(before.len())
}

/// What follows the id in a heading, without the marks that only closed the decoration `before` it.
fn remark(before: &str, after: &str) -> String {
    let mut opener = &before[before.trim_end_matches(MARKUP_CHARS).len()..];
    // In `**Blocking: q-1**` the emphasis starts before the label.
    if opener.is_empty() && before.matches("**").count() == 1 {
        opener = "**";
    }
    let unclosed = after.replacen(opener, "", 1);
    let remark = unclosed
        .trim_start_matches([']', ')', '"', '\'', ',', ';', '.'])
        .trim_end();
    if remark.is_empty() || remark.starts_with([' ', ':']) {
        remark.into()
    } else {
        format!(" {remark}")
    }
}

/// What stands `before` the id, for the end of the heading, if it says something: `✅` or `Blocking`.
fn moved_label(before: &str) -> String {
    if lost_wording(before, "", ID_LABELS).is_none() {
        return String::new();
    }
    let is_filler =
        |c: char| c.is_whitespace() || MARKUP_CHARS.contains(&c) || "#:-–—(".contains(c);
    let label = strip_bom(before).trim_start_matches(is_filler);
    format!(
        " ({})",
        label.trim_end_matches(|c| is_filler(c) || c == '[' || c == ')')
    )
}

/// Whether `line` is the `---` or `===` that makes a heading of the line above.
fn is_underline(line: &str) -> bool {
    let marks = line.trim();
    marks.len() >= 2
        && (marks.bytes().all(|byte| byte == b'-') || marks.bytes().all(|byte| byte == b'='))
}
