//! One line of `state.md`, read as a field of the cursor.

use super::cursor_key::STATUSES;
use super::parse_problem::field_line;
use super::question_id::decorated_id;
use super::{Key, NearMiss, Phase};
use crate::markdown::{Field, Row, unwrap_markup};
use crate::text::nearest;

const WAYS_TO_SAY_NO_PAUSE: [&str; 5] = ["-", "–", "—", "n/a", "null"];

/// A known key and its value, from a table row or from a `key: value` line.
#[derive(Clone, Debug)]
pub struct CursorField<'a> {
    pub key: Key,
    pub key_text: &'a str,
    /// The value that the writer meant.
    pub value: &'a str,
    pub line: &'a str,
    /// The index of the line in its file.
    pub number: usize,
    pub is_row: bool,
    /// Whether a row of dashes under it makes it the header of some other table, such as
    /// `| Phase | Date |`.
    pub is_caption: bool,
    /// Whether the engine finds the key here, even if it then misreads the value.
    pub key_is_seen: bool,
    pub near_miss: Option<NearMiss<'a>>,
    /// Whether the line is part of an entry under `Awaiting human`.
    pub in_pause: bool,
    /// Whether this is the phase's row and a BOM stands before it, so that the engine does not see
    /// a row.
    pub follows_bom: bool,
}

impl<'a> CursorField<'a> {
    pub fn parse(line: &'a str, number: usize) -> Option<Self> {
        let mut field = if let Some(row) = Row::parse(line)
            && row.raw_cells().nth(1).is_some()
        {
            Self::from_row(row, line, number)?
        } else {
            Self::from_colon(line, number).or_else(|| Self::from_unclosed_row(line, number))?
        };
        field.strip_markup();
        if field.key == Key::QuestionId {
            field.strip_text_around_id();
        }
        Some(field)
    }

    fn new(key_text: &'a str, value: &'a str, line: &'a str, number: usize) -> Option<Self> {
        let key = Key::parse(key_text)?;
        Some(Self {
            key,
            key_text,
            value,
            line,
            number,
            is_row: false,
            is_caption: false,
            key_is_seen: true,
            near_miss: None,
            in_pause: false,
            follows_bom: false,
        })
    }

    fn from_row(row: Row<'a>, line: &'a str, number: usize) -> Option<Self> {
        let mut cells = row.raw_cells();
        let key = cells.next()?.trim();
        let value = cells.next()?.trim();
        let mut field = Self::new(key, value, line, number)?;
        field.is_row = true;
        // The engine cuts a value at `\|` too, but free text is only ever shown or replaced whole.
        if field.key == Key::NextAction
            && row.is_closed()
            && let Some(whole_cell) = row.cells().nth(1)
        {
            field.value = whole_cell.trim();
        }
        Some(field)
    }

    fn from_unclosed_row(line: &'a str, number: usize) -> Option<Self> {
        let mut field = Self::from_row(Row::parse_lenient(line)?, line, number)?;
        let respelt = format!("{} |", line.trim_end());
        field.near_miss = Some(field.new_near_miss("the row has no closing `|`", respelt));
        field.key_is_seen = false;
        Some(field)
    }

    fn from_colon(line: &'a str, number: usize) -> Option<Self> {
        let written = Field::parse(line)?;
        let mut field = Self::new(written.key, written.value, line, number)?;
        field.key_is_seen = !written.lead.contains(char::is_alphanumeric);
        let (cause, lead) = if !field.key_is_seen {
            ("the number or tick before it becomes part of the key", "- ")
        } else if written.emphasis_in_value && !field.is_phase_before_closing_mark() {
            (
                "the emphasis on its key becomes part of the value",
                written.lead,
            )
        } else {
            return Some(field);
        };
        let respelt = format!("{lead}{}", field_line(written.key, field.bare_value()));
        field.near_miss = Some(field.new_near_miss(cause, respelt));
        Some(field)
    }

    /// The engine cuts the phase at its first blank, so in `**Phase: build (slice 2)**` it never
    /// comes to the closing mark.
    fn is_phase_before_closing_mark(&self) -> bool {
        let after_colon = self.line.split(':').nth(1).unwrap_or_default();
        self.key == Key::Phase && Phase::parse(after_colon.trim()).is_some()
    }

    /// The value without backticks or emphasis, for the keys whose value is one word of a fixed
    /// kind.
    fn bare_value(&self) -> &'a str {
        let is_word = matches!(self.key, Key::Phase | Key::Status | Key::QuestionId);
        if is_word {
            unwrap_markup(self.value)
        } else {
            self.value
        }
    }

    fn strip_markup(&mut self) {
        let bare = self.bare_value();
        if bare.len() < self.value.len() {
            let cause = "the marks around its value become part of it";
            self.correct_value(bare, self.new_near_miss(cause, bare.into()));
        }
    }

    /// Reads `q-1 (asked today)` as its id, and a dash or `n/a` as no pause. The engine takes each
    /// for an id as it is.
    fn strip_text_around_id(&mut self) {
        if WAYS_TO_SAY_NO_PAUSE.iter().any(|word| self.is(word)) {
            let cause = "it takes any value for a question's id";
            let near_miss =
                NearMiss::new(self.line, "\"no pause\"", cause, String::new()).dropping(self.value);
            self.correct_value(&self.value[..0], near_miss.advise("leave the value empty"));
        } else if let Some(id) = decorated_id(self.value) {
            let cause = "the text around the id becomes part of it";
            self.correct_value(id, self.new_near_miss(cause, id.into()));
        }
    }

    /// Takes the value that was `meant`. A line keeps only its first near miss.
    fn correct_value(&mut self, meant: &'a str, near_miss: NearMiss<'a>) {
        if self.near_miss.is_none() {
            self.near_miss = Some(near_miss.replacing(self.value));
        }
        self.value = meant;
    }

    fn new_near_miss(&self, cause: &'static str, respelt: String) -> NearMiss<'a> {
        let meant = format!("the `{}` field", self.key.name());
        NearMiss::new(self.line, meant, cause, respelt)
    }

    /// The value, or the whole line where the value is empty: something to point at.
    pub fn value_or_line(&self) -> &'a str {
        if self.value.is_empty() {
            self.line.trim()
        } else {
            self.value
        }
    }

    /// Whether the value is neither empty nor `none`.
    pub fn is_set(&self) -> bool {
        !self.value.is_empty() && !self.is("none")
    }

    /// Whether this is the role of a release. The engine compares it exactly.
    pub fn is_release(&self) -> bool {
        self.value == "release"
    }

    /// Whether the value of a `status` field is a sentence: several words that start with no
    /// status.
    pub fn is_prose(&self) -> bool {
        let Some((first_word, _)) = self.value.split_once(char::is_whitespace) else {
            return false;
        };
        let first_word = first_word.trim_matches(|c: char| !c.is_alphanumeric());
        // `awaiting human` is a misspelt status.
        nearest(self.value, STATUSES).is_none()
            && !STATUSES
                .iter()
                .any(|status| status.eq_ignore_ascii_case(first_word))
    }

    pub fn is(&self, value: &str) -> bool {
        self.value.eq_ignore_ascii_case(value)
    }
}
