//! The values of a question's fields: its status, its gate, its answer and what it supersedes.

use super::message::display_name;
use crate::markdown::{self, Field, unwrap_markup};
use crate::model::question_id::has_question_prefix;
use crate::model::questions::{Block, Gate, Name, Question, QuestionList, Questions, Status};
use crate::rules::Finding;
use crate::rules::catalog::{INCOMPLETE_QUESTION, INVALID_QUESTION_STATUS};
use crate::rules::suggestions::did_you_mean;
use crate::text::{excerpt, listed, nearest};
use crate::workspace::Parsed;

/// What writers put after `supersedes:` when the question supersedes nothing.
const WORDS_FOR_NONE: [&str; 4] = ["none", "n/a", "-", "—"];

pub(super) fn check_question(
    file: Parsed<Questions>,
    question: &Question,
    questions: QuestionList,
    findings: &mut Vec<Finding>,
) {
    if question.status().is_none() {
        findings.push(invalid_status(file, question));
    }
    if let Some(finding) = invalid_gate(file, question) {
        findings.push(finding);
    }
    if let Some(finding) = unrecorded_outcome(file, question) {
        findings.push(finding);
    }
    if let Some(finding) = supersedes_unknown_question(file, question, questions) {
        findings.push(finding);
    }
}

/// Says why `question` has no status.
fn invalid_status(file: Parsed<Questions>, question: &Question) -> Finding {
    let values = question.values(Name::Status);
    for value in values.into_iter().flatten() {
        if value.is_empty() {
            return missing_status(file, question);
        }
        if Status::parse(value).is_none() {
            return unknown_status(file, value);
        }
    }
    let id = display_name(question);
    if let [Some(in_block), Some(in_row)] = values {
        let at = file.at(in_block);
        let problem = format!("{id} is `{in_block}` here, but `{in_row}` in its row");
        return Finding::new(&INVALID_QUESTION_STATUS, at, problem, "make the two agree")
            .with_related(file.at(in_row), "its row");
    }
    if let Some(fence) = question.block.as_ref().and_then(fence_around_status) {
        let problem =
            format!("the fields of {id} stand in a code fence, so they are taken for an example");
        let help = "remove the two fence lines";
        return Finding::new(&INVALID_QUESTION_STATUS, file.at(fence), problem, help);
    }
    missing_status(file, question)
}

fn missing_status(file: Parsed<Questions>, question: &Question) -> Finding {
    let [_, in_row] = question.values(Name::Status);
    let help = if in_row.is_some() || question.block.is_none() {
        "fill in its status"
    } else {
        "add `status: open`"
    };
    let at = file.at(question.anchor());
    let problem = format!("{} has no status", display_name(question));
    Finding::new(&INVALID_QUESTION_STATUS, at, problem, help)
}

fn unknown_status(file: Parsed<Questions>, value: &str) -> Finding {
    let names = Status::ALL.map(Status::as_str);
    let suggestion = nearest(unwrap_markup(value), names);
    let problem = format!("`{}` is not a question's status", excerpt(value));
    let help = did_you_mean(suggestion, format!("use one of: {}", listed(names)));
    Finding::new(&INVALID_QUESTION_STATUS, file.at(value), problem, help)
}

/// The line that opens the fence around the block's `status:`. Agents sometimes wrap the fields in
/// a YAML fence.
fn fence_around_status<'a>(block: &Block<'a>) -> Option<&'a str> {
    let mut opener = None;
    for line in markdown::lines(block.extent) {
        if !line.fenced {
            opener = None;
        } else if is_status_field(line.text) {
            return opener;
        } else if opener.is_none() {
            opener = Some(line.text.trim());
        }
    }
    None
}

fn is_status_field(line: &str) -> bool {
    Field::parse(line).is_some_and(|field| Name::parse(field.key) == Some(Name::Status))
}

fn invalid_gate(file: Parsed<Questions>, question: &Question) -> Option<Finding> {
    let mut has_gate = false;
    for value in question.values(Name::Gate).into_iter().flatten() {
        if Gate::parse(value).is_some() {
            has_gate = true;
        } else if !value.is_empty() {
            return Some(unknown_gate(file, question, value));
        }
    }
    if has_gate || !question.is_open() {
        return None;
    }
    let at = file.at(question.anchor());
    let name = display_name(question);
    let problem = format!("{name} has no gate, so it blocks nothing");
    Some(Finding::new(&INCOMPLETE_QUESTION, at, problem, gate_help()))
}

fn unknown_gate(file: Parsed<Questions>, question: &Question, value: &str) -> Finding {
    let suggestion = nearest(unwrap_markup(value), Gate::ALL.map(Gate::as_str));
    let problem = format!(
        "{} has the unknown gate `{}`, which blocks nothing",
        display_name(question),
        excerpt(value)
    );
    let help = did_you_mean(suggestion, gate_help());
    let mut finding = Finding::new(&INCOMPLETE_QUESTION, file.at(value), problem, help)
        .with_suggested_fix(suggestion)
        .with_related(file.at(value), "this gate");
    // The fix replaces the value, but the finding stands on the id, like all of this rule's.
    finding.at = file.at(question.anchor());
    finding
}

fn gate_help() -> String {
    format!("use one of: {}", listed(Gate::ALL.map(Gate::as_str)))
}

/// A closed block that does not say what was decided, or when.
fn unrecorded_outcome(file: Parsed<Questions>, question: &Question) -> Option<Finding> {
    let outcome = question.outcome()?;
    let block = question.block.as_ref()?;
    let mut missing = Vec::new();
    for name in [Name::AnsweredAt, Name::Answer] {
        // `Question::text` allocates, so it is asked only where the block has no value.
        let is_in_block = block
            .get(name)
            .is_some_and(|field| !field.full_value.is_empty());
        if !is_in_block && question.text(name).is_none() {
            missing.push(name.as_str());
        }
    }
    if missing.is_empty() {
        return None;
    }
    let at = file.at(question.anchor());
    let problem = format!(
        "{} is {}, but has no `{}`",
        display_name(question),
        outcome.as_str(),
        missing.join("` or `")
    );
    let help = "record what was decided, and when";
    Some(Finding::new(&INCOMPLETE_QUESTION, at, problem, help))
}

fn supersedes_unknown_question(
    file: Parsed<Questions>,
    question: &Question,
    questions: QuestionList,
) -> Option<Finding> {
    let values = question.values(Name::Supersedes);
    let value = values
        .into_iter()
        .flatten()
        .find(|value| !value.is_empty())?;
    let unknown = first_unknown_id(value, questions)?;
    let at = file.at(question.anchor());
    let problem = format!(
        "{} supersedes `{}`, which is not in this file",
        display_name(question),
        excerpt(unknown)
    );
    let help = "name the closed question's id";
    let finding = Finding::new(&INCOMPLETE_QUESTION, at, problem, help);
    Some(finding.with_related(file.at(unknown), "named here"))
}

/// The value may be prose, such as `q-1 (asked too early)`. So a word counts as an id if it looks
/// like one. If no word names a question, the first word was meant to.
fn first_unknown_id<'a>(value: &'a str, questions: QuestionList) -> Option<&'a str> {
    let mut names_a_question = false;
    for word in words(value) {
        if questions.get(word).is_some() {
            names_a_question = true;
        } else if has_question_prefix(word) {
            return Some(word);
        }
    }
    let first = words(value).next()?;
    let means_none = WORDS_FOR_NONE
        .iter()
        .any(|none| none.eq_ignore_ascii_case(first));
    if names_a_question || means_none {
        return None;
    }
    Some(first)
}

fn words(value: &str) -> impl Iterator<Item = &str> {
    value
        .split(|c: char| c.is_whitespace() || ",;[]()".contains(c))
        .map(|word| unwrap_markup(word.trim_end_matches(['.', ':'])))
        .filter(|word| !word.is_empty())
}
