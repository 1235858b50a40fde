//! What to recommend as the next command. Nothing here runs one.

use super::attention::{find_damage, why_stopped};
use super::question::QuestionView;
use crate::markdown::strip_backticks;
use crate::model::artifact::{PLAN, QUESTIONS};
use crate::model::questions::{Question, QuestionList, Status};
use crate::model::verdict::Verdict;
use crate::model::{Key, Phase, State};
use crate::resolve::{Texts, can_clear_pause, can_close};
use crate::rules::Report;
use crate::rules::catalog::{STALE_PREDECESSOR, STALE_READINESS};
use crate::text::excerpt;
use crate::workspace::layout::ROOT;
use crate::workspace::{Parsed, Shared, Workspace};

const NO_GO: &str = "the verdict in seal.md is NO-GO";

/// Something to do for a workspace. A `Spelling` writes it as a command.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NextStep {
    /// Answer the question with this id.
    Answer(String),
    /// Restore the lost answer to this question.
    RecordAgain(String),
    /// Clear the pause of this closed question.
    ClearPause(String),
    /// Have `check` say what is wrong in the root.
    CheckRoot,
    /// The same for the workspace alone.
    CheckWorkspace,
    /// Give the agent a DevRites command. This is what follows `rite-`, as in `plan repair`.
    Agent(String),
}

impl NextStep {
    pub fn plan_repair() -> Self {
        Self::Agent("plan repair".into())
    }

    /// The step that restores the answer to `question`, if that is lost.
    pub fn restoring(question: &QuestionView) -> Option<Self> {
        question.earlier_answer.as_ref()?;
        Some(Self::RecordAgain(question.id.clone()))
    }

    pub(super) fn agent_status() -> Self {
        Self::Agent("status".into())
    }

    /// The DevRites command that is `written` so, if it is one.
    fn agent_command(written: &str) -> Option<Self> {
        Some(Self::Agent(written.strip_prefix("/rite-")?.into()))
    }

    /// The question that this step answers.
    pub fn question(&self) -> Option<&str> {
        match self {
            Self::Answer(id) => Some(id),
            _ => None,
        }
    }
}

/// A step, and why it is not the usual one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Advice {
    pub step: NextStep,
    pub reason: Option<String>,
    /// Whether the step mends damage or drift, before which nothing else is worth doing.
    pub is_mending: bool,
}

impl Advice {
    const fn new(step: NextStep) -> Self {
        Self {
            step,
            reason: None,
            is_mending: false,
        }
    }

    fn because(step: NextStep, reason: impl Into<String>) -> Self {
        Self {
            reason: Some(reason.into()),
            ..Self::new(step)
        }
    }

    fn mend(step: NextStep, reason: String) -> Self {
        Self {
            is_mending: true,
            ..Self::because(step, reason)
        }
    }
}

/// `/rite-plan repair` has nothing to work on before there is a plan.
pub fn has_plan(workspace: &Workspace) -> bool {
    workspace.filled(PLAN).is_some()
}

/// A workspace for which a step is to be recommended.
#[derive(Clone, Copy)]
pub struct Advisor<'a> {
    workspace: &'a Workspace,
    state: Parsed<'a, State<'a>>,
    question_list: QuestionList<'a>,
    has_plan: bool,
}

impl<'a> Advisor<'a> {
    /// None if the workspace has no cursor to go by. The inbox has read only the cursor files, so the
    /// caller says whether it [`has_plan`].
    pub fn new(workspace: &'a Workspace, has_plan: bool) -> Option<Self> {
        Some(Self {
            workspace,
            state: workspace.state()?,
            question_list: workspace.question_list(),
            has_plan,
        })
    }

    /// What the status and a resolve recommend: the first of these that applies. Whether the work
    /// `is_finished` takes a look at every workspace, so it is asked only if the answer matters.
    pub fn advise(
        self,
        shared: &Shared,
        report: &Report,
        is_finished: impl FnOnce() -> bool,
    ) -> Advice {
        if let Some(error) = shared.root_error() {
            return Advice::mend(NextStep::CheckRoot, format!("{ROOT} {error}"));
        }
        if let Some(advice) = self.mend_or_answer(is_finished) {
            return advice;
        }
        if let Some(reason) = why_stopped(shared, self.workspace) {
            return Advice::because(NextStep::agent_status(), reason);
        }
        if self.state.phase() == Some(Phase::Ship) && self.is_no_go() {
            return Advice::because(NextStep::agent_status(), NO_GO);
        }
        if is_review_stale(report) {
            let vet = NextStep::Agent("vet".into());
            return Advice::because(vet, "the engineering review is stale");
        }
        Advice::new(self.cursor_step(report).unwrap_or_else(|| self.resume()))
    }

    /// The open question on which the agent waits.
    pub fn paused_on(self) -> Option<&'a Question<'a>> {
        let (_pause, question) = self.question_list.open_pauses(self.state.model).next()?;
        Some(question)
    }

    /// The step that mends the two files, or else answers the question that holds up the work.
    pub(super) fn mend_or_answer(self, is_finished: impl FnOnce() -> bool) -> Option<Advice> {
        if let Some(reason) = find_damage(self.workspace) {
            return Some(Advice::mend(NextStep::CheckRoot, reason));
        }
        for pause in self.state.distinct_pauses() {
            let question = self.question_list.get(pause.id);
            match question.and_then(Question::status) {
                Some(Status::Open) => {}
                Some(_) => return Some(self.clear_pause(pause.id)),
                None => {
                    let reason =
                        format!("the pause names {}, which is not open", excerpt(pause.id));
                    return Some(self.repair(reason));
                }
            }
        }
        if self.state.is_awaiting() && self.state.pauses.is_empty() {
            let reason = "the status is awaiting_human, but no pause names a question";
            return Some(self.repair(reason.into()));
        }
        if let Some(question) = self.paused_on() {
            return Some(self.answer(question.id));
        }
        let lost_answers = self.workspace.lost_answers();
        let overwritten = lost_answers.iter().find(|it| !it.question.is_open());
        let mut questions = self.question_list.iter();
        let blocking = questions.find(|it| it.blocks() && !it.id.is_empty());
        // What finished work has left needs nobody, and the inbox does not have it.
        if (overwritten.is_none() && blocking.is_none()) || is_finished() {
            return None;
        }
        if let Some(lost) = overwritten {
            let step = NextStep::RecordAgain(lost.question.id.into());
            return Some(Advice::because(step, lost.describe()));
        }
        Some(self.answer(blocking?.id))
    }

    fn repair(self, reason: String) -> Advice {
        if self.has_plan {
            Advice::mend(NextStep::plan_repair(), reason)
        } else {
            Advice::mend(NextStep::CheckRoot, reason)
        }
    }

    fn clear_pause(self, id: &str) -> Advice {
        if let Some(texts) = self.texts()
            && let Err(error) = can_clear_pause(&texts, id)
        {
            return Advice::mend(NextStep::CheckRoot, error.to_string());
        }
        let reason = format!("the pause names {}, which is already closed", excerpt(id));
        Advice::mend(NextStep::ClearPause(id.into()), reason)
    }

    fn answer(self, id: &str) -> Advice {
        if let Some(texts) = self.texts()
            && let Err(error) = can_close(&texts, id)
        {
            return Advice::mend(NextStep::CheckRoot, error.to_string());
        }
        Advice::new(NextStep::Answer(id.into()))
    }

    /// The two files, to ask whether a command would work. One that is bound to fail is no advice.
    fn texts(self) -> Option<Texts> {
        Some(Texts {
            questions: self.workspace.document(QUESTIONS)?.text().into(),
            state: self.state.document.text().into(),
        })
    }

    /// The command that the agent has left in the cursor, without the reason after its dash.
    fn cursor_step(self, report: &Report) -> Option<NextStep> {
        let action = self.state.value(Key::NextAction)?;
        let command = action.split(" — ").next()?.trim();
        let command = strip_backticks(command).unwrap_or(command);
        let is_resolve = command.starts_with("/rite-resolve");
        let is_against_verdict = command.starts_with("/rite-ship") && self.is_no_go();
        if is_resolve || is_against_verdict || report.blocker_count != 0 {
            return None;
        }
        NextStep::agent_command(command)
    }

    fn is_no_go(self) -> bool {
        self.workspace.verdict() == Some(Verdict::NoGo)
    }

    fn resume(self) -> NextStep {
        let phase = self.state.phase().unwrap_or(Phase::Build);
        let step = phase
            .resume_command()
            .and_then(|it| NextStep::agent_command(&it));
        step.unwrap_or_else(NextStep::agent_status)
    }
}

fn is_review_stale(report: &Report) -> bool {
    report.findings.iter().any(|finding| {
        finding.blocks && [&STALE_READINESS, &STALE_PREDECESSOR].contains(&finding.rule)
    })
}
