//! The resolve core.

use super::{TIME, files};
use crate::markdown;
use crate::model::artifact::{QUESTIONS, STATE};
use crate::model::questions::{Name, Question, Questions, Status};
use crate::model::{BatchLine, Key, State};
use crate::resolve::{Context, Request, Resolution, Texts, resolve};
use crate::text::{BOM, Span};

const CONTEXT: Context = Context {
    slug: "seed-swap",
    time: TIME,
};
const MAX_QUESTIONS: usize = 4;

/// Applies `answers.batch` to the two files of `input`; with no batch, closes open questions, each by itself.
pub fn resolving(input: &str) {
    let text = |wanted| {
        files(input)
            .rfind(|&(name, _)| name == wanted)
            .map_or("", |(_, text)| text)
    };
    let before = Texts {
        state: text(STATE).into(),
        questions: text(QUESTIONS).into(),
    };
    let batch: Vec<Request> = BatchLine::parse_all(text("answers.batch"))
        .flat_map(|line| Request::from_batch(&line))
        .collect();
    if !batch.is_empty() {
        return check(&before, &batch);
    }
    let (state, questions) = (
        State::parse(&before.state),
        Questions::parse(&before.questions),
    );
    for &Question { id, .. } in questions
        .question_list(Some(&state))
        .open()
        .take(MAX_QUESTIONS)
    {
        let line = BatchLine {
            number: 1,
            line: id,
            outcome: Status::Answered,
            id,
            text: Some("a | $1 \\"),
        };
        check(&before, &Vec::from_iter(Request::from_batch(&line)));
    }
}

fn check(before: &Texts, requests: &[Request]) {
    let done = resolve(before, requests, CONTEXT);
    let after = &done.texts;
    for (old, new) in [
        (&before.state, &after.state),
        (&before.questions, &after.questions),
    ] {
        assert_eq!(
            old.starts_with(BOM),
            new.starts_with(BOM),
            "the BOM changed: {new:?}"
        );
        let is_crlf = |text: &str| text.matches('\n').count() == text.matches("\r\n").count();
        assert!(
            !old.contains('\n') || !is_crlf(old) || is_crlf(new),
            "a bare LF came in: {new:?}"
        );
    }
    other_questions_stay(before, &done);
    other_fields_stay(before, &done);

    let admitted = &requests[..done.steps.len()];
    let from = |texts: &Texts| Some(resolve(texts, admitted, CONTEXT).texts);
    assert_eq!(
        from(after).as_ref(),
        Some(after),
        "a repeat changes something"
    );
    let crashed = Texts {
        state: before.state.clone(),
        questions: after.questions.clone(),
    };
    assert_eq!(
        from(&crashed).as_ref(),
        Some(after),
        "a repeat after a crash ends elsewhere"
    );
}

fn other_questions_stay(before: &Texts, done: &Resolution) {
    let (state, text) = (State::parse(&before.state), &*before.questions);
    let (old, new) = (
        Questions::parse(text),
        Questions::parse(&done.texts.questions),
    );
    let is_closed_now = |question: &Question| {
        done.steps
            .iter()
            .any(|step| step.closed && step.id == question.id)
    };
    let facts = |question: &Question| {
        let outcome =
            (!is_closed_now(question)).then(|| (question.status(), question.text(Name::Answer)));
        (
            question.id.to_owned(),
            question.repeats.len(),
            question.gate(),
            question.text(Name::Question),
            outcome,
        )
    };
    let [old_facts, new_facts] =
        [&old, &new].map(|all| Vec::from_iter(all.question_list(Some(&state)).iter().map(facts)));
    assert_eq!(old_facts, new_facts, "in {:?}", done.texts.questions);

    let closed = old
        .question_list(Some(&state))
        .iter()
        .filter(|question| is_closed_now(question));
    let open_to_edits: Vec<Span> = closed
        .flat_map(Question::extents)
        .map(|extent| Span::locate(extent, text))
        .collect();
    let mut written = markdown::lines(&done.texts.questions);
    for line in markdown::lines(text) {
        let may_change = open_to_edits
            .iter()
            .any(|extent| extent.meets(Span::locate(line.text, text)));
        assert!(
            may_change || written.any(|kept| kept.text.trim_end() == line.text.trim_end()),
            "{line:?} is lost"
        );
    }
}

fn other_fields_stay(before: &Texts, done: &Resolution) {
    let (cleared, text) = (done.cleared_ids(), &done.texts.state);
    assert!(
        !cleared.is_empty() || before.state == *text,
        "state.md changed with no pause cleared"
    );
    let (old, new) = (State::parse(&before.state), State::parse(text));
    let left = old
        .distinct_pauses()
        .map(|pause| pause.id)
        .filter(|id| !cleared.contains(id));
    assert!(
        left.eq(new.distinct_pauses().map(|pause| pause.id)),
        "the wrong pauses are left: {text:?}"
    );
    assert!(
        cleared.is_empty() || !new.pauses.is_empty() || !new.is_awaiting(),
        "it still awaits: {text:?}"
    );
    for key in [
        Key::Schema,
        Key::Phase,
        Key::AfkSlicesRemaining,
        Key::SequenceParent,
    ] {
        assert_eq!(old.value(key), new.value(key), "in {text:?}");
    }
}
