//! One line of `state.md`, read as a field of the cursor.

use super::cursor_key::STATUSES;
use super::near_miss::field_line;
use super::question_id::decorated_id;
use super::{Key, NearMiss, Phase};
use crate::markdown::{Field, Row, unwrap_markup};
use crate::text::nearest;

const WAYS_TO_SAY_NO_PAUSE: [&str; 5] = ["-", "–", "—", "n/a", "null"];

/// A known key and its value, in either encoding.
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
        let field = match Row::parse(line).filter(|row| row.raw_cells().nth(1).is_some()) {
            Some(row) => Self::from_row(row, line, number),
            None => {
                Self::from_colon(line, number).or_else(|| Self::from_unclosed_row(line, number))
            }
        };
        Some(field?.without_markup().with_bare_question_id())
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
        let field = Self::new(
            row.raw_cells().next()?.trim(),
            row.raw_cells().nth(1)?.trim(),
            line,
            number,
        )?;
        // The engine cuts a value at `\|` too, but free text is only ever shown or replaced whole.
        let whole_cell = row
            .cells()
            .nth(1)
            .filter(|_| row.is_closed() && field.key == Key::NextAction);
        Some(Self {
            is_row: true,
            value: whole_cell.map_or(field.value, str::trim),
            ..field
        })
    }

    fn from_unclosed_row(line: &'a str, number: usize) -> Option<Self> {
        let row = Row::parse_lenient(line)?;
        let field = Self::from_row(row, line, number)?;
        let miss = field.miss(
            "the row has no closing `|`",
            format!("{} |", line.trim_end()),
        );
        Some(Self {
            key_is_seen: false,
            near_miss: Some(miss),
            ..field
        })
    }

    fn from_colon(line: &'a str, number: usize) -> Option<Self> {
        let written = Field::parse(line)?;
        let field = Self::new(written.key, written.value, line, number)?;
        let key_is_seen = !written.lead.contains(char::is_alphanumeric);
        // The engine cuts the phase at its first blank, and so may never come to the closing mark.
        let is_cut_off = || {
            field.key == Key::Phase
                && line
                    .split(':')
                    .nth(1)
                    .map(str::trim)
                    .and_then(Phase::parse)
                    .is_some()
        };
        let (cause, lead) = match (key_is_seen, written.emphasis_in_value && !is_cut_off()) {
            (false, _) => ("the number or tick before it becomes part of the key", "- "),
            (true, true) => (
                "the emphasis on its key becomes part of the value",
                written.lead,
            ),
            (true, false) => return Some(field),
        };
        let miss = field.miss(
            cause,
            format!("{lead}{}", field_line(written.key, field.bare_value())),
        );
        Some(Self {
            key_is_seen,
            near_miss: Some(miss),
            ..field
        })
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

    fn without_markup(self) -> Self {
        let value = self.bare_value();
        if value.len() == self.value.len() || self.near_miss.is_some() {
            return Self { value, ..self };
        }
        let miss = self
            .miss("the marks around its value become part of it", value.into())
            .replacing(self.value);
        Self {
            value,
            near_miss: Some(miss),
            ..self
        }
    }

    /// Reads `q-1 (asked today)` as its id, and a dash or `n/a` as no pause. The engine takes each
    /// for an id as it is.
    fn with_bare_question_id(self) -> Self {
        if self.key != Key::QuestionId {
            return self;
        }
        let (value, miss) = if WAYS_TO_SAY_NO_PAUSE.iter().any(|word| self.is(word)) {
            let cause = "it takes any value for a question's id";
            let miss = NearMiss::new(self.line, "\"no pause\"", cause, String::new())
                .advise("leave the value empty");
            (&self.value[..0], miss)
        } else if let Some(id) = decorated_id(self.value) {
            (
                id,
                self.miss("the text around the id becomes part of it", id.into()),
            )
        } else {
            return self;
        };
        let near_miss = self.near_miss.clone().unwrap_or(miss.replacing(self.value));
        Self {
            value,
            near_miss: Some(near_miss),
            ..self
        }
    }

    fn miss(&self, cause: &'static str, respelt: String) -> NearMiss<'a> {
        NearMiss::new(
            self.line,
            format!("the `{}` field", self.key.name()),
            cause,
            respelt,
        )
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
