//! Where a workspace stands, in the public JSON shape that `status` and `devrites/status` share.

use jiff::Timestamp;
use serde::Serialize;

use super::attention::{AgentState, Attention};
use super::check::Project;
use super::next::Advisor;
use super::progress::SliceProgress;
use crate::model::questions::{Gate, Name, Question};
use crate::model::verdict::Verdict;
use crate::model::{Key, Phase, SECTIONS};
use crate::rules::Report;
use crate::workspace::{Location, Workspace, layout};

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
    pub state_reason: Option<String>,
    /// When the oldest question that the agent waits on was raised.
    pub waiting_since: Option<String>,
    pub slices: Option<SliceProgress>,
    pub sections: Vec<SectionStatus<P>>,
    pub open_questions: Vec<QuestionStatus<P>>,
    pub lost_answers: Vec<LostAnswerStatus>,
    pub afk_slices_remaining: Option<i64>,
    /// The open questions on which the agent waits.
    pub paused_on: Vec<String>,
    pub next_command: Option<String>,
    /// Why that is the command, where it is not simply the way on.
    pub next_reason: Option<String>,
    /// The question that the command would answer.
    pub next_question: Option<String>,
    /// Whether the work is done, or another workspace continues it.
    pub finished: bool,
    /// The engine that the gate's verdict assumes.
    pub engine: &'static str,
    /// What `seal.md` says.
    pub verdict: Option<&'static str>,
    pub gate: GateStatus<P>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<P>,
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
    pub id: String,
    pub gate: Option<&'static str>,
    pub question: Option<String>,
    pub raised_at: Option<String>,
    pub earlier_answer: Option<String>,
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
    pub options: Vec<OptionStatus>,
    pub typed_answer: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct OptionStatus {
    pub text: String,
    pub recommended: bool,
    pub rationale: Option<String>,
    /// None for a proposal that is not among the listed options.
    pub number: Option<usize>,
}

impl OptionStatus {
    /// The options of `question`, the recommended one first.
    pub fn list(question: &Question) -> Vec<Self> {
        let mut options = Vec::new();
        for choice in question.choices() {
            options.push(Self {
                text: choice.text,
                recommended: choice.recommended,
                rationale: choice.rationale,
                number: choice.number,
            });
        }
        options
    }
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
    /// `default_slug` is the workspace that a bare `resolve` would pick.
    pub fn new(
        project: &Project,
        workspace: &Workspace,
        report: &Report,
        default_slug: Option<&str>,
        locate: Locate<P>,
    ) -> Self {
        let questions = workspace.question_list();
        let finished = project.is_finished(workspace);
        let attention = project.attention(workspace);
        let mut status = Self {
            slug: workspace.slug.clone(),
            phase: workspace.phase().map(Phase::name),
            status: None,
            next_action: None,
            state: attention.first().map(|item| item.state),
            state_reason: attention.first().map(|item| item.reason.clone()),
            waiting_since: waiting_since(&attention),
            slices: SliceProgress::new(workspace),
            sections: section_statuses(workspace, locate),
            open_questions: Vec::new(),
            lost_answers: Vec::new(),
            afk_slices_remaining: None,
            paused_on: Vec::new(),
            next_command: None,
            next_reason: None,
            next_question: None,
            finished,
            engine: report.engine.name(),
            verdict: workspace.verdict().map(Verdict::as_str),
            gate: GateStatus::new(report, finished, locate),
            location: None,
        };
        let earlier_answers = workspace.earlier_answers();
        for question in questions.iter() {
            let earlier = earlier_answers.get(question.id);
            if let Some(entry) = earlier {
                status.lost_answers.push(LostAnswerStatus {
                    id: question.id.into(),
                    question: question.text(Name::Question),
                    answer: entry.text.clone(),
                    status: entry.status().as_str(),
                });
            }
            if question.is_open() {
                status.open_questions.push(QuestionStatus {
                    id: question.id.into(),
                    gate: question.gate().map(Gate::as_str),
                    question: question.text(Name::Question),
                    raised_at: question.text(Name::RaisedAt),
                    earlier_answer: earlier.map(|entry| entry.text.clone()),
                    for_editors: QuestionDetails::new(workspace, question, locate),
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
        let is_default = default_slug == Some(&workspace.slug);
        if let Some(advisor) = Advisor::new(workspace, is_default) {
            let next = advisor.for_status(&project.shared, report);
            status.next_command = Some(next.command);
            status.next_reason = next.reason;
            status.next_question = next.question;
        }
        status
    }
}

fn waiting_since(attention: &[Attention]) -> Option<String> {
    let mut times: Vec<Timestamp> = Vec::new();
    for item in attention {
        if item.state == AgentState::Waiting
            && let Some(Ok(time)) = item.raised_at().map(|text| text.parse())
        {
            times.push(time);
        }
    }
    times.into_iter().min().map(|time| time.to_string())
}

fn section_statuses<P>(workspace: &Workspace, locate: Locate<P>) -> Vec<SectionStatus<P>> {
    let phase = workspace.phase();
    let mut statuses = Vec::new();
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
    fn new(workspace: &Workspace, question: &Question, locate: Locate<P>) -> Option<Self> {
        let location = locate(&workspace.questions()?.at(question.anchor()))?;
        let state = workspace.state();
        Some(Self {
            location,
            paused: state.is_some_and(|state| state.is_paused_on(question.id)),
            options: OptionStatus::list(question),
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
