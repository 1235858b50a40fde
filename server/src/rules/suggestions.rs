//! "Did you mean" help.

use crate::text::excerpt;

const MAX_SUGGESTIONS: usize = 10;

/// Limits how many findings of one check get a suggestion.
///
/// A suggestion compares one name with all the others. Without a limit, a thousand unknown ids
/// beside a thousand questions would take a million comparisons on every keystroke.
#[derive(Default)]
pub(super) struct SuggestionBudget {
    used: usize,
}

impl SuggestionBudget {
    /// Runs `search`, unless the budget is used up.
    pub fn suggest<'a>(&mut self, search: impl FnOnce() -> Option<&'a str>) -> Option<&'a str> {
        self.used += 1;
        if is_within_budget(self.used) {
            search()
        } else {
            None
        }
    }
}

/// Whether the item with this number, counted from 1, may still get a suggestion.
pub(super) fn is_within_budget(number: usize) -> bool {
    number <= MAX_SUGGESTIONS
}

/// "did you mean `x`?" if there is a `suggestion`, else `fallback`.
pub(super) fn did_you_mean(suggestion: Option<&str>, fallback: impl Into<String>) -> String {
    match suggestion {
        Some(word) => format!("did you mean `{}`?", excerpt(word)),
        None => fallback.into(),
    }
}
