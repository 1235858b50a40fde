//! A question as `inbox`, `show` and the picker print it.

use jiff::Timestamp;

use super::style::{GREEN, PLAIN, paragraph};
use crate::disk::clock;
use crate::text::{excerpt, rough_duration};
use crate::views::{AgentState, OptionView, QuestionView, Reference};

pub fn wording(question: &QuestionView) -> &str {
    question.question.as_deref().unwrap_or("(no wording)")
}

/// As in `waiting 9h 5m`.
pub fn state_and_age(state: AgentState, question: &QuestionView) -> String {
    match question.raised_time() {
        Some(time) => format!("{} {}", state.as_str(), age(time)),
        None => state.as_str().into(),
    }
}

/// As in `2026-03-05 22:55 (9h 5m ago)`, by the user's clock.
pub fn time_and_age(time: Timestamp) -> String {
    format!("{} ({} ago)", clock::local_time(time), age(time))
}

/// How long ago `time` was.
pub fn age(time: Timestamp) -> String {
    rough_duration(clock::current_time().duration_since(time))
}

/// By their numbers, and then a proposal that has none.
pub fn in_listed_order(options: &[OptionView]) -> Vec<&OptionView> {
    let mut ordered: Vec<&OptionView> = options.iter().collect();
    ordered.sort_by_key(|option| option.number.unwrap_or(usize::MAX));
    ordered
}

pub fn option_line(margin: &str, option: &OptionView) -> String {
    let style = if option.recommended { GREEN } else { PLAIN };
    let lead = format!("{margin}{} ", option_marker(option));
    if option.recommended {
        paragraph(style, &lead, &format!("{} (recommended)", option.text))
    } else {
        paragraph(style, &lead, &option.text)
    }
}

/// The number that `--option` takes, or a dash for a proposal that is not listed.
pub fn option_marker(option: &OptionView) -> String {
    match option.number {
        Some(number) => format!("{number}."),
        None => " -".into(),
    }
}

/// Each id with what it stands for, in two columns.
pub fn context_lines(context: &[Reference]) -> String {
    const MAX_ID_WIDTH: usize = 18;
    let widths = context.iter().map(|reference| reference.id.chars().count());
    let width = widths.max().unwrap_or(0).min(MAX_ID_WIDTH);
    let mut text = String::new();
    for reference in context {
        let lead = format!("  {:width$}  ", excerpt(&reference.id));
        let line = match reference.built {
            Some(true) => format!("(built) {}", reference.text),
            Some(false) => format!("(not built) {}", reference.text),
            None if reference.text.is_empty() => "(no text)".into(),
            None => reference.text.clone(),
        };
        text += &paragraph(PLAIN, &lead, &line);
    }
    text
}
