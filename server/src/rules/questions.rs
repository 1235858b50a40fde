//! The questions of `questions.md`: which are open, and whether each is well formed.
//!
//! A long file holds hundreds of closed, valid questions, and is checked on every keystroke. So
//! each function first rules out the valid case, and builds text only for a finding.

use std::borrow::Cow;

use super::catalog::{
    DUPLICATE_QUESTION, INCOMPLETE_QUESTION, INVALID_QUESTION_STATUS, MERGED_QUESTIONS,
    OPEN_QUESTION, Severity, UNPAUSED_QUESTION, UNREAD_FIELD,
};
use super::context::RuleContext;
use super::finding::{Finding, did_you_mean, report_problems};
use crate::markdown::{self, Field, unwrap_markup};
use crate::model::cursor_key::RUNNING;
use crate::model::question_id::has_question_prefix;
use crate::model::questions::{Block, Gate, Name, Question, QuestionList, Questions, Status};
use crate::model::{Key, Phase, State};
use crate::text::{excerpt, listed, nearest};
use crate::workspace::Parsed;

pub(super) fn check(context: &RuleContext, findings: &mut Vec<Finding>) {
    let Some(file) = context.workspace.questions() else {
        return;
    };
    check_file(file, findings);

    let questions = context.workspace.question_list();
    for question in questions.iter() {
        if let Some(finding) = two_questions_in_one(file, question) {
            // There is no telling which of the two a field belongs to, so nothing else is checked.
            findings.push(finding);
            continue;
        }
        check_structure(file, question, findings);
        check_fields(file, question, questions, findings);
        if question.is_open() {
            findings.push(open_question(context, file, question));
        }
    }
}

/// Whether the agent should have paused for the open `question`, and runs on.
pub fn is_unpaused(state: &State, question: &Question) -> bool {
    state.engine_phase() >= Some(Phase::Clarify)
        && question.gate() >= Some(Gate::Blocking)
        && state.status_is(RUNNING)
        && state.pauses.is_empty()
}

/// The finding that every open question gets.
fn open_question(context: &RuleContext, file: Parsed<Questions>, question: &Question) -> Finding {
    let at = file.at(question.anchor());
    let id = display_name(question);
    let quote = match question.text(Name::Question) {
        Some(text) => format!(": {}", excerpt(&text)),
        None => String::new(),
    };
    let help = if question.typed_answer().is_some() {
        "its typed answer is not recorded yet: use \"Resolve question\" to record it"
    } else {
        "use \"Resolve question\" or \"Drop question\" in your editor, or `devrites-lsp resolve`"
    };

    // No question blocks before `clarify`, and an advisory one never does.
    let (state, phase) = match (context.state, context.engine_phase) {
        (Some(state), Some(phase)) if phase >= Phase::Clarify && question.blocks() => {
            (state, phase)
        }
        _ => {
            let problem = format!("{id} is open{quote}");
            let finding = Finding::new(&OPEN_QUESTION, at, problem, help);
            return finding.lowered_to(Severity::Information);
        }
    };

    let gate = question.gate().map_or("open", Gate::as_str);
    if is_unpaused(state.model, question) {
        let problem = format!("{id} is {gate}, but the agent has not paused for it{quote}");
        let status_at = state.value(Key::Status).map(|status| state.at(status));
        return Finding::new(&UNPAUSED_QUESTION, at, problem, help)
            .for_agent(
                "pause for it: set the status to `awaiting_human`, and add `- qid:` with its id \
                 under `## Awaiting human` in state.md. The answer is a person's to give",
            )
            .with_related(status_at, "still running");
    }
    let problem = if state.is_paused_on(question.id) {
        format!("the agent waits on {id}{quote}")
    } else {
        let phase = phase.name();
        format!("{id} is {gate} and keeps the workspace in `{phase}`{quote}")
    };
    Finding::new(&OPEN_QUESTION, at, problem, help)
}

/// Reports what belongs to no question, because the engine finds none there.
fn check_file(file: Parsed<Questions>, findings: &mut Vec<Finding>) {
    findings.extend(lone_cr(file));
    for miss in &file.unread_rows {
        findings.push(Finding::from_near_miss(&UNREAD_FIELD, file.document, miss));
    }
    for status_line in &file.without_heading {
        let at = file.at(status_line);
        let problem =
            "the engine does not read this as a question: there is no heading with an id above it";
        let help = "write `## ` and its id above it";
        findings.push(Finding::new(&UNREAD_FIELD, at, problem, help));
    }
}

/// Headings, rows and ids: whether the engine finds the question, and finds it once.
fn check_structure(file: Parsed<Questions>, question: &Question, findings: &mut Vec<Finding>) {
    if let Some(block) = &question.block {
        findings.extend(damaged_heading(file, block));
        let unread = block.unread_fields(file.document.text());
        report_problems(&UNREAD_FIELD, file.document, &unread, findings);
    }
    for repeat in &question.repeats {
        findings.push(duplicate_question(file, question, repeat));
    }
}

/// A file with only CR line endings is `unreadable-file`. This finds one to which an agent has
/// since appended lines that end in LF.
fn lone_cr(file: Parsed<Questions>) -> Option<Finding> {
    if !file.document.has_question_after_cr() {
        return None;
    }
    let at = file.document.first_line();
    let problem =
        "lines of questions.md end in a lone CR, so the engine misses the questions on them";
    let help = "save it with LF or CRLF line endings";
    Some(Finding::new(&INVALID_QUESTION_STATUS, at, problem, help))
}

/// A block whose second question has lost its heading, or a row with another appended to its line.
fn two_questions_in_one(file: Parsed<Questions>, question: &Question) -> Option<Finding> {
    let finding = if let Some(block) = &question.block
        && let Some(line) = block.headless_question
    {
        let name = display_name(question);
        let problem = format!("a second question starts here, inside the block of {name}");
        let help = "give it its `## ID` heading back, or remove the repeated fields";
        Finding::new(&MERGED_QUESTIONS, file.at(line.trim()), problem, help)
            .for_agent("give it a `## ID` heading of its own")
    } else {
        let second_id = question.row.as_ref()?.glued_row()?;
        let name = display_name(question);
        let problem = format!("a second question starts here, on the row of {name}");
        let help = "put each row on a line of its own";
        Finding::new(&MERGED_QUESTIONS, file.at(second_id), problem, help)
    };
    Some(finding.with_related(file.at(question.anchor()), "the first question"))
}

/// A heading that the engine misses. It is an error if the fields below it then count for the
/// question above.
fn damaged_heading(file: Parsed<Questions>, block: &Block) -> Option<Finding> {
    let miss = block.near_miss.as_ref()?;
    let Some(id_above) = block.merged_into else {
        return Some(Finding::from_near_miss(&UNREAD_FIELD, file.document, miss));
    };
    let id = excerpt(block.id);
    let mut finding = Finding::from_near_miss(&MERGED_QUESTIONS, file.document, miss);
    finding.problem = format!(
        "the engine does not read this as a heading, so it takes {id} and {} for one question",
        excerpt(id_above)
    );
    finding.help = format!("write `## {id}` on a line of its own");
    Some(finding.with_related(file.at(id_above), "the first question"))
}

fn duplicate_question(file: Parsed<Questions>, question: &Question, repeat: &str) -> Finding {
    let at = file.at(repeat);
    let line = file.document.line_around(at.span.start);
    let is_row = line
        .slice(file.document.text())
        .trim_start()
        .starts_with('|');
    // A question may have both a block and a row. A second row clashes with the first row.
    let first_use = match &question.row {
        Some(row) if is_row => row.id,
        _ => question.anchor(),
    };
    let name = display_name(question);
    let problem = format!("{name} is already the id of another question");
    let help = "give the newer question the next free id; until then neither can be resolved";
    Finding::new(&DUPLICATE_QUESTION, at, problem, help)
        .with_related(file.at(first_use), "first used here")
}

/// What writers put after `supersedes:` when the question supersedes nothing.
const WORDS_FOR_NONE: [&str; 4] = ["none", "n/a", "-", "—"];

/// The values of a question's fields: its status, its gate, its answer and what it supersedes.
fn check_fields(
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
    let finding = Finding::new(&INCOMPLETE_QUESTION, at, problem, help);
    Some(finding.for_agent(
        "fill in what was really decided, and when; if nobody has decided, raise a new question \
         that names this one in `supersedes:`",
    ))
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

/// The question's id, or "this row" for a row that has none.
fn display_name<'a>(question: &Question<'a>) -> Cow<'a, str> {
    if question.id.is_empty() {
        Cow::Borrowed("this row")
    } else {
        excerpt(question.id)
    }
}
