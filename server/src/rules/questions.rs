//! The questions of `questions.md`: which are open, and whether each is well-formed.

use super::catalog::{
    DUPLICATE_QUESTION, INCOMPLETE_QUESTION, INVALID_QUESTION_STATUS, MERGED_QUESTIONS,
    OPEN_QUESTION, UNPAUSED_QUESTION, UNREAD_FIELD,
};
use super::finding::did_you_mean;
use super::{Finding, Severity};
use crate::markdown::{self, Field, unwrap_markup};
use crate::model::cursor_key::RUNNING;
use crate::model::question_id::has_question_prefix;
use crate::model::questions::{Block, Gate, Name, Question, QuestionList, Questions, Status};
use crate::model::{Key, Phase, State};
use crate::text::{excerpt, listed, nearest};
use crate::workspace::{Parsed, Workspace};

type File<'a> = Parsed<'a, Questions<'a>>;

pub(super) fn check(workspace: &Workspace, findings: &mut Vec<Finding>) {
    let Some(file) = workspace.questions() else {
        return;
    };
    let (state, question_list) = (workspace.state(), workspace.question_list());
    findings.extend(lone_cr(file));
    for miss in &file.unread_rows {
        findings.push(Finding::near_miss(&UNREAD_FIELD, file.document, miss));
    }
    for status in &file.without_heading {
        let problem =
            "the engine does not read this as a question: there is no heading with an id above it";
        findings.push(Finding::new(
            &UNREAD_FIELD,
            file.at(status),
            problem,
            "write `## ` and its id above it",
        ));
    }
    for question in question_list.iter() {
        if let Some(finding) = two_questions_in_one(file, question) {
            // Which of the two a field belongs to is anybody's guess, so nothing else is said about them.
            findings.push(finding);
            continue;
        }
        if let Some(block) = &question.block {
            findings.extend(damaged_heading(file, block));
            for miss in block.unread_fields(file.document.text()) {
                findings.push(Finding::near_miss(&UNREAD_FIELD, file.document, &miss));
            }
        }
        for repeat in &question.repeats {
            findings.push(repeated(file, question, repeat));
        }
        findings.extend(invalid_status(file, question));
        findings.extend(unknown_gate(file, question));
        findings.extend(unrecorded_outcome(file, question));
        findings.extend(supersedes_nothing(file, question, question_list));
        if question.is_open() {
            findings.push(open(file, question, state));
        }
    }
}

/// A block whose second question has lost its heading, or a row with another glued to its end.
fn two_questions_in_one(file: File, question: &Question) -> Option<Finding> {
    let headless = question
        .block
        .as_ref()
        .and_then(|block| block.headless_question);
    let (at, problem, help) = match headless {
        Some(line) => (
            line.trim(),
            format!(
                "a second question starts here, inside the block of {}",
                name(question)
            ),
            "give it its `## ID` heading back, or remove the repeated fields",
        ),
        None => (
            question.row.as_ref()?.glued_row()?,
            format!(
                "a second question starts here, on the row of {}",
                name(question)
            ),
            "put each row on a line of its own",
        ),
    };
    let finding = Finding::new(&MERGED_QUESTIONS, file.at(at), problem, help);
    Some(finding.related(file.at(question.anchor()), "the first question"))
}

/// A heading that the engine misses. That is an error if its fields then count for the question above.
fn damaged_heading(file: File, block: &Block) -> Option<Finding> {
    let miss = block.near_miss.as_ref()?;
    let Some(outer) = block.merged_into else {
        return Some(Finding::near_miss(&UNREAD_FIELD, file.document, miss));
    };
    let (id, outer_id) = (excerpt(block.id), excerpt(outer));
    let finding = Finding {
        problem: format!(
            "the engine does not read this as a heading, so it takes {id} and {outer_id} for one question"
        ),
        help: format!("write `## {id}` on a line of its own"),
        ..Finding::near_miss(&MERGED_QUESTIONS, file.document, miss)
    };
    Some(finding.related(file.at(outer), "the first question"))
}

/// What to call `question` in a message.
fn name(question: &Question) -> String {
    if question.id.is_empty() {
        "this row".into()
    } else {
        excerpt(question.id).into()
    }
}

/// A file with CRs alone is `unreadable-file`. This is one to which an agent has since appended lines with LF.
fn lone_cr(file: File) -> Option<Finding> {
    let text = file.document.text();
    let mut after_each_cr = memchr::memchr_iter(b'\r', text.as_bytes()).map(|cr| &text[cr + 1..]);
    let hides_line = after_each_cr.any(starts_question);
    let problem =
        "lines of questions.md end in a lone CR, so the engine misses the questions on them";
    let help = "save it with LF or CRLF line endings";
    hides_line.then(|| {
        Finding::new(
            &INVALID_QUESTION_STATUS,
            file.document.first_line(),
            problem,
            help,
        )
    })
}

fn starts_question(line: &str) -> bool {
    line.starts_with("## ") || line.starts_with("status:") || line.starts_with('|')
}

fn open(file: File, question: &Question, state: Option<Parsed<State>>) -> Finding {
    let (at, id) = (file.at(question.anchor()), name(question));
    let asks = question
        .text(Name::Question)
        .map(|text| format!(": {}", excerpt(&text)))
        .unwrap_or_default();
    let help = match question.typed_answer() {
        Some(_) => "its typed answer is not recorded yet: use \"Resolve question\" to record it",
        None => {
            "use \"Resolve question\" or \"Drop question\" in your editor, or `devrites-lsp resolve`"
        }
    };
    let gate = question.gate().map_or("open", Gate::as_str);
    let phase = state
        .and_then(|state| state.engine_phase())
        .filter(|&phase| phase >= Phase::Clarify);
    let Some((state, phase)) = state.zip(phase).filter(|_| question.blocks()) else {
        return Finding::new(&OPEN_QUESTION, at, format!("{id} is open{asks}"), help)
            .lowered_to(Severity::Information);
    };
    if question.gate() >= Some(Gate::Blocking)
        && state.status_is(RUNNING)
        && state.pauses.is_empty()
    {
        let problem = format!("{id} is {gate}, but the agent has not paused for it{asks}");
        let status = state.value(Key::Status).map(|status| state.at(status));
        return Finding::new(&UNPAUSED_QUESTION, at, problem, help)
            .related(status, "still running");
    }
    if state.is_paused_on(question.id) {
        return Finding::new(
            &OPEN_QUESTION,
            at,
            format!("the agent waits on {id}{asks}"),
            help,
        );
    }
    Finding::new(
        &OPEN_QUESTION,
        at,
        format!(
            "{id} is {gate} and keeps the workspace in `{}`{asks}",
            phase.name()
        ),
        help,
    )
}

fn repeated(file: File, question: &Question, repeat: &str) -> Finding {
    let is_row = file
        .document
        .line_around(file.document.span(repeat).start)
        .slice(file.document.text())
        .trim_start();
    let first = question
        .row
        .as_ref()
        .filter(|_| is_row.starts_with('|'))
        .map_or(question.anchor(), |row| row.id);
    let problem = format!("{} is already the id of another question", name(question));
    let help = "give the newer question the next free id; until then neither can be resolved";
    Finding::new(&DUPLICATE_QUESTION, file.at(repeat), problem, help)
        .related(file.at(first), "first used here")
}

fn invalid_status(file: File, question: &Question) -> Option<Finding> {
    if question.status().is_some() {
        return None;
    }
    let (id, names) = (name(question), Status::ALL.map(Status::as_str));
    let finding =
        |at, problem, help| Finding::new(&INVALID_QUESTION_STATUS, file.at(at), problem, help);
    let values = question.values(Name::Status);
    Some(
        match (
            values
                .into_iter()
                .flatten()
                .find(|value| Status::parse(value).is_none()),
            values,
        ) {
            (None, [Some(in_block), Some(in_row)]) => {
                let problem = format!("{id} is `{in_block}` here, but `{in_row}` in its row");
                finding(in_block, problem, "make the two agree".into())
                    .related(file.at(in_row), "its row")
            }
            (None, _)
                if let Some(fence) = question.block.as_ref().and_then(fence_around_status) =>
            {
                let problem = format!(
                    "the fields of {id} stand in a code fence, so they are taken for an example"
                );
                finding(fence, problem, "remove the two fence lines".into())
            }
            (None | Some(""), _) => {
                let help = if values[1].is_some() || question.block.is_none() {
                    "fill in its status"
                } else {
                    "add `status: open`"
                };
                finding(
                    question.anchor(),
                    format!("{id} has no status"),
                    help.to_owned(),
                )
            }
            (Some(value), _) => {
                let help = did_you_mean(
                    nearest(unwrap_markup(value), names),
                    format!("use one of: {}", listed(names)),
                );
                finding(
                    value,
                    format!("`{}` is not a question's status", excerpt(value)),
                    help,
                )
            }
        },
    )
}

/// The line that opens the fence in which the block's `status:` stands, as when its fields are wrapped as YAML.
fn fence_around_status<'a>(block: &Block<'a>) -> Option<&'a str> {
    let mut opener = None;
    for line in markdown::lines(block.extent) {
        if !line.fenced {
            opener = None;
        } else if Field::parse(line.text)
            .is_some_and(|field| Name::parse(field.key) == Some(Name::Status))
        {
            return opener;
        } else if opener.is_none() {
            opener = Some(line.text.trim());
        }
    }
    None
}

fn unknown_gate(file: File, question: &Question) -> Option<Finding> {
    let names = Gate::ALL.map(Gate::as_str);
    let all = || format!("use one of: {}", listed(names));
    let mut written = question
        .values(Name::Gate)
        .into_iter()
        .flatten()
        .filter(|value| !value.is_empty());
    let at = || file.at(question.anchor());
    if let Some(value) = written.find(|value| Gate::parse(value).is_none()) {
        let guess = nearest(unwrap_markup(value), names);
        let problem = format!(
            "{} has the unknown gate `{}`, which blocks nothing",
            name(question),
            excerpt(value)
        );
        let finding = Finding::new(
            &INCOMPLETE_QUESTION,
            file.at(value),
            problem,
            did_you_mean(guess, all()),
        );
        return Some(
            Finding {
                at: at(),
                ..finding.or_replace_with(guess)
            }
            .related(file.at(value), "this gate"),
        );
    }
    let problem = || format!("{} has no gate, so it blocks nothing", name(question));
    (question.is_open() && question.gate().is_none())
        .then(|| Finding::new(&INCOMPLETE_QUESTION, at(), problem(), all()))
}

fn unrecorded_outcome(file: File, question: &Question) -> Option<Finding> {
    let (outcome, block) = (question.outcome()?, question.block.as_ref()?);
    let is_absent = |&field: &Name| {
        block
            .get(field)
            .is_none_or(|field| field.full_value.is_empty())
            && question.text(field).is_none()
    };
    let absent: Vec<_> = [Name::AnsweredAt, Name::Answer]
        .into_iter()
        .filter(is_absent)
        .map(Name::as_str)
        .collect();
    (!absent.is_empty()).then(|| {
        let problem = format!(
            "{} is {}, but has no `{}`",
            name(question),
            outcome.as_str(),
            absent.join("` or `")
        );
        Finding::new(
            &INCOMPLETE_QUESTION,
            file.at(question.anchor()),
            problem,
            "record what was decided, and when",
        )
    })
}

fn supersedes_nothing(
    file: File,
    question: &Question,
    question_list: QuestionList,
) -> Option<Finding> {
    let value = question
        .values(Name::Supersedes)
        .into_iter()
        .flatten()
        .find(|value| !value.is_empty())?;
    let words = || {
        let words = value.split(|c: char| c.is_whitespace() || ",;[]()".contains(c));
        words
            .map(|word| unwrap_markup(word.trim_end_matches(['.', ':'])))
            .filter(|word| !word.is_empty())
    };
    let says_none = |word: &str| {
        ["none", "n/a", "-", "—"]
            .iter()
            .any(|none| none.eq_ignore_ascii_case(word))
    };
    let is_known = |word: &str| question_list.get(word).is_some();
    let unknown = words().find(|word| has_question_prefix(word) && !is_known(word));
    let unknown = unknown.or_else(|| {
        words()
            .next()
            .filter(|first| !says_none(first) && !words().any(is_known))
    })?;
    let problem = format!(
        "{} supersedes `{}`, which is not in this file",
        name(question),
        excerpt(unknown)
    );
    let finding = Finding::new(
        &INCOMPLETE_QUESTION,
        file.at(question.anchor()),
        problem,
        "name the closed question's id",
    );
    Some(finding.related(file.at(unknown), "named here"))
}
