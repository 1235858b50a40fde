//! A resolve changes only what it was asked to, and repeating it changes nothing more.

use crate::markdown;
use crate::model::artifact::{QUESTIONS, STATE};
use crate::model::questions::{Gate, Name, Question, Questions, Status};
use crate::model::{BatchLine, Key, State};
use crate::resolve::{Context, Request, Resolution, Texts, resolve};
use crate::text::{BOM, Span};

/// The time that the tests and the fuzzers say it is.
pub const NOW: &str = "2026-03-05T10:00:00Z";
const CONTEXT: Context = Context {
    slug: "seed-swap",
    time: NOW,
};
const MAX_QUESTIONS: usize = 4;
/// An answer with characters that mean something in a table or a replacement pattern.
const AWKWARD_ANSWER: &str = "a | $1 \\";
/// Some keys of the cursor that a resolve has no reason to touch.
const UNTOUCHED_KEYS: [Key; 4] = [
    Key::Schema,
    Key::Phase,
    Key::AfkSlicesRemaining,
    Key::SequenceParent,
];

/// Applies the `answers.batch` of `input` to its `state.md` and `questions.md`. With no batch, it
/// closes the first few open questions, each by itself.
pub fn resolving(input: &str) {
    let files = split_files(input);
    let before = Texts {
        state: file_text(&files, STATE).into(),
        questions: file_text(&files, QUESTIONS).into(),
    };
    let batch: Vec<Request> = BatchLine::parse_all(file_text(&files, "answers.batch"))
        .filter_map(|line| Request::from_batch(&line).ok())
        .collect();
    if !batch.is_empty() {
        check_resolve(&before, &batch);
        return;
    }
    let state = State::parse(&before.state);
    let questions = Questions::parse(&before.questions);
    let open_questions = questions.question_list(Some(&state)).open();
    for question in open_questions.take(MAX_QUESTIONS) {
        let line = BatchLine {
            number: 1,
            line: question.id,
            outcome: Status::Answered,
            id: question.id,
            text: Some(AWKWARD_ANSWER),
        };
        match Request::from_batch(&line) {
            Ok(request) => check_resolve(&before, &[request]),
            Err(_) => check_resolve(&before, &[]),
        }
    }
}

/// The text of the last file called `name`, or an empty one.
fn file_text<'a>(files: &[(&str, &'a str)], name: &str) -> &'a str {
    let file = files.iter().rfind(|(other, _)| *other == name);
    file.map_or("", |(_, text)| text)
}

fn check_resolve(before: &Texts, requests: &[Request]) {
    let resolution = resolve(before, requests, CONTEXT);
    let after = &resolution.texts;
    assert_same_encoding(&before.state, &after.state);
    assert_same_encoding(&before.questions, &after.questions);
    assert_other_questions_stay(before, &resolution);
    assert_other_fields_stay(before, &resolution);

    let applied = &requests[..resolution.steps.len()];
    let repeated = resolve(after, applied, CONTEXT).texts;
    assert_eq!(&repeated, after, "a repeat changes something");
    // A crash between the two renames leaves the new questions beside the old state.
    let crashed = Texts {
        state: before.state.clone(),
        questions: after.questions.clone(),
    };
    let recovered = resolve(&crashed, applied, CONTEXT).texts;
    assert_eq!(&recovered, after, "a repeat after a crash ends elsewhere");
}

fn assert_same_encoding(old: &str, new: &str) {
    assert_eq!(
        old.starts_with(BOM),
        new.starts_with(BOM),
        "the BOM changed: {new:?}"
    );
    if old.contains('\n') && !has_bare_lf(old) {
        assert!(!has_bare_lf(new), "a bare LF came in: {new:?}");
    }
}

fn has_bare_lf(text: &str) -> bool {
    text.matches('\n').count() != text.matches("\r\n").count()
}

/// What a resolve must leave as it is in one question.
#[derive(Debug, PartialEq)]
struct QuestionFacts {
    id: String,
    repeat_count: usize,
    gate: Option<Gate>,
    question: Option<String>,
    /// None for a question that the resolve closed.
    status_and_answer: Option<(Option<Status>, Option<String>)>,
}

fn question_facts(
    questions: &Questions,
    state: &State,
    resolution: &Resolution,
) -> Vec<QuestionFacts> {
    let mut facts = Vec::new();
    for question in questions.question_list(Some(state)).iter() {
        let status_and_answer = if is_closed_by(resolution, question) {
            None
        } else {
            Some((question.status(), question.text(Name::Answer)))
        };
        facts.push(QuestionFacts {
            id: question.id.to_owned(),
            repeat_count: question.repeats.len(),
            gate: question.gate(),
            question: question.text(Name::Question),
            status_and_answer,
        });
    }
    facts
}

fn is_closed_by(resolution: &Resolution, question: &Question) -> bool {
    let mut steps = resolution.steps.iter();
    steps.any(|step| step.closed && step.id == question.id)
}

fn assert_other_questions_stay(before: &Texts, resolution: &Resolution) {
    let state = State::parse(&before.state);
    let old_text = &before.questions;
    let new_text = &resolution.texts.questions;
    let old = Questions::parse(old_text);
    let new = Questions::parse(new_text);
    assert_eq!(
        question_facts(&old, &state, resolution),
        question_facts(&new, &state, resolution),
        "in {new_text:?}"
    );

    // Each line outside the closed questions must still be there, in the same order.
    let closed_spans: Vec<Span> = old
        .question_list(Some(&state))
        .iter()
        .filter(|question| is_closed_by(resolution, question))
        .flat_map(Question::extents)
        .map(|extent| Span::locate(extent, old_text))
        .collect();
    let mut remaining_lines = markdown::lines(new_text);
    for line in markdown::lines(old_text) {
        let span = Span::locate(line.text, old_text);
        if closed_spans.iter().any(|closed| closed.meets(span)) {
            continue;
        }
        let kept = remaining_lines.find(|kept| kept.text.trim_end() == line.text.trim_end());
        assert!(kept.is_some(), "{line:?} is lost");
    }
}

fn assert_other_fields_stay(before: &Texts, resolution: &Resolution) {
    let cleared = resolution.cleared_ids();
    let text = &resolution.texts.state;
    if cleared.is_empty() {
        assert_eq!(
            &before.state, text,
            "state.md changed with no pause cleared"
        );
    }
    let old = State::parse(&before.state);
    let new = State::parse(text);
    let expected_pauses: Vec<&str> = old
        .distinct_pauses()
        .map(|pause| pause.id)
        .filter(|id| !cleared.contains(id))
        .collect();
    let actual_pauses: Vec<&str> = new.distinct_pauses().map(|pause| pause.id).collect();
    assert_eq!(
        actual_pauses, expected_pauses,
        "the wrong pauses are left: {text:?}"
    );
    if !cleared.is_empty() && new.pauses.is_empty() {
        assert!(!new.is_awaiting(), "it still awaits: {text:?}");
    }
    for key in UNTOUCHED_KEYS {
        assert_eq!(old.value(key), new.value(key), "in {text:?}");
    }
}

/// The name and text of each file in `input`. A line `//- NAME` starts a file, as in the fixtures.
pub(super) fn split_files(input: &str) -> Vec<(&str, &str)> {
    // The loader refuses a file with a NUL, so no rule ever sees one.
    if input.contains('\0') {
        return Vec::new();
    }
    input
        .split("//- ")
        .filter_map(|part| part.split_once('\n'))
        .collect()
}
