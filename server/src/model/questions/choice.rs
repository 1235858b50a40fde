//! The answers that a question offers: its listed options and its proposal.

use std::collections::HashSet;

use crate::markdown::{indent, list_item, unwrap_markup};
use crate::text::{split_while, strip_prefix_any_case};

const RECOMMENDED: &str = "(recommended)";
const RATIONALE_DASH: &str = " — ";

/// An answer that a question offers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choice {
    pub text: String,
    pub recommended: bool,
    /// The reasoning that follows the text, if any.
    pub rationale: Option<String>,
    /// The number of its item in the list. None for a proposal that is not listed.
    pub number: Option<usize>,
}

/// An item of the list under `options:`, on one line and without its list marker.
#[derive(Clone, Debug)]
pub struct OptionItem {
    /// Its own number, or its position if the numbers are absent or repeat.
    pub number: usize,
    pub text: String,
}

impl OptionItem {
    /// None for an item that is no answer, such as "Something else".
    pub fn choice(&self) -> Option<Choice> {
        Some(Choice {
            number: Some(self.number),
            ..Choice::parse(&self.text)?
        })
    }
}

/// The choices among the listed `items`, and the `proposed` one, with the recommended one first.
pub(super) fn choices(items: &[OptionItem], proposed: Option<&str>) -> Vec<Choice> {
    let mut choices: Vec<Choice> = items.iter().filter_map(OptionItem::choice).collect();
    if let Some(text) = proposed
        && let Some(proposal) = parse_proposal(text, items)
    {
        add_proposal(&mut choices, proposal);
    }
    let mut choices = without_repeats(choices);
    choices.sort_by_key(|choice| !choice.recommended);
    choices
}

fn parse_proposal(text: &str, items: &[OptionItem]) -> Option<Choice> {
    let number = option_number(text);
    match items.iter().find(|item| Some(item.number) == number) {
        Some(item) => item.choice(),
        None => Choice::parse(list_item(text).unwrap_or(text)),
    }
}

/// Adds `proposal` unless it repeats an option. It is the recommended choice if no option is marked
/// so.
fn add_proposal(choices: &mut Vec<Choice>, proposal: Choice) {
    let has_recommended = choices.iter().any(|choice| choice.recommended);
    let identity = proposal.identity();
    let index = match choices
        .iter()
        .position(|choice| choice.is_repeated_by(&identity))
    {
        Some(index) => index,
        None => {
            choices.push(proposal);
            choices.len() - 1
        }
    };
    if !has_recommended {
        choices[index].recommended = true;
    }
}

fn without_repeats(choices: Vec<Choice>) -> Vec<Choice> {
    let mut seen = HashSet::new();
    let mut distinct = Vec::new();
    for choice in choices {
        if seen.insert(choice.identity()) {
            distinct.push(choice);
        }
    }
    distinct
}

/// The number in a proposal that only points at an option, as `option 2` does.
fn option_number(proposed: &str) -> Option<usize> {
    strip_prefix_any_case(proposed, "option")?
        .trim()
        .trim_end_matches('.')
        .parse()
        .ok()
}

/// The outermost list items under `options:`, each joined with the lines that wrap it.
pub(super) fn option_items(options: &str) -> Vec<OptionItem> {
    let mut items: Vec<OptionItem> = Vec::new();
    let mut written_numbers = Vec::new();
    let mut outermost = usize::MAX;
    for line in options.lines() {
        match (list_item(line), items.last_mut()) {
            (Some(item), _) if indent(line) <= outermost => {
                outermost = indent(line);
                let (digits, _) = split_while(line.trim_start(), |c| c.is_ascii_digit());
                written_numbers.extend(digits.parse::<usize>());
                items.push(OptionItem {
                    number: items.len() + 1,
                    text: item.trim_end().into(),
                });
            }
            (None, Some(item)) if !line.trim().is_empty() => {
                item.text.push(' ');
                item.text.push_str(line.trim());
            }
            _ => {}
        }
    }
    let distinct: HashSet<&usize> = written_numbers.iter().collect();
    if distinct.len() == items.len() {
        for (item, &number) in items.iter_mut().zip(&written_numbers) {
            item.number = number;
        }
    }
    items
}

impl Choice {
    /// None for an item that is no answer, such as "Something else".
    fn parse(item: &str) -> Option<Self> {
        let (mut text, mut rationale) = split_rationale(item);
        let mark = text.to_ascii_lowercase().find(RECOMMENDED);
        if let Some(start) = mark {
            let before = without_dangling_marks(&text[..start]);
            let after = item[start + RECOMMENDED.len()..]
                .trim_start_matches([' ', '*', '_', '—', '–', '-', ':', ',', '.']);
            if before.is_empty() {
                (text, rationale) = split_rationale(after);
            } else {
                text = before;
                rationale = if after.is_empty() { None } else { Some(after) };
            }
        }
        let text = text.trim();
        let is_no_answer = text.is_empty()
            || text.eq_ignore_ascii_case("none")
            || strip_prefix_any_case(text, "something else").is_some();
        if is_no_answer {
            return None;
        }
        Some(Self {
            text: text.into(),
            recommended: mark.is_some(),
            rationale: rationale.map(String::from),
            number: None,
        })
    }

    /// What two spellings of one answer have in common.
    fn identity(&self) -> String {
        unwrap_markup(self.text.trim_end_matches('.')).to_lowercase()
    }

    /// Whether a proposal with this identity is this option, perhaps with a reason after it.
    fn is_repeated_by(&self, proposed: &str) -> bool {
        let Some(rest) = proposed.strip_prefix(&self.identity()) else {
            return false;
        };
        rest.is_empty()
            || [RATIONALE_DASH, " – ", " ("]
                .iter()
                .any(|start| rest.starts_with(start))
    }
}

/// Cuts `item` before a rationale such as ` — cost: low`. A dash that no key follows is a part of
/// the answer.
fn split_rationale(item: &str) -> (&str, Option<&str>) {
    for (start, dash) in item.match_indices(RATIONALE_DASH) {
        let rest = &item[start + dash.len()..];
        let first_word = rest.split([' ', '\t']).next().unwrap_or_default();
        let key = first_word.strip_suffix(':');
        if key.is_some_and(|key| {
            key.chars()
                .all(|c| c.is_alphanumeric() || "_-/".contains(c))
        }) {
            return (&item[..start], Some(rest));
        }
    }
    (item, None)
}

/// The text before `(Recommended)`, without the dash or the emphasis that opened for that mark.
fn without_dangling_marks(text: &str) -> &str {
    let text = match text.rsplit_once(' ') {
        Some((words, marks)) if marks.chars().all(|c| matches!(c, '*' | '_')) => words,
        _ => text,
    };
    let text = text.trim_end_matches([' ', '—', '–']);
    match text.strip_prefix("**") {
        Some(inside) if !inside.contains("**") => inside,
        _ => text,
    }
}
