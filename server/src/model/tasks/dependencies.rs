//! The value of a `Dependencies:` or `depends_on:` line.

use std::collections::BTreeSet;

use super::id_at_start;
use crate::model::ParseProblem;
use crate::text::{excerpt, strip_prefix_any_case};

const WRAPPERS: [char; 7] = ['`', '"', '\'', '(', ')', '{', '}'];
const WAYS_TO_SAY_NONE: [&str; 9] = ["none", "n/a", "na", "no", "nothing", "nil", "-", "–", "—"];
const JOINING_WORDS: [&str; 4] = ["and", "&", "+", "then"];

#[derive(Debug)]
pub(super) struct Dependencies<'a> {
    /// The value, trimmed and without its brackets.
    pub value: &'a str,
    pub ids: Vec<&'a str>,
    /// The words that are no slice id.
    strays: Vec<&'a str>,
}

impl<'a> Dependencies<'a> {
    /// `takes_remarks` allows a `(via ...)` after an id.
    pub fn parse(written: &'a str, takes_remarks: bool) -> Self {
        let value = written.trim().trim_matches(['[', ']']).trim();
        let mut parsed = Self {
            value,
            ids: Vec::new(),
            strays: Vec::new(),
        };
        let mut rest = if value.eq_ignore_ascii_case("none") {
            ""
        } else {
            value
        };
        // Remarks can only end where there is a bracket, which keeps the search for one linear.
        let after_last_bracket = value.rsplit(')').next().unwrap_or_default().len();
        while !rest.is_empty() {
            let (word, after) = rest.split_once(is_separator).unwrap_or((rest, ""));
            let word = word.trim_matches(WRAPPERS);
            rest = after.trim_start();
            if is_id(word) {
                parsed.ids.push(word);
                let remark = rest
                    .strip_prefix("(via ")
                    .filter(|remark| remark.len() > after_last_bracket);
                let after_remark = remark
                    .filter(|_| takes_remarks)
                    .and_then(|text| text.split_once(')'));
                rest = after_remark.map_or(rest, |(_, after)| after);
            } else if !word.is_empty() {
                parsed.strays.push(word);
            }
        }
        parsed
    }

    pub fn set(&self) -> BTreeSet<&'a str> {
        self.ids.iter().copied().collect()
    }

    pub fn flaw(&self) -> Option<ParseProblem<'a>> {
        let stray = *self.strays.first()?;
        if self.means_none() {
            let problem = format!(
                "the engine reads `{}` as a list of slices",
                excerpt(self.value)
            );
            let help = "it knows only a bare `none` or `[]` for no dependencies";
            return Some(ParseProblem::new(self.value, problem, help).respell(self.value, "none"));
        }
        let problem = format!("`{}` is not a slice id", excerpt(stray));
        let flaw = ParseProblem::new(
            stray,
            problem,
            "list whole ids such as SLICE-001, with commas between and no remarks",
        );
        Some(match self.as_plain_list() {
            Some(list) => flaw.respell(self.value, list),
            None => flaw,
        })
    }

    fn means_none(&self) -> bool {
        let bare = self
            .value
            .trim_matches(|c| WRAPPERS.contains(&c) || matches!(c, '*' | '_' | '.'));
        WAYS_TO_SAY_NONE
            .iter()
            .any(|word| strip_prefix_any_case(bare, word) == Some(""))
    }

    /// The ids alone, if nothing else in the value carries meaning.
    fn as_plain_list(&self) -> Option<String> {
        let words = self
            .value
            .split(is_separator)
            .map(|word| word.trim_matches(WRAPPERS).trim_matches(['*', '.']));
        let ids: Vec<&str> = words
            .filter(|word| !word.is_empty() && !JOINING_WORDS.contains(word))
            .collect();
        (!ids.is_empty() && ids.iter().all(|id| is_id(id))).then(|| ids.join(", "))
    }
}

fn is_separator(character: char) -> bool {
    matches!(character, ',' | ';') || character.is_whitespace()
}

fn is_id(word: &str) -> bool {
    id_at_start(word) == Some(word)
}
