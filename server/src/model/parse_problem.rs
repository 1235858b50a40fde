//! Places where a file breaks its own grammar, and lines whose meaning is plain but which the engine
//! would not read.

use std::borrow::Cow;

use crate::text::{BOM, excerpt, strip_bom};

/// What a reader found wrong. The rule that owns the file decides whether it is reported.
#[derive(Clone, Debug)]
pub struct ParseProblem<'a> {
    /// The text to point at.
    pub at: &'a str,
    pub problem: String,
    pub help: String,
    /// Other places in the same file, each with a label.
    pub related: Vec<(&'a str, &'static str)>,
    pub replacement: Option<Replacement<'a>>,
    /// Whether it is about the file as a whole, as when that has no slices, and not about `at`.
    pub is_about_file: bool,
}

/// A replacement that removes a problem.
#[derive(Clone, Debug)]
pub struct Replacement<'a> {
    pub title: String,
    pub written: &'a str,
    pub respelt: String,
    /// Whether another outcome may be the right one.
    pub is_guess: bool,
    /// The words that it is there to replace. If any other goes, it is said to lose text.
    pub expendable: &'a str,
}

impl<'a> ParseProblem<'a> {
    pub fn new(at: &'a str, problem: impl Into<String>, help: impl Into<String>) -> Self {
        Self {
            at,
            problem: problem.into(),
            help: help.into(),
            related: Vec::new(),
            replacement: None,
            is_about_file: false,
        }
    }

    /// A problem of `text` as a whole, which goes on its first line.
    pub fn in_file(text: &'a str, problem: impl Into<String>, help: impl Into<String>) -> Self {
        let body = strip_bom(text);
        Self {
            is_about_file: true,
            ..Self::new(body.lines().next().unwrap_or(body), problem, help)
        }
    }

    /// `line` would be read as `meant` if it were spelt `respelt`, unless a byte order mark is in
    /// the way.
    pub fn near_miss(line: &'a str, meant: &str, cause: &'static str, respelt: String) -> Self {
        let Some(visible) = line.strip_prefix(BOM) else {
            return NearMiss::new(line, meant, cause, respelt).into();
        };
        // Editors hide the mark, so no edit of ours could remove it.
        let message =
            format!("the engine does not read this as {meant}: a byte order mark stands before it");
        let help = "save the file as UTF-8 without a BOM, or start it with a title line";
        Self::new(visible, message, help)
    }

    pub fn related(mut self, at: &'a str, label: &'static str) -> Self {
        self.related.push((at, label));
        self
    }

    /// Offers a fix, called `title`, that puts `respelt` in the place of `written`.
    pub fn with_replacement(
        mut self,
        title: impl Into<String>,
        written: &'a str,
        respelt: impl Into<String>,
    ) -> Self {
        self.replacement = Some(Replacement {
            title: title.into(),
            written,
            respelt: respelt.into(),
            is_guess: false,
            expendable: "",
        });
        self
    }

    /// Marks the fix as one that a person should see first, since it guesses.
    pub fn uncertain(mut self) -> Self {
        if let Some(replacement) = &mut self.replacement {
            replacement.is_guess = true;
        }
        self
    }

    /// Names the `words` that the fix is there to replace, such as a misspelt key.
    pub fn dropping(mut self, words: &'a str) -> Self {
        if let Some(replacement) = &mut self.replacement {
            replacement.expendable = words;
        }
        self
    }

    /// Offers to put `respelt` in the place of `written`.
    pub fn respell(self, written: &'a str, respelt: impl Into<String>) -> Self {
        let respelt = respelt.into();
        self.with_replacement(
            format!("Respell as `{}`", first_line(&respelt)),
            written,
            respelt,
        )
    }
}

impl<'a> From<NearMiss<'a>> for ParseProblem<'a> {
    fn from(miss: NearMiss<'a>) -> Self {
        let place = miss.line.trim();
        let message = format!(
            "the engine does not read this as {}: {}",
            miss.meant, miss.cause
        );
        let advice = match miss.advice {
            Some(advice) => advice,
            None if miss.respelt.is_empty() => "remove the blank line",
            None => {
                let help = format!("write `{}`", first_line(&miss.respelt));
                return Self::new(place, message, help)
                    .respell(miss.written, miss.respelt)
                    .dropping(miss.expendable);
            }
        };
        Self::new(place, message, advice)
            .with_replacement(capitalized(advice), miss.written, miss.respelt)
            .dropping(miss.expendable)
    }
}

fn capitalized(sentence: &str) -> String {
    let (initial, rest) = sentence.split_at(1);
    initial.to_uppercase() + rest
}

/// As much of a respelling as a message shows.
fn first_line(respelt: &str) -> Cow<'_, str> {
    excerpt(respelt.trim().lines().next().unwrap_or_default())
}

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
