//! One question in full, in the public JSON shape of `show`.

use serde::Serialize;

use super::attention::AgentState;
use super::inbox::{QuestionSummary, item_about, project_holding};
use crate::model::Phase;
use crate::model::questions::{Name, Status};
use crate::resolve::ResolveError;
use crate::workspace::Workspace;

/// It has the keys of an inbox item. Those that only such an item has a value for are null once the
/// question is closed.
#[derive(Debug, Serialize)]
pub struct QuestionReport {
    pub version: u32,
    pub state: Option<AgentState>,
    pub project: String,
    pub slug: String,
    pub phase: Option<&'static str>,
    pub reason: Option<String>,
    pub command: Option<String>,
    #[serde(flatten)]
    pub summary: QuestionSummary,
    pub slice: Option<String>,
    pub impact: Option<String>,
    pub status: Option<&'static str>,
    pub answer: Option<String>,
    pub answered_at: Option<String>,
    pub answered_by: Option<String>,
    /// What is typed into an open question, and not yet recorded.
    pub typed_answer: Option<String>,
    pub supersedes: Option<String>,
    pub superseded_by: Option<String>,
}

impl QuestionReport {
    pub fn new(workspace: &Workspace, id: &str) -> Result<Self, ResolveError> {
        let questions = workspace.question_list();
        let Some(question) = questions.get(id) else {
            return Err(ResolveError::unknown_question(id, questions));
        };
        let mut report = Self {
            version: 1,
            state: None,
            project: project_holding(&workspace.folder).display().to_string(),
            slug: workspace.slug.clone(),
            phase: workspace.phase().map(Phase::name),
            reason: None,
            command: None,
            summary: QuestionSummary::new(question, &workspace.earlier_answers()),
            slice: question.text(Name::Slice),
            impact: question.text(Name::Impact),
            status: question.status().map(Status::as_str),
            answer: None,
            answered_at: None,
            answered_by: None,
            typed_answer: question.typed_answer_with_lines(),
            supersedes: questions.predecessor_of(question).map(|it| it.id.into()),
            superseded_by: questions.successors().get(id).map(|it| it.id.into()),
        };
        if !question.is_open() {
            report.answer = question.answer_with_lines();
            report.answered_at = question.text(Name::AnsweredAt);
            report.answered_by = question.answered_by();
        } else if let Some(item) = item_about(workspace, id) {
            report.state = Some(item.state);
            report.reason = Some(item.reason);
            report.command = item.command;
        }
        Ok(report)
    }
}
