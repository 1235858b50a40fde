//! One question, whether it is a block, a row or both.

use std::collections::HashSet;

use super::{Block, Gate, Name, RegisterRow, Status};
use crate::markdown::{indent, list_item};
use crate::text::{one_line, strip_prefix_any_case};

/// The first block and the first row that have one id.
#[derive(Debug)]
pub struct Question<'a> {
    pub id: &'a str,
    pub block: Option<Block<'a>>,
    pub row: Option<RegisterRow<'a>>,
    /// The id as it stands on each later block or row.
    pub repeats: Vec<&'a str>,
}

/// An answer that a question offers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choice {
    pub text: String,
    pub recommended: bool,
    /// The reasoning that follows the text, if any.
    pub rationale: Option<String>,
}

impl<'a> Question<'a> {
    /// The text that findings about the whole question point at.
    pub fn anchor(&self) -> &'a str {
        match (&self.block, &self.row) {
            (Some(block), _) => block.id,
            (None, Some(row)) if row.id.is_empty() => row.row.text,
            (None, _) => self.id,
        }
    }

    /// The block's text and the row's.
    pub fn extents(&self) -> impl Iterator<Item = &'a str> {
        self.block.iter().map(|block| block.extent).chain(self.row.iter().map(|row| row.row.text))
    }

    /// What the block says for `name` on the key's line, and what the row says.
    pub fn values(&self, name: Name) -> [Option<&'a str>; 2] {
        let in_block = self.block.as_ref().and_then(|block| block.get(name)).map(|field| field.value);
        [in_block, self.row.as_ref().and_then(|row| row.get(name))]
    }

    /// The status, unless it is absent or unknown, or the row and the block disagree.
    pub fn status(&self) -> Option<Status> {
        let mut statuses = self.values(Name::Status).into_iter().flatten().map(Status::parse);
        let first = statuses.next()?;
        first.filter(|_| statuses.all(|other| other == first))
    }

    pub fn is_open(&self) -> bool {
        self.status() == Some(Status::Open)
    }

    /// The status of an answered or dropped question.
    pub fn outcome(&self) -> Option<Status> {
        self.status().filter(|&status| status != Status::Open)
    }

    /// The stronger of the block's gate and the row's, since the engine counts each by itself.
    pub fn gate(&self) -> Option<Gate> {
        self.values(Name::Gate).into_iter().flatten().filter_map(Gate::parse).max()
    }

    /// Whether the question keeps its workspace in its phase, from `clarify` on.
    pub fn blocks(&self) -> bool {
        self.is_open() && self.gate() > Some(Gate::Advisory)
    }

    /// The value of `name` on one line: the block's, else the row's. None if it is blank.
    pub fn text(&self, name: Name) -> Option<String> {
        self.texts(name).next()
    }

    fn texts(&self, name: Name) -> impl Iterator<Item = String> {
        let in_block = self.block.iter().filter_map(move |block| block.get(name)).map(|field| {
            let is_indicator = matches!(field.value, "|" | ">" | "|-" | ">-") && field.full_value != field.value;
            one_line(&field.full_value[if is_indicator { field.value.len() } else { 0 }..])
        });
        let in_row = self.row.iter().filter_map(move |row| row.get(name));
        in_block.chain(in_row.map(|cell| one_line(&cell.replace("\\|", "|")))).filter(|text| !text.is_empty())
    }

    /// The answer typed into an open question and not yet recorded.
    pub fn typed_answer(&self) -> Option<String> {
        self.typed_answers().next()
    }

    /// What is typed in the block, and in the row. A dash that only fills the gap is no answer.
    pub fn typed_answers(&self) -> impl Iterator<Item = String> {
        let is_filler = |text: &str| matches!(text, "-" | "–" | "—" | "|" | "\"\"");
        self.texts(Name::Answer).filter(move |text| self.is_open() && !is_filler(text))
    }

    /// The listed options and the proposal, the recommended one first.
    pub fn choices(&self) -> Vec<Choice> {
        let options = self.block.as_ref().and_then(|block| block.get(Name::Options));
        let listed = options.into_iter().flat_map(|field| option_items(field.full_value));
        let mut choices: Vec<Choice> = listed.filter_map(|item| Choice::parse(&item)).collect();
        let proposed = self.text(Name::Proposed).and_then(|text| Choice::parse(&text));
        let identity = |choice: &Choice| choice.text.trim_end_matches('.').to_lowercase();
        if let Some(proposed) = proposed {
            let is_only_advice = !choices.iter().any(|choice| choice.recommended);
            let index = choices.iter().position(|choice| identity(choice) == identity(&proposed));
            let index = index.unwrap_or(choices.len());
            choices.push(proposed);
            choices[index].recommended |= is_only_advice;
        }
        let mut seen = HashSet::new();
        choices.retain(|choice| seen.insert(identity(choice)));
        choices.sort_by_key(|choice| !choice.recommended);
        choices
    }
}

/// The outermost list items under `options:`, each joined with the lines that wrap it.
fn option_items(options: &str) -> Vec<String> {
    let mut items: Vec<String> = Vec::new();
    let mut outermost = usize::MAX;
    for line in options.lines() {
        match (list_item(line), items.last_mut()) {
            (Some(item), _) if indent(line) <= outermost => {
                outermost = indent(line);
                items.push(item.trim_end().into());
            }
            (None, Some(item)) if !line.trim().is_empty() => *item += &format!(" {}", line.trim()),
            _ => {}
        }
    }
    items
}

impl Choice {
    fn parse(item: &str) -> Option<Self> {
        const MARK: &str = "(recommended)";
        let starts_rationale = |rest: &str| {
            let key = rest.split_once(':').filter(|(_, after)| after.is_empty() || indent(after) > 0);
            key.is_some_and(|(key, _)| key.chars().all(|c| c.is_alphanumeric() || "_-/".contains(c)))
        };
        let first_word = |rest: &str| rest.find(' ').map_or(rest.len(), |blank| blank + 1);
        let rationale = item.match_indices(" — ").find_map(|(at, dash)| {
            let rest = &item[at + dash.len()..];
            starts_rationale(&rest[..first_word(rest)]).then_some((at, rest))
        });
        let mut text = item[..rationale.map_or(item.len(), |(at, _)| at)].to_owned();
        let mark = text.to_ascii_lowercase().find(MARK);
        if let Some(at) = mark {
            text = format!("{}{}", text[..at].trim_end(), &text[at + MARK.len()..]);
        }
        let text = text.trim().to_owned();
        let is_no_answer = text.is_empty()
            || text.eq_ignore_ascii_case("none")
            || strip_prefix_any_case(&text, "something else").is_some();
        let rationale = rationale.map(|(_, rest)| rest.to_owned());
        (!is_no_answer).then_some(Self { text, recommended: mark.is_some(), rationale })
    }
}
