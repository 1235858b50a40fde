//! Code actions: closing a question, clearing its pause, agreeing to a decision or changing it, and
//! the fixes of findings.

use super::Scope;
use crate::model::State;
use crate::model::agreements::Subject;
use crate::model::artifact::{QUESTIONS, STATE};
use crate::model::questions::{Name, Question, QuestionList, Questions};
use crate::resolve::{
    ReplacedRecord, Request, ResolveError, Texts, append_block, superseding_question,
};
use crate::rules::Finding;
use crate::text::{Edit, Span, escape_controls, excerpt, line_ending, one_line};
use crate::views::{Decision, DecisionKind};
use crate::workspace::{Document, Parsed, Workspace};

pub const RESOLVE: &str = "Resolve question";
pub const DROP: &str = "Drop question";
pub const AGREE: &str = "Agree";
pub const CHANGE_ANSWER: &str = "Change answer";
pub const RECORD_AGAIN: &str = "Record it again";

/// Each option's action repeats the question's id and wording, and no menu shows more than this.
const MAX_OPTIONS: usize = 20;

/// What a command does to a question.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Resolve,
    Drop,
    ClearPause,
    /// Asks a closed question again, and answers that.
    Supersede,
    /// Restores a lost answer from the journal.
    RecordAgain,
    /// Notes in the journal that a decision may stand.
    Agree,
    /// Takes that back.
    Withdraw,
}

/// A command, ready to run.
#[derive(Clone, Debug)]
pub struct Invocation {
    pub verb: Verb,
    pub id: String,
    /// One of the question's options, or the text that is agreed to.
    pub text: Option<String>,
    /// The question's wording when the command was offered.
    pub question: Option<String>,
}

impl Invocation {
    pub fn new(verb: Verb, question: &Question) -> Self {
        Self {
            verb,
            id: question.id.into(),
            text: None,
            question: question.text(Name::Question),
        }
    }

    fn agreeing(subject: Subject) -> Self {
        Self {
            verb: Verb::Agree,
            id: subject.id.into(),
            text: Some(subject.text.into()),
            question: subject.question.map(String::from),
        }
    }

    /// The command that agrees to a decision of this `kind`, and the one that changes it. For a
    /// question that is still open, both answer it.
    pub fn for_review(kind: DecisionKind, subject: Subject) -> [Self; 2] {
        let mut agree = Self::agreeing(subject);
        let mut change = Self {
            verb: Verb::Supersede,
            text: None,
            ..agree.clone()
        };
        match kind {
            DecisionKind::Picked => {}
            DecisionKind::Assumed => (agree.verb, change.verb) = (Verb::Resolve, Verb::Resolve),
            DecisionKind::Assumption | DecisionKind::Decision => {
                change.question = Some(one_line(subject.text));
            }
        }
        [agree, change]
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
    /// The finding of which this is the quick fix.
    pub fixes: Option<&'a Finding>,
}

impl Action<'_> {
    /// An editor may apply a preferred fix with one key, unseen, so it must lose no text.
    pub fn is_preferred(&self) -> bool {
        let fix = self.fixes.and_then(|finding| finding.fix.as_ref());
        fix.is_some_and(|fix| !fix.loses_text)
    }

    fn run(title: impl Into<String>, invocation: Invocation) -> Self {
        Self {
            title: title.into(),
            effect: Effect::Run(invocation),
            fixes: None,
        }
    }
}

/// The actions on the lines of `span`. Dropping comes last, so that a hasty Enter never drops.
pub fn at<'a>(scope: Scope, span: Span, findings: &'a [Finding]) -> Vec<Action<'a>> {
    let document = scope.document;
    let lines = document
        .line_around(span.start)
        .to(document.line_around(span.end));
    let mut fixes = quick_fixes(document, lines, findings);
    let Some(workspace) = scope.live_workspace() else {
        return fixes;
    };
    let questions = workspace.question_list();
    let Some(question) =
        question_at(scope, questions, lines).filter(|question| !question.id.is_empty())
    else {
        fixes.append(&mut record_actions(workspace, document, lines));
        return fixes;
    };

    let mut actions = Vec::new();
    if workspace.earlier_answers().contains_key(question.id) {
        let invocation = Invocation::new(Verb::RecordAgain, question);
        actions.push(Action::run(RECORD_AGAIN, invocation));
    }
    if question.is_open() {
        actions.push(Action::run(
            RESOLVE,
            Invocation::new(Verb::Resolve, question),
        ));
        // While an answer is typed in, the user means to record that.
        if question.typed_answer().is_none() {
            let invocation = Invocation::new(Verb::Resolve, question);
            actions.append(&mut option_actions("Resolve with", question, &invocation));
            if let Some([agree, change]) = review_of(workspace, question) {
                actions.extend([
                    Action::run(AGREE, agree),
                    Action::run(CHANGE_ANSWER, change),
                ]);
            }
        }
        actions.append(&mut fixes);
        actions.push(Action::run(DROP, Invocation::new(Verb::Drop, question)));
        return actions;
    }
    actions.append(&mut fixes);
    if question.outcome().is_none() {
        return actions;
    }
    if workspace
        .state()
        .is_some_and(|state| state.is_paused_on(question.id))
    {
        actions.push(Action::run(
            "Clear the pause",
            Invocation::new(Verb::ClearPause, question),
        ));
    }
    if scope.model::<Questions>().is_some() && !questions.successors().contains_key(question.id) {
        if let Some([agree, _]) = review_of(workspace, question) {
            actions.push(Action::run(AGREE, agree));
        }
        let mut changed = workspace.unapplied_answers().into_iter();
        if let Some(changed) = changed.find(|it| it.question.id == question.id) {
            let invocation = Invocation::agreeing(changed.subject());
            actions.push(Action::run("Mark as dealt with", invocation));
        }
        let change = Invocation::new(Verb::Supersede, question);
        actions.push(Action::run(CHANGE_ANSWER, change.clone()));
        actions.append(&mut option_actions("Change answer to", question, &change));
    }
    actions
}

/// The commands that agree to `question` and change it, if it is left to review.
fn review_of(workspace: &Workspace, question: &Question) -> Option<[Invocation; 2]> {
    let decisions = Decision::unreviewed(workspace);
    let decision = decisions.iter().find(|it| it.id == question.id)?;
    Some(Invocation::for_review(decision.kind, decision.subject()))
}

/// The actions on the first decision or assumption that stands on `lines`. One that was agreed to
/// can still be changed.
fn record_actions(workspace: &Workspace, document: &Document, lines: Span) -> Vec<Action<'static>> {
    let mut actions = Vec::new();
    if document.records().is_empty() {
        return actions;
    }
    let decisions = Decision::list(workspace);
    let is_here = |it: &&Decision| it.at.path() == document.path() && it.at.span.meets(lines);
    if let Some(decision) = decisions.iter().find(is_here) {
        let [agree, change] = Invocation::for_review(decision.kind, decision.subject());
        if !decision.is_settled {
            actions.push(Action::run(AGREE, agree));
        }
        actions.push(Action::run(CHANGE_ANSWER, change));
    }
    actions
}

/// The edit that adds to `questions.md` an open question which changes the closed question, the
/// decision or the assumption `id`. It ends with the line of its `answer:`.
pub fn draft_of_change(
    workspace: &Workspace,
    id: &str,
    now: &str,
) -> Result<Option<Edit>, ResolveError> {
    let request = Request {
        id: id.into(),
        retired_ids: workspace.retired_ids.to_vec(),
        record: ReplacedRecord::find(workspace, id),
        ..Request::default()
    };
    let shown = |name| {
        workspace
            .document(name)
            .map_or("", |it| it.text())
            .to_owned()
    };
    let texts = Texts {
        state: shown(STATE),
        questions: shown(QUESTIONS),
    };
    let draft = superseding_question(&texts, &request, now)?;
    Ok(draft.map(|(_, edit)| edit))
}

/// An action for each option of `question` but its present answer.
fn option_actions(
    lead: &str,
    question: &Question,
    invocation: &Invocation,
) -> Vec<Action<'static>> {
    let answer = question.outcome().and(question.text(Name::Answer));
    let mut choices = question.choices();
    choices.truncate(MAX_OPTIONS);
    let mut actions = Vec::new();
    for choice in &choices {
        if answer.as_ref() == Some(&choice.text) {
            continue;
        }
        // Two long options may differ only in the part that a title cuts off.
        let mut shown = excerpt(&choice.text);
        if choices
            .iter()
            .any(|it| it.text != choice.text && excerpt(&it.text) == shown)
        {
            shown = escape_controls(&choice.text);
        }
        let with_option = Invocation {
            text: Some(choice.text.clone()),
            ..invocation.clone()
        };
        actions.push(Action::run(format!("{lead} \"{shown}\""), with_option));
    }
    actions
}

/// The fixes of the findings that stand on `lines`, or that change something there.
fn quick_fixes<'a>(document: &Document, lines: Span, findings: &'a [Finding]) -> Vec<Action<'a>> {
    let mut actions = Vec::new();
    for finding in findings {
        let Some(fix) = &finding.fix else { continue };
        let is_near = finding.at.span.meets(lines)
            || fix.edits.iter().any(|edit| lines.touches(edit.span.start));
        if is_near && finding.at.path() == document.path() {
            actions.push(Action {
                title: fix.title.clone(),
                effect: Effect::Edit(fix.edits.clone()),
                fixes: Some(finding),
            });
        }
    }
    actions
}

/// The first question that stands on `lines`, or that a pause on them names.
fn question_at<'a>(
    scope: Scope<'a>,
    questions: QuestionList<'a>,
    lines: Span,
) -> Option<&'a Question<'a>> {
    if let Some(state) = scope.model::<State>() {
        return paused_question_at(state, questions, lines);
    }
    scope.model::<Questions>()?;
    let mut first: Option<(Span, &Question)> = None;
    for question in questions.iter() {
        for extent in question.extents().map(|extent| scope.document.span(extent)) {
            if extent.meets(lines) && first.is_none_or(|(earliest, _)| extent < earliest) {
                first = Some((extent, question));
            }
        }
    }
    first.map(|(_, question)| question)
}

fn paused_question_at<'a>(
    state: Parsed<State>,
    questions: QuestionList<'a>,
    lines: Span,
) -> Option<&'a Question<'a>> {
    let line = |number: usize| state.document.span(state.lines[number].text);
    for pause in &state.pauses {
        let entry = line(pause.lines.start).to(line(pause.lines.end - 1));
        let is_here = entry.meets(lines)
            || pause
                .heading
                .is_some_and(|heading| line(heading).meets(lines));
        if is_here && let Some(question) = questions.get(pause.id) {
            return Some(question);
        }
    }
    None
}

/// Where the answer to question `id` is typed: the edit that adds the place if there is none, and
/// the offset of the place after that edit.
pub fn answer_slot(workspace: &Workspace, id: &str) -> Option<(Option<Edit>, usize)> {
    let document = workspace.questions()?.document;
    let question = workspace.question_list().get(id)?;
    let [in_block, in_row] = question.values(Name::Answer);
    if let Some(value) = in_block.or(in_row) {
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
        None => append_block(document.text(), id, "answer: \n"),
    };
    let cursor = addition.span.start + addition.text.trim_end_matches(['\r', '\n']).len();
    Some((Some(addition), cursor))
}
