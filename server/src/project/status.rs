//! Where a workspace stands, in the public JSON shape that `status` and `devrites/status` share.

use serde::Serialize;

use super::next::Advisor;
use crate::model::questions::{Choice, Gate, Name, Question};
use crate::model::{Key, Phase, SECTIONS};
use crate::rules::Report;
use crate::workspace::{Location, Shared, Workspace};

/// The version of the shape. Keys may be added without raising it.
pub const STATUS_VERSION: u32 = 1;

/// One workspace. `P` is how a place is written.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct WorkspaceStatus<P> {
    pub slug: String,
    pub phase: Option<&'static str>,
    pub status: Option<String>,
    pub next_action: Option<String>,
    pub sections: Vec<SectionStatus<P>>,
    pub open_questions: Vec<QuestionStatus<P>>,
    pub afk_slices_remaining: Option<i64>,
    /// The open questions on which the agent waits.
    pub paused_on: Vec<String>,
    pub next_command: Option<String>,
    /// Why that is the command, where it is not simply the way on.
    pub next_reason: Option<String>,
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
    #[serde(flatten)]
    pub for_editors: Option<QuestionDetails<P>>,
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
}

/// Whether `--check --gate` would pass, whatever `lsp.toml` says.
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
    pub file: String,
    pub line: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<P>,
}

impl<P> WorkspaceStatus<P> {
    /// `default_slug` is the workspace that a bare `resolve` would pick.
    /// Where `locate` gives no place, the details that only an editor needs are left out.
    pub fn new(
        shared: &Shared,
        workspace: &Workspace,
        report: &Report,
        default_slug: Option<&str>,
        locate: &dyn Fn(&Location) -> Option<P>,
    ) -> Self {
        let (state, phase, question_list) = (
            workspace.state(),
            workspace.phase(),
            workspace.question_list(),
        );
        let value = |key| state?.value(key).filter(|value| !value.is_empty());
        let sections = SECTIONS.iter().map(|section| SectionStatus {
            name: section.name,
            required: phase >= Some(section.required_from),
            present: workspace.filled(section.file).is_some(),
            location: workspace
                .files
                .get(section.file)
                .and_then(|file| locate(&file.first_line())),
        });
        let paused = state
            .iter()
            .flat_map(|state| question_list.sound_pauses(state.model));
        let at_phase = state.map(|state| {
            value(Key::Phase).map_or(state.document.first_line(), |phase| state.at(phase))
        });
        let advisor = Advisor::new(workspace, default_slug == Some(&workspace.slug));
        let next = advisor.map(|advisor| advisor.for_status(shared, report));
        Self {
            slug: workspace.slug.clone(),
            phase: phase.map(Phase::name),
            status: value(Key::Status).map(str::to_lowercase),
            next_action: value(Key::NextAction).map(String::from),
            sections: sections.collect(),
            open_questions: question_list
                .open()
                .map(|question| QuestionStatus::new(workspace, question, locate))
                .collect(),
            afk_slices_remaining: state.and_then(|state| state.afk_slices_remaining()),
            paused_on: paused.map(|(pause, _)| pause.id.into()).collect(),
            next_command: next.as_ref().map(|next| next.command.clone()),
            next_reason: next.and_then(|next| next.reason),
            gate: GateStatus::new(report, locate),
            location: at_phase.and_then(|at| locate(&at)),
        }
    }
}

impl<P> QuestionStatus<P> {
    fn new(
        workspace: &Workspace,
        question: &Question,
        locate: &dyn Fn(&Location) -> Option<P>,
    ) -> Self {
        let option = |Choice {
                          text,
                          recommended,
                          rationale,
                      }| OptionStatus {
            text,
            recommended,
            rationale,
        };
        let location = workspace
            .questions()
            .and_then(|file| locate(&file.at(question.anchor())));
        Self {
            id: question.id.into(),
            gate: question.gate().map(Gate::as_str),
            question: question.text(Name::Question),
            for_editors: location.map(|location| QuestionDetails {
                location,
                paused: workspace
                    .state()
                    .is_some_and(|state| state.is_paused_on(question.id)),
                options: question.choices().into_iter().map(option).collect(),
                typed_answer: question.typed_answer(),
            }),
        }
    }
}

impl<P> GateStatus<P> {
    fn new(report: &Report, locate: &dyn Fn(&Location) -> Option<P>) -> Self {
        let blockers = report.blockers.iter().map(|finding| Blocker {
            code: finding.rule.code,
            message: finding.problem.clone(),
            file: crate::workspace::layout::name_of(finding.at.path()),
            line: finding.at.line_number(),
            location: locate(&finding.at),
        });
        let verdict = if report.blocker_count == 0 {
            "pass"
        } else {
            "blocked"
        };
        Self {
            verdict,
            blocker_count: report.blocker_count,
            blockers: blockers.collect(),
        }
    }
}
