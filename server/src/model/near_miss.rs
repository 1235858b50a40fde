//! Lines whose meaning is plain, but which the engine would not read.

/// A stretch of text that is almost what the engine wants.
#[derive(Clone, Debug)]
pub struct NearMiss<'a> {
    /// The line to point at.
    pub line: &'a str,
    /// What the engine would take the line for, as in "a gate".
    pub meant: String,
    /// Why it does not, as in "its bullet is not `-`".
    pub cause: &'static str,
    /// The text to replace.
    pub written: &'a str,
    pub respelt: String,
    /// What to do, where quoting the first line of `respelt` would not say it.
    pub advice: Option<&'static str>,
    /// The words that `respelt` is there to replace.
    pub expendable: &'a str,
}

impl<'a> NearMiss<'a> {
    /// A near miss that is mended by respelling all of `line`.
    pub fn new(
        line: &'a str,
        meant: impl Into<String>,
        cause: &'static str,
        respelt: String,
    ) -> Self {
        Self {
            line,
            meant: meant.into(),
            cause,
            written: line,
            respelt,
            advice: None,
            expendable: "",
        }
    }

    /// The same near miss, mended by replacing only `written`.
    pub fn replacing(self, written: &'a str) -> Self {
        Self { written, ..self }
    }

    /// The same near miss, whose fix is there to replace these `words`.
    pub fn dropping(self, words: &'a str) -> Self {
        Self {
            expendable: words,
            ..self
        }
    }

    pub fn advise(self, advice: &'static str) -> Self {
        Self {
            advice: Some(advice),
            ..self
        }
    }
}

/// `key: value`, with no blank after the colon of an empty field.
pub fn field_line(key: &str, value: &str) -> String {
    if value.is_empty() {
        format!("{key}:")
    } else {
        format!("{key}: {value}")
    }
}
