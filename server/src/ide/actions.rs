//! Code actions: closing a question, clearing its pause, asking it again, and the fixes of findings.

use super::Scope;
use crate::model::State;
use crate::model::questions::{Name, Question, QuestionList, Questions};
use crate::rules::Finding;
use crate::text::{Edit, Span, excerpt, line_ending};
use crate::workspace::{Document, Workspace};

pub const RESOLVE: &str = "Resolve question";
pub const DROP: &str = "Drop question";

/// What a command does to a question.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Resolve,
    Drop,
    ClearPause,
}

/// A command, ready to run.
#[derive(Clone, Debug)]
pub struct Invocation {
    pub verb: Verb,
    pub id: String,
    pub text: Option<String>,
    /// The question's wording when the command was offered.
    pub question: Option<String>,
    pub is_human: bool,
    /// The typed answer that the user has edited in a prompt, if the client says.
    pub typed: Option<String>,
}

impl Invocation {
    pub fn new(verb: Verb, question: &Question) -> Self {
        let wording = question.text(Name::Question);
        Self {
            verb,
            id: question.id.into(),
            text: None,
            question: wording,
            is_human: true,
            typed: None,
        }
    }
}

#[derive(Debug)]
pub enum Effect {
    /// The server writes to the disk.
    Run(Invocation),
    /// The editor changes its buffer.
    Edit(Vec<Edit>),
}

#[derive(Debug)]
pub struct Action<'a> {
    pub title: String,
    pub effect: Effect,
    pub mends: Option<&'a Finding>,
}

impl Action<'_> {
    fn run(title: impl Into<String>, invocation: Invocation) -> Self {
        Self {
            title: title.into(),
            effect: Effect::Run(invocation),
            mends: None,
        }
    }
}

/// The actions on the lines of `span`. Dropping comes last, so that a hasty Enter never drops.
pub fn at<'a>(scope: Scope, span: Span, findings: &'a [Finding], now: &str) -> Vec<Action<'a>> {
    let document = scope.document;
    let lines = document
        .line_around(span.start)
        .to(document.line_around(span.end));
    let here = findings
        .iter()
        .filter(|finding| finding.at.path() == document.path());
    let fixes = here.filter_map(|finding| {
        let fix = finding.fix.as_ref()?;
        let is_near = finding.at.span.meets(lines)
            || fix.edits.iter().any(|edit| lines.touches(edit.span.start));
        is_near.then(|| Action {
            title: fix.title.clone(),
            effect: Effect::Edit(fix.edits.clone()),
            mends: Some(finding),
        })
    });
    let found = scope.live_workspace().and_then(|workspace| {
        Some((
            workspace,
            question_at(scope, workspace.question_list(), lines)?,
        ))
    });
    let Some((workspace, question)) = found.filter(|(_, question)| !question.id.is_empty()) else {
        return fixes.collect();
    };
    if question.is_open() {
        let choices = if question.typed_answer().is_none() {
            question.choices()
        } else {
            Vec::new()
        };
        let with_choices = choices.into_iter().map(|choice| {
            let title = format!("Resolve with \"{}\"", excerpt(&choice.text));
            Action::run(
                title,
                Invocation {
                    text: Some(choice.text),
                    ..Invocation::new(Verb::Resolve, question)
                },
            )
        });
        let [resolve, drop] = [(RESOLVE, Verb::Resolve), (DROP, Verb::Drop)]
            .map(|(title, verb)| Action::run(title, Invocation::new(verb, question)));
        return [resolve]
            .into_iter()
            .chain(with_choices)
            .chain(fixes)
            .chain([drop])
            .collect();
    }
    let mut actions: Vec<Action> = fixes.collect();
    if question.outcome().is_some()
        && workspace
            .state()
            .is_some_and(|state| state.is_paused_on(question.id))
    {
        actions.push(Action::run(
            "Clear the pause",
            Invocation::new(Verb::ClearPause, question),
        ));
    }
    if question.outcome().is_some() && scope.model::<Questions>().is_some() {
        let draft = superseding_draft(document, workspace.question_list(), question, now);
        actions.push(Action {
            title: "Supersede question".into(),
            effect: Effect::Edit(vec![draft]),
            mends: None,
        });
    }
    actions
}

/// The first question that stands on `lines`, or that a pause on them names.
fn question_at<'a>(
    scope: Scope<'a>,
    question_list: QuestionList<'a>,
    lines: Span,
) -> Option<&'a Question<'a>> {
    let span = |part: &str| scope.document.span(part);
    if let Some(state) = scope.model::<State>() {
        let mut pauses = state.model.pauses.iter().filter(|pause| {
            let entry = span(state.lines[pause.lines.start].text)
                .to(span(state.lines[pause.lines.end - 1].text));
            entry.meets(lines)
                || pause
                    .heading
                    .is_some_and(|number| span(state.lines[number].text).meets(lines))
        });
        return pauses.find_map(|pause| question_list.get(pause.id));
    }
    scope.model::<Questions>()?;
    let extents = question_list.iter().flat_map(|question| {
        question
            .extents()
            .map(move |extent| (span(extent), question))
    });
    extents
        .filter(|(extent, _)| extent.meets(lines))
        .min_by_key(|&(extent, _)| extent)
        .map(|(_, question)| question)
}

/// A new open question at the end of the file, which asks the closed `question` again.
fn superseding_draft(
    document: &Document,
    question_list: QuestionList,
    question: &Question,
    now: &str,
) -> Edit {
    let copied = [Name::Slice, Name::Gate, Name::Question]
        .into_iter()
        .filter_map(|name| {
            let value = question
                .text(name)
                .or((name == Name::Gate).then(|| "blocking".into()))?;
            Some(format!("{}: {value}\n", name.as_str()))
        });
    let copied: String = copied.collect();
    let fields = format!(
        "status: open\n{copied}supersedes: {}\nraised_at: {now}\nanswered_at:\nanswer:\n",
        question.id
    );
    new_block(document.text(), &question_list.next_id(now), &fields)
}

/// A block at the end of `text`, after a blank line.
fn new_block(text: &str, id: &str, fields: &str) -> Edit {
    let gap = if text.ends_with('\n') { "\n" } else { "\n\n" };
    Edit::insert(
        text.len(),
        format!("{gap}## {id}\n{fields}").replace('\n', line_ending(text)),
    )
}

/// Where the answer to question `id` is typed: the edit that adds the place if there is none, and its offset after that.
pub fn answer_slot(workspace: &Workspace, id: &str) -> Option<(Option<Edit>, usize)> {
    let (document, question) = (
        workspace.questions()?.document,
        workspace.question_list().get(id)?,
    );
    if let Some(value) = question.values(Name::Answer).into_iter().flatten().next() {
        return Some((None, document.span(value).end));
    }
    let addition = match &question.block {
        Some(block) => {
            let line_breaks = if block.ends_in_unindented_list() {
                2
            } else {
                1
            };
            let line = format!(
                "{}answer: ",
                line_ending(document.text()).repeat(line_breaks)
            );
            Edit::insert(document.span(block.last_field_line().text).end, line)
        }
        None => new_block(document.text(), id, "answer: \n"),
    };
    let cursor = addition.span.start + addition.text.trim_end_matches(['\r', '\n']).len();
    Some((Some(addition), cursor))
}
