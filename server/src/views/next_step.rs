//! The one next step that `resolve`, `status`, the inbox, the editors and the hook recommend.
//! Nothing here runs it.

use std::collections::BTreeSet;

use super::damage::{find_damage, find_obstacle};
use super::plan::{ProofCounts, Trace};
use super::question::QuestionView;
use super::situation::Situation;
use super::stops;
use crate::model::agent_command::AgentCommand;
use crate::model::artifact::{PLAN, QUESTIONS};
use crate::model::ids::{self, Family};
use crate::model::questions::{Name, Question, QuestionList, Status};
use crate::model::stops::is_lookahead;
use crate::model::verdict::Verdict;
use crate::model::{Phase, State};
use crate::resolve::{Texts, can_clear_pause, can_close};
use crate::rules::Report;
use crate::rules::catalog::{Rule, STALE_CANDIDATE, STALE_PREDECESSOR, STALE_READINESS};
use crate::text::{excerpt, listed};
use crate::workspace::layout::ROOT;
use crate::workspace::{Links, Parsed, Workspace};

const PLAN_CHANGES: &str = "the answer changes acceptance criteria, scope or architecture";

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
    /// Give the agent a DevRites command.
    Agent(AgentCommand),
}

impl NextStep {
    /// The step that restores the answer to `question`, if that is lost.
    pub fn restoring(question: &QuestionView) -> Option<Self> {
        question.earlier_answer.as_ref()?;
        Some(Self::RecordAgain(question.id.clone()))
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
    /// Set if an answer that the agent has yet to read may have put the plan out of date.
    pub plan_repair: Option<PlanRepair>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlanRepair {
    pub command: AgentCommand,
    /// The criterion or requirement that the answer concerns, which makes a repair likely.
    pub criterion: Option<String>,
}

impl PlanRepair {
    /// The repair that the answers to these `questions` may call for.
    fn after<'a>(
        situation: &Situation,
        questions: impl IntoIterator<Item = &'a Question<'a>>,
    ) -> Option<Self> {
        let mut answered = questions.into_iter().peekable();
        answered.peek()?;
        Some(Self {
            command: situation.command("plan repair"),
            criterion: answered.find_map(named_criterion),
        })
    }

    pub fn remark(&self) -> String {
        match &self.criterion {
            Some(id) => format!(
                "{} first if {PLAN_CHANGES} (it concerns {id})",
                self.command
            ),
            None => format!("{} comes first if {PLAN_CHANGES}", self.command),
        }
    }
}

impl Advice {
    const fn new(step: NextStep) -> Self {
        Self {
            step,
            reason: None,
            is_mending: false,
            plan_repair: None,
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

    /// The reason, and what is to be said of a repair of the plan.
    pub fn remarks(&self) -> Option<String> {
        let repair = self.plan_repair.as_ref().map(PlanRepair::remark);
        let remarks = Vec::from_iter(self.reason.clone().into_iter().chain(repair));
        (!remarks.is_empty()).then(|| remarks.join("; "))
    }
}

/// What the next step needs to know from a check of the whole workspace.
#[derive(Clone, Copy, Debug, Default)]
pub struct GateOutlook {
    /// `/rite-plan repair` has nothing to work on before there is a plan.
    has_plan: bool,
    passes: bool,
    is_review_stale: bool,
    is_proof_stale: bool,
    /// Set while a GO waits to be shipped.
    pub(super) proof: Option<ProofCounts>,
}

impl GateOutlook {
    pub fn new(workspace: &Workspace, report: &Report) -> Self {
        let is_blocked_by = |rule: &Rule| {
            let mut findings = report.findings.iter().chain(&report.blockers);
            findings.any(|finding| finding.blocks && finding.rule == rule)
        };
        let awaits_shipping = workspace.is_sealed_with_go() && !report.is_finished;
        Self {
            has_plan: workspace.filled(PLAN).is_some(),
            passes: report.blocker_count == 0,
            is_review_stale: is_blocked_by(&STALE_READINESS) || is_blocked_by(&STALE_PREDECESSOR),
            is_proof_stale: is_blocked_by(&STALE_CANDIDATE),
            proof: awaits_shipping.then(|| Trace::new(workspace, report).counts()),
        }
    }
}

/// A workspace for which a step is to be recommended.
#[derive(Clone, Copy)]
pub struct Advisor<'a, 'b> {
    situation: &'b Situation<'a>,
    /// The inbox reads only a few files of a workspace, so this is asked only if it matters.
    outlook: &'b dyn Fn() -> GateOutlook,
    state: Parsed<'a, State<'a>>,
    question_list: QuestionList<'a>,
}

impl<'a, 'b> Advisor<'a, 'b> {
    /// None if the workspace has no cursor to go by.
    pub fn new(situation: &'b Situation<'a>, outlook: &'b dyn Fn() -> GateOutlook) -> Option<Self> {
        Some(Self {
            situation,
            outlook,
            state: situation.workspace.state()?,
            question_list: situation.workspace.question_list(),
        })
    }

    pub fn advise(self) -> Advice {
        self.advise_after(&Vec::from_iter(self.situation.unread_answer()))
    }

    /// The same, right after these `questions` were closed.
    pub fn advise_after(self, questions: &[&Question]) -> Advice {
        let mut advice = self.first_that_applies();
        let questions = questions.iter().copied();
        let answered = questions.filter(|it| it.status() == Some(Status::Answered));
        // A change of course takes in what a repair would do.
        let is_correcting = matches!(&advice.step, NextStep::Agent(it) if it.verb() == "plan");
        if !advice.is_mending
            && !is_correcting
            && let Some(repair) = PlanRepair::after(self.situation, answered)
            && (self.outlook)().has_plan
        {
            advice.plan_repair = Some(repair);
        }
        advice
    }

    fn first_that_applies(self) -> Advice {
        let situation = self.situation;
        if let Some(advice) = self.mend_or_answer() {
            return advice;
        }
        if let Some(advice) = self.correct_course() {
            return advice;
        }
        if situation.is_finished {
            return self.after_finishing();
        }
        if let Some(reason) = find_obstacle(situation) {
            return Advice::because(NextStep::CheckWorkspace, reason);
        }
        if let Some((_, reason)) = stops::blocked(situation).or_else(|| stops::no_go(situation)) {
            let step = self.cursor_step().unwrap_or_else(|| self.agent("status"));
            return Advice::because(step, reason);
        }
        if let Some((_, reason)) = stops::budget(situation) {
            return Advice::because(self.agent("status"), reason);
        }
        let outlook = (self.outlook)();
        if outlook.is_review_stale {
            return Advice::because(self.agent("vet"), "the engineering review is stale");
        }
        if outlook.is_proof_stale {
            let reason = "there is no proof of the project's files as they are now";
            return Advice::because(self.agent("prove"), reason);
        }
        if self.has_looked_ahead() {
            let reason = "it is planned ahead, and waits for its parent to be sealed";
            return Advice::because(self.agent("status"), reason);
        }
        // `/rite-build` would build, and then stop again before the proof.
        if situation.shared.is_autocompleting() && !situation.workspace.is_sealed_with_go() {
            return Advice::new(self.agent("autocomplete"));
        }
        let step = match self.cursor_step() {
            Some(step) if outlook.passes => step,
            _ => self.resume(),
        };
        if let Some((_, reason)) = stops::approve_plan(situation) {
            return Advice::because(step, reason);
        }
        if situation.workspace.is_sealed_with_go() && !outlook.passes {
            let reason =
                "the phase gate would block it despite the GO; `devrites-lsp status` says why";
            return Advice::because(step, reason);
        }
        Advice::new(step)
    }

    /// The open question on which the agent waits.
    pub fn paused_on(self) -> Option<&'a Question<'a>> {
        let (_pause, question) = self.question_list.open_pauses(self.state.model).next()?;
        Some(question)
    }

    /// The step that mends the two files, or else answers the question that holds up the work.
    fn mend_or_answer(self) -> Option<Advice> {
        let workspace = self.situation.workspace;
        if let Some(error) = self.situation.shared.root_error() {
            return Some(Advice::mend(NextStep::CheckRoot, format!("{ROOT} {error}")));
        }
        if let Some(reason) = find_damage(workspace) {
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
            return Some(self.end_wait_without_question());
        }
        if let Some(question) = self.paused_on() {
            return Some(self.answer(question.id));
        }
        // What finished work has left needs nobody, and the inbox does not have it.
        if self.situation.is_finished {
            return None;
        }
        let lost_answers = workspace.lost_answers();
        if let Some(lost) = lost_answers.iter().find(|it| !it.question.is_open()) {
            let step = NextStep::RecordAgain(lost.question.id.into());
            return Some(Advice::because(step, lost.describe()));
        }
        let mut questions = self.question_list.iter();
        let blocking = questions.find(|it| it.blocks() && !it.id.is_empty())?;
        Some(self.answer(blocking.id))
    }

    /// An agent that lacks access, say, stops with a reason and a command, and asks no question.
    fn end_wait_without_question(self) -> Advice {
        let reason = "the status is awaiting_human, but no pause names a question".into();
        match self.cursor_step() {
            Some(step) if self.situation.next_action().remark.is_some() => {
                Advice::mend(step, reason)
            }
            _ => self.repair(reason),
        }
    }

    /// The step for the changed answers on which something is built, or may be.
    fn correct_course(self) -> Option<Advice> {
        let workspace = self.situation.workspace;
        let changed = workspace.unapplied_answers();
        if changed.is_empty() || workspace.slice_progress()?.built == 0 {
            return None;
        }
        let links = Links::new(workspace);
        let (mut ids, mut slices) = (Vec::new(), BTreeSet::new());
        for answer in changed {
            match answer.built_slices(&links) {
                Some(built) if built.is_empty() => continue,
                built => slices.extend(built.unwrap_or_default()),
            }
            ids.push(answer.question.id);
        }
        if ids.is_empty() {
            return None;
        }
        let reason = if slices.is_empty() {
            "built slices may depend on the answer that you changed".into()
        } else {
            format!("built on the answer that you changed: {}", listed(slices))
        };
        let words = format!("plan course-correct {}", ids.join(" "));
        Some(Advice::because(self.agent(&words), reason))
    }

    fn after_finishing(self) -> Advice {
        if self.state.phase() == Some(Phase::Done) {
            return Advice::new(self.agent("status"));
        }
        let reason = "it is sealed, and ships with the last workspace of its sequence";
        Advice::because(self.agent("status"), reason)
    }

    fn has_looked_ahead(self) -> bool {
        self.state.phase() == Some(Phase::Vet)
            && self.situation.next_action().command.is_none()
            && is_lookahead(self.state.document.scan())
    }

    fn repair(self, reason: String) -> Advice {
        if (self.outlook)().has_plan {
            Advice::mend(self.agent("plan repair"), reason)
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
            questions: self.situation.workspace.document(QUESTIONS)?.text().into(),
            state: self.state.document.text().into(),
        })
    }

    fn agent(self, words: &str) -> NextStep {
        NextStep::Agent(self.situation.command(words))
    }

    /// The command that the agent has left in the cursor, unless it is bound to be wrong.
    fn cursor_step(self) -> Option<NextStep> {
        let command = self.situation.next_action().command?;
        let is_no_go = self.situation.workspace.verdict() == Some(Verdict::NoGo);
        if command.verb() == "resolve" || (command.verb() == "ship" && is_no_go) {
            return None;
        }
        Some(NextStep::Agent(self.situation.aimed_here(command)))
    }

    fn resume(self) -> NextStep {
        let phase = self.state.phase().unwrap_or(Phase::Build);
        self.agent(phase.resume_verb().unwrap_or("status"))
    }
}

/// The first `AC-` or `REQ-` id in the question, its impact or its answer.
fn named_criterion(question: &Question) -> Option<String> {
    for name in [Name::Question, Name::Impact, Name::Answer] {
        let in_row = question.row.as_ref().and_then(|row| row.text(name));
        for text in question.text(name).into_iter().chain(in_row) {
            for found in ids::scan(&text) {
                if matches!(found.id.family, Family::Criterion | Family::Requirement) {
                    return Some(found.id.to_string());
                }
            }
        }
    }
    None
}
