//! The value of a `Dependencies:` or `depends_on:` line.

use std::collections::BTreeSet;

use super::syntax::id_at_start;
use crate::model::ParseProblem;
use crate::text::excerpt;

const WRAPPERS: [char; 7] = ['`', '"', '\'', '(', ')', '{', '}'];
const WAYS_TO_SAY_NONE: [&str; 9] = ["none", "n/a", "na", "no", "nothing", "nil", "-", "–", "—"];
const JOINING_WORDS: [&str; 4] = ["and", "&", "+", "then"];

#[derive(Debug)]
pub(super) struct Dependencies<'a> {
    /// The value, trimmed and without its brackets.
    pub value: &'a str,
    pub ids: Vec<&'a str>,
    /// The first word that is no slice id.
    invalid_word: Option<&'a str>,
}

impl<'a> Dependencies<'a> {
    /// `takes_remarks` allows a `(via ...)` after an id.
    pub fn parse(written: &'a str, takes_remarks: bool) -> Self {
        let value = written.trim().trim_matches(['[', ']']).trim();
        let mut dependencies = Self {
            value,
            ids: Vec::new(),
            invalid_word: None,
        };
        if value.eq_ignore_ascii_case("none") {
            return dependencies;
        }
        let mut rest = value;
        while !rest.is_empty() {
            if takes_remarks && let Some((id, after)) = id_with_remark(rest) {
                dependencies.ids.push(id);
                rest = after;
                continue;
            }
            let (word, after) = rest.split_once(is_separator).unwrap_or((rest, ""));
            let word = word.trim_matches(WRAPPERS);
            rest = after.trim_start();
            if is_id(word) {
                dependencies.ids.push(word);
            } else if !word.is_empty() && dependencies.invalid_word.is_none() {
                dependencies.invalid_word = Some(word);
            }
        }
        dependencies
    }

    pub fn id_set(&self) -> BTreeSet<&'a str> {
        self.ids.iter().copied().collect()
    }

    pub fn problem(&self) -> Option<ParseProblem<'a>> {
        let word = self.invalid_word?;
        if self.means_none() {
            let message = format!(
                "the engine reads `{}` as a list of slices",
                excerpt(self.value)
            );
            let help = "it knows only a bare `none` or `[]` for no dependencies";
            return Some(
                ParseProblem::new(self.value, message, help)
                    .respell(self.value, "none")
                    .dropping(self.value)
                    .uncertain(),
            );
        }
        let message = format!("`{}` is not a slice id", excerpt(word));
        let help = "list whole ids such as SLICE-001, with commas between and no remarks";
        let mut problem = ParseProblem::new(word, message, help);
        if let Some(list) = self.as_plain_list() {
            problem = problem
                .respell(self.value, list)
                .dropping(self.value)
                .uncertain();
        }
        Some(problem)
    }

    /// The value as the engine wants it, if it is plain what was meant.
    pub fn corrected(&self) -> Option<String> {
        if self.means_none() {
            Some("none".into())
        } else {
            self.as_plain_list()
        }
    }

    fn means_none(&self) -> bool {
        let bare = self
            .value
            .trim_matches(|c| WRAPPERS.contains(&c) || matches!(c, '*' | '_' | '.'));
        WAYS_TO_SAY_NONE
            .iter()
            .any(|word| bare.eq_ignore_ascii_case(word))
    }

    /// The ids alone, if nothing else in the value carries meaning.
    fn as_plain_list(&self) -> Option<String> {
        let mut ids = Vec::new();
        for word in self.value.split(is_separator) {
            let word = word.trim_matches(WRAPPERS).trim_matches(['*', '.']);
            if is_id(word) {
                ids.push(word);
            } else if !word.is_empty() && !JOINING_WORDS.contains(&word) {
                return None;
            }
        }
        if ids.is_empty() {
            None
        } else {
            Some(ids.join(", "))
        }
    }
}

fn is_separator(character: char) -> bool {
    matches!(character, ',' | ';') || character.is_whitespace()
}

fn is_id(word: &str) -> bool {
    id_at_start(word) == Some(word)
}

/// The id of the `SLICE-001 (via ...)` that `text` starts with, and what follows the remark.
fn id_with_remark(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start_matches(['`', '"', '\'']);
    let id = id_at_start(text)?;
    let after_id = text[id.len()..].trim_start_matches(['`', '"', '\'', ' ', '\t']);
    let remark = after_id.strip_prefix("(via ")?;
    let (reason, rest) = remark.split_at(remark.find(['(', ')'])?);
    if reason.trim().is_empty() {
        return None;
    }
    Some((id, rest.strip_prefix(')')?))
}
