//! The answers that a question offers: its listed options and its proposal.

use std::collections::{HashMap, HashSet};

use crate::markdown::{indent, list_item, unwrap_markup};
use crate::text::{split_while, strip_prefix_any_case};

const RECOMMENDED: &str = "(recommended)";
const DASHES: [&str; 4] = [" — ", " – ", " -- ", " - "];
/// The words with which DevRites starts the reasoning for an option. After any other, as in
/// `Refund — except: old orders`, the text is a part of the answer.
const RATIONALE_LABELS: [&str; 4] = ["logic", "infra", "business", "architecture"];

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

/// The choices among the listed `items`, and the `proposed` one, with the recommended one first.
pub(super) fn choices(items: &[OptionItem], proposed: Option<&str>) -> Vec<Choice> {
    let mut choices = listed_choices(items);
    if let Some(text) = proposed {
        add_proposal(&mut choices, text);
    }
    let mut choices = without_repeats(choices);
    choices.sort_by_key(|choice| !choice.recommended);
    choices
}

/// The items that are answers, in order. Two that differ only in their rationale keep it in their
/// text, or the record would not say which was chosen.
pub(super) fn listed_choices(items: &[OptionItem]) -> Vec<Choice> {
    let mut choices = Vec::new();
    let mut rationales: HashMap<String, HashSet<Option<String>>> = HashMap::new();
    for item in items {
        if let Some(mut choice) = Choice::parse(&item.text) {
            choice.number = Some(item.number);
            let of_same_text = rationales.entry(choice.identity()).or_default();
            of_same_text.insert(choice.rationale.clone());
            choices.push(choice);
        }
    }
    for choice in &mut choices {
        if rationales[&choice.identity()].len() > 1
            && let Some(rationale) = choice.rationale.take()
        {
            choice.text = format!("{} — {rationale}", choice.text);
        }
    }
    choices
}

/// Adds the proposal unless it repeats an option. It is the recommended choice if no option is
/// marked so.
fn add_proposal(choices: &mut Vec<Choice>, proposed: &str) {
    let Some(proposal) = Choice::parse(list_item(proposed).unwrap_or(proposed)) else {
        return;
    };
    let has_recommended = choices.iter().any(|choice| choice.recommended);
    let identity = proposal.identity();
    let repeated = match option_number(proposed) {
        Some(number) => choices.iter().position(|it| it.number == Some(number)),
        None => repeated_choice(choices, &identity),
    };
    let index = match repeated {
        Some(index) => index,
        // With no option of that name, `proposed: none` says that there is no proposal.
        None if identity == "none" || option_number(proposed).is_some() => return,
        None => {
            choices.push(proposal);
            choices.len() - 1
        }
    };
    if !has_recommended {
        choices[index].recommended = true;
    }
}

/// The index of the choice that a proposal with this `identity` repeats. Either of the two may have
/// a reason after it.
fn repeated_choice(choices: &[Choice], identity: &str) -> Option<usize> {
    let identities: Vec<String> = choices.iter().map(Choice::identity).collect();
    if let Some(index) = identities.iter().position(|it| it == identity) {
        return Some(index);
    }
    let with_blank = format!("{identity} ");
    for (index, own) in identities.iter().enumerate() {
        // `A note (Recommended) since it is free` is proposed as `A note`.
        let is_recommended_one = choices[index].recommended && own.starts_with(&with_blank);
        if is_recommended_one || adds_a_reason(identity, own) || adds_a_reason(own, identity) {
            return Some(index);
        }
    }
    None
}

fn adds_a_reason(longer: &str, shorter: &str) -> bool {
    let Some(rest) = longer.strip_prefix(shorter) else {
        return false;
    };
    rest.starts_with(" (") || DASHES.iter().any(|dash| rest.starts_with(dash))
}

/// Letter case counts here, but for the initial, since `10 MB` and `10 Mb` are two options.
fn without_repeats(choices: Vec<Choice>) -> Vec<Choice> {
    let mut index_by_text: HashMap<String, usize> = HashMap::new();
    let mut distinct: Vec<Choice> = Vec::new();
    for choice in choices {
        let text = unwrap_markup(choice.text.trim_end_matches('.'));
        let (initial, rest) = text.split_at(text.ceil_char_boundary(1));
        let text = initial.to_lowercase() + rest;
        let index = *index_by_text.entry(text).or_insert(distinct.len());
        match distinct.get_mut(index) {
            Some(first) => first.recommended |= choice.recommended,
            None => distinct.push(choice),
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

/// The outermost list items under `options:`, each joined with the lines that wrap it and the
/// items under it.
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
            // A number stays: `250. Keep the rest` may be a sentence that wraps.
            (Some(detail), Some(item)) if line.trim_start().starts_with(['-', '*', '+']) => {
                item.text.push_str(" — ");
                item.text.push_str(detail.trim_end());
            }
            (_, Some(item)) if !line.trim().is_empty() => {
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
        let unmarked = without_recommended_mark(item);
        let (text, rationale) = split_rationale(unmarked.as_deref().unwrap_or(item));
        let text = text.trim();
        if text.is_empty() || strip_prefix_any_case(text, "something else").is_some() {
            return None;
        }
        Some(Self {
            text: text.into(),
            recommended: unmarked.is_some(),
            rationale: rationale.map(String::from),
            number: None,
        })
    }

    /// What two spellings of one answer have in common.
    fn identity(&self) -> String {
        unwrap_markup(self.text.trim_end_matches('.')).to_lowercase()
    }
}

/// `item` without `(Recommended)` and the marks around that. None if it is not recommended.
fn without_recommended_mark(item: &str) -> Option<String> {
    let start = item.to_ascii_lowercase().find(RECOMMENDED)?;
    let before = without_dangling_marks(&item[..start]);
    let after = item[start + RECOMMENDED.len()..].trim_start_matches(['*', '_']);
    let words_after = after.trim_start_matches([' ', '—', '–', ':', ',', '.']);
    let words_after = words_after.strip_prefix("- ").unwrap_or(words_after);
    if before.is_empty() || words_after.is_empty() {
        Some(format!("{before}{words_after}"))
    } else if starts_with_label(words_after) {
        Some(format!("{before} — {words_after}"))
    } else {
        Some(format!("{before}{after}"))
    }
}

/// Cuts `item` before a rationale such as ` — logic: rare`.
fn split_rationale(item: &str) -> (&str, Option<&str>) {
    for (start, _) in item.match_indices(' ') {
        for dash in DASHES {
            if let Some(rest) = item[start..].strip_prefix(dash)
                && starts_with_label(rest)
            {
                return (&item[..start], Some(rest));
            }
        }
    }
    (item, None)
}

/// Whether `text` starts with `logic:`, `**Logic:**`, `logic/infra:` or the like.
fn starts_with_label(text: &str) -> bool {
    let first_word = text.split([' ', '\t']).next().unwrap_or_default();
    let Some((labels, _)) = first_word.split_once(':') else {
        return false;
    };
    labels.trim_matches(['*', '_']).split('/').all(|label| {
        RATIONALE_LABELS
            .iter()
            .any(|known| known.eq_ignore_ascii_case(label))
    })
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
