//! Places where a file breaks its own grammar.

use std::borrow::Cow;

use super::NearMiss;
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
