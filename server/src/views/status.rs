//! Where a workspace stands, in the public JSON shape that `status` and `devrites/status` share.

use std::cell::LazyCell;

use std::path::Path;

use jiff::Timestamp;
use serde::{Serialize, Serializer};

use super::attention::Attention;
use super::inbox::{InboxItem, Running, urgency};
use super::kind::{AgentState, AttentionKind};
use super::next_step::{Advisor, GateOutlook, NextStep};
use super::question::{OptionView, QuestionBrief, QuestionViews};
use super::review::{Decision, DecisionKey};
use super::situation::Situation;
use super::spelling::Spelling;
use crate::model::questions::Question;
use crate::model::verdict::Verdict;
use crate::model::{Key, Phase, SECTIONS};
use crate::rules::Report;
use crate::workspace::{Location, SliceProgress, Workspace, layout};

/// The version of the shape. Keys may be added without raising it.
pub const STATUS_VERSION: u32 = 1;

/// One workspace. `P` is how a place is written.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct WorkspaceStatus<P> {
    pub slug: String,
    pub phase: Option<&'static str>,
    pub status: Option<String>,
    pub next_action: Option<String>,
    /// The most pressing way in which the agent needs a person.
    pub state: Option<AgentState>,
    pub kind: Option<AttentionKind>,
    pub state_reason: Option<String>,
    /// When the oldest question that the agent waits on was raised.
    #[serde(serialize_with = "serialize_time")]
    pub waiting_since: Option<Timestamp>,
    /// When the agent last wrote, to the minute. None for finished work.
    #[serde(serialize_with = "serialize_time")]
    pub last_change: Option<Timestamp>,
    pub slices: Option<SliceProgress>,
    pub sections: Vec<SectionStatus<P>>,
    pub open_questions: Vec<QuestionStatus<P>>,
    pub lost_answers: Vec<LostAnswerStatus>,
    /// How many things the agent has decided alone that no person has looked at.
    pub unreviewed: usize,
    /// Which ones. A client hears of each status that differs, and so of a reworded one too.
    #[serde(skip)]
    pub unreviewed_keys: Vec<DecisionKey>,
    pub afk_slices_remaining: Option<i64>,
    /// The open questions on which the agent waits.
    pub paused_on: Vec<String>,
    pub next_command: Option<String>,
    /// Why that is the command, where it is not simply the way on.
    pub next_reason: Option<String>,
    /// The question that the command would answer.
    pub next_question: Option<String>,
    /// Whether the work is done, or has a GO and another workspace continues it.
    pub finished: bool,
    /// The engine that the gate's verdict assumes.
    pub engine: &'static str,
    /// The release of DevRites that is installed in the project.
    pub engine_version: Option<String>,
    /// Both, for a person.
    #[serde(skip)]
    pub engine_description: String,
    /// What `seal.md` says.
    pub verdict: Option<&'static str>,
    pub gate: GateStatus<P>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<P>,
    /// What `next_command` spells.
    #[serde(skip)]
    pub next: Option<NextStep>,
    /// Whether the inbox lists it as [`Running`].
    #[serde(skip)]
    pub is_running: bool,
    /// Its part of the inbox.
    #[serde(skip)]
    pub items: Vec<InboxItem>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SectionStatus<P> {
    pub name: &'static str,
    pub required: bool,
    pub present: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<P>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct QuestionStatus<P> {
    #[serde(flatten)]
    pub brief: QuestionBrief,
    #[serde(flatten)]
    pub for_editors: Option<QuestionDetails<P>>,
}

/// A person's answer as the journal has it, and `questions.md` no longer does.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct LostAnswerStatus {
    pub id: String,
    pub question: Option<String>,
    pub answer: String,
    pub status: &'static str,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct QuestionDetails<P> {
    pub location: P,
    pub paused: bool,
    pub options: Vec<OptionView>,
    pub typed_answer: Option<String>,
}

/// Whether `--check --gate` would pass, whatever `lsp.toml` says. Finished work has no gate ahead
/// of it, and so nothing blocks it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct GateStatus<P> {
    pub verdict: &'static str,
    pub blocker_count: usize,
    /// The first few.
    pub blockers: Vec<Blocker<P>>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Blocker<P> {
    pub code: &'static str,
    pub message: String,
    pub help: String,
    pub file: String,
    pub line: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<P>,
}

/// Turns a place in a file into the form that a front end shows. Where it gives none, the details
/// that only an editor needs are left out.
pub type Locate<'a, P> = &'a dyn Fn(&Location) -> Option<P>;

impl<P> WorkspaceStatus<P> {
    /// `is_default` says that a bare `resolve` would pick this workspace.
    pub fn new(
        situation: &Situation,
        report: &Report,
        is_default: bool,
        locate: Locate<P>,
    ) -> Self {
        let (workspace, finished) = (situation.workspace, situation.is_finished);
        let questions = workspace.question_list();
        let attention = Attention::list(situation);
        let outlook = LazyCell::new(|| GateOutlook::new(workspace, report));
        let outlook = || *outlook;
        let items = InboxItem::list(situation, &attention, &outlook);
        let unreviewed = Decision::unreviewed(workspace);
        let mut status = Self {
            slug: workspace.slug.clone(),
            phase: workspace.phase().map(Phase::name),
            status: None,
            next_action: None,
            state: attention.first().map(Attention::state),
            kind: attention.first().map(|item| item.kind),
            state_reason: items.first().map(|item| item.reason.clone()),
            waiting_since: waiting_since(&items),
            last_change: if finished {
                None
            } else {
                situation.last_change()
            },
            slices: workspace.slice_progress(),
            sections: section_statuses(workspace, locate),
            open_questions: Vec::new(),
            lost_answers: Vec::new(),
            unreviewed: unreviewed.len(),
            unreviewed_keys: unreviewed.iter().map(Decision::key).collect(),
            afk_slices_remaining: None,
            paused_on: Vec::new(),
            next_command: None,
            next_reason: None,
            next_question: None,
            finished,
            engine: report.engine.name(),
            engine_version: report.engine.release().map(ToString::to_string),
            engine_description: report.engine.describe(),
            verdict: workspace.verdict().map(Verdict::as_str),
            gate: GateStatus::new(report, finished, locate),
            location: None,
            next: None,
            is_running: Running::new(situation, &attention).is_some(),
            items,
        };
        let views = QuestionViews::new(workspace);
        for question in questions.iter() {
            if !question.is_open() && !views.has_lost_answer(question) {
                continue;
            }
            let view = views.view(question);
            if let (Some(answer), Some(earlier)) = (&view.earlier_answer, view.earlier_status) {
                status.lost_answers.push(LostAnswerStatus {
                    id: view.id.clone(),
                    question: view.question.clone(),
                    answer: answer.clone(),
                    status: earlier,
                });
            }
            if question.is_open() {
                status.open_questions.push(QuestionStatus {
                    brief: view.brief(),
                    for_editors: QuestionDetails::new(workspace, question, view.options, locate),
                });
            }
        }
        if let Some(state) = workspace.state() {
            let value = |key| state.value(key).filter(|value| !value.is_empty());
            status.status = value(Key::Status).map(str::to_lowercase);
            status.next_action = value(Key::NextAction).map(String::from);
            status.afk_slices_remaining = state.afk_slices_remaining();
            for (pause, _) in questions.open_pauses(state.model) {
                status.paused_on.push(pause.id.into());
            }
            status.location = match value(Key::Phase) {
                Some(phase) => locate(&state.at(phase)),
                None => locate(&state.document.first_line()),
            };
        }
        if let Some(advisor) = Advisor::new(situation, &outlook) {
            let advice = advisor.advise();
            let spelling = Spelling::in_project(&workspace.folder, is_default);
            status.next_command = Some(spelling.command(&advice.step));
            status.next_reason = advice.remarks();
            status.next_question = advice.step.question().map(String::from);
            status.next = Some(advice.step);
        }
        status
    }

    /// Keeps the items that are `wanted`, and takes its state from those.
    pub fn retain_items(&mut self, wanted: impl Fn(&InboxItem) -> bool) {
        self.items.retain(wanted);
        self.state = self.items.first().map(|item| item.state);
        self.state_reason = self.items.first().map(|item| item.reason.clone());
        self.waiting_since = waiting_since(&self.items);
    }

    /// Workspaces sort by this: as their first items do in the inbox, and then one's own, the active
    /// one first.
    pub fn order(&self, folder: &Path, in_other_worktree: bool, is_active: bool) -> String {
        let since = self
            .items
            .iter()
            .filter(|item| Some(item.kind) == self.kind);
        format!(
            "{}{}{}{}",
            urgency(self.kind, since.filter_map(|item| item.since).min()),
            u8::from(in_other_worktree),
            u8::from(!is_active),
            folder.display()
        )
    }
}

fn waiting_since(items: &[InboxItem]) -> Option<Timestamp> {
    let waiting = items
        .iter()
        .filter(|item| item.state == AgentState::Waiting);
    waiting.filter_map(InboxItem::raised_time).min()
}

fn serialize_time<S: Serializer>(time: &Option<Timestamp>, to: S) -> Result<S::Ok, S::Error> {
    time.map(|time| time.to_string()).serialize(to)
}

fn section_statuses<P>(workspace: &Workspace, locate: Locate<P>) -> Vec<SectionStatus<P>> {
    let phase = workspace.phase();
    let mut statuses = Vec::with_capacity(SECTIONS.len());
    for section in &SECTIONS {
        let file = workspace.files.get(section.file);
        statuses.push(SectionStatus {
            name: section.name,
            required: phase.is_some_and(|phase| phase >= section.required_from),
            present: workspace.filled(section.file).is_some(),
            location: file.and_then(|file| locate(&file.first_line())),
        });
    }
    statuses
}

impl<P> QuestionDetails<P> {
    fn new(
        workspace: &Workspace,
        question: &Question,
        options: Vec<OptionView>,
        locate: Locate<P>,
    ) -> Option<Self> {
        let location = locate(&workspace.questions()?.at(question.anchor()))?;
        let state = workspace.state();
        Some(Self {
            location,
            paused: state.is_some_and(|state| state.is_paused_on(question.id)),
            options,
            typed_answer: question.typed_answer(),
        })
    }
}

impl<P> GateStatus<P> {
    fn new(report: &Report, is_finished: bool, locate: Locate<P>) -> Self {
        let mut blockers = Vec::new();
        if is_finished {
            return Self {
                verdict: "pass",
                blocker_count: 0,
                blockers,
            };
        }
        for finding in &report.blockers {
            blockers.push(Blocker {
                code: finding.rule.code,
                message: finding.problem.clone(),
                help: finding.help.clone(),
                file: layout::name_of(finding.at.path()),
                line: finding.at.line_number(),
                location: locate(&finding.at),
            });
        }
        let passes = report.blocker_count == 0;
        Self {
            verdict: if passes { "pass" } else { "blocked" },
            blocker_count: report.blocker_count,
            blockers,
        }
    }
}
