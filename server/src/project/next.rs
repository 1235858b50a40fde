//! What to recommend as the next command. Nothing here runs one.

use super::attention::why_stopped;
use super::damage;
use crate::markdown::strip_backticks;
use crate::model::artifact::{PLAN, QUESTIONS};
use crate::model::questions::{Question, QuestionList, Status};
use crate::model::verdict::Verdict;
use crate::model::{Key, Phase, State};
use crate::resolve::{Context, Request, ResolveError, Texts, check_can_close, resolve};
use crate::rules::Report;
use crate::rules::catalog::{STALE_PREDECESSOR, STALE_READINESS};
use crate::text::{excerpt, shell_word};
use crate::workspace::layout::ROOT;
use crate::workspace::{Parsed, Shared, Workspace};

pub(super) const REPAIR: &str = "/rite-plan repair";
const RITE_STATUS: &str = "/rite-status";
const NO_GO: &str = "the verdict in seal.md is NO-GO";
const CHECK: &str = "devrites-lsp --check";

/// A command, and why it is not the usual one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Next {
    pub command: String,
    pub reason: Option<String>,
    /// The question that the command would answer. An editor offers its own action instead.
    pub question: Option<String>,
}

/// A workspace for which a command is to be recommended.
#[derive(Clone, Copy)]
pub(super) struct Advisor<'a> {
    workspace: &'a Workspace,
    state: Parsed<'a, State<'a>>,
    question_list: QuestionList<'a>,
    /// Whether a bare `resolve` would pick this workspace. Ids repeat from one workspace to the
    /// next, so otherwise the command has to name it.
    is_default: bool,
}

impl Next {
    pub fn new(command: impl Into<String>) -> Self {
        Self {
            command: command.into(),
            reason: None,
            question: None,
        }
    }

    fn because(command: &str, reason: impl Into<String>) -> Self {
        Self {
            command: command.into(),
            reason: Some(reason.into()),
            question: None,
        }
    }
}

impl<'a> Advisor<'a> {
    /// None if the workspace has no cursor to go by.
    pub fn new(workspace: &'a Workspace, is_default: bool) -> Option<Self> {
        Some(Self {
            workspace,
            state: workspace.state()?,
            question_list: workspace.question_list(),
            is_default,
        })
    }

    /// What `status` recommends: the first of these that applies.
    pub fn for_status(self, shared: &Shared, report: &Report) -> Next {
        if let Some(error) = shared.root_error() {
            return Next::because(CHECK, format!("{ROOT} {error}"));
        }
        if let Some(next) = self.mend_or_answer() {
            return next;
        }
        if let Some(reason) = why_stopped(shared, self.workspace) {
            return Next::because(RITE_STATUS, reason);
        }
        if self.is_shipping_against_verdict() {
            return Next::because(RITE_STATUS, NO_GO);
        }
        if is_review_stale(report) {
            return Next::because("/rite-vet", "the engineering review is stale");
        }
        if let Some(next) = self.cursor_command(report) {
            return next;
        }
        self.resume()
    }

    /// What is recommended once a question is closed.
    pub fn after_resolve(self) -> Next {
        self.mend_or_answer().unwrap_or_else(|| self.resume())
    }

    /// The open question on which the agent waits.
    pub fn paused_on(self) -> Option<&'a Question<'a>> {
        let (_pause, question) = self.question_list.open_pauses(self.state.model).next()?;
        Some(question)
    }

    /// `/rite-plan repair` has nothing to work on before there is a plan.
    pub fn has_plan(self) -> bool {
        self.workspace.filled(PLAN).is_some()
    }

    /// The command that mends the two files, or else answers the question that holds up the work.
    fn mend_or_answer(self) -> Option<Next> {
        if let Some(reason) = damage::find(self.workspace) {
            return Some(Next::because(CHECK, reason));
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
        for question in self.question_list.iter() {
            if question.blocks() && !question.id.is_empty() {
                return Some(self.answer(question.id));
            }
        }
        None
    }

    fn repair(self, reason: String) -> Next {
        if self.has_plan() {
            Next::because(REPAIR, reason)
        } else {
            Next::because(CHECK, reason)
        }
    }

    fn clear_pause(self, id: &str) -> Next {
        if let Some(error) = self.refusal(Request::clear_pause(id)) {
            return Next::because(CHECK, error.to_string());
        }
        let arguments = format!("--clear-pause {}", shell_word(id));
        let reason = format!("the pause names {}, which is already closed", excerpt(id));
        Next::because(&self.resolve_command(&arguments), reason)
    }

    fn answer(self, id: &str) -> Next {
        if let Some(texts) = self.texts()
            && let Err(error) = check_can_close(&texts, id)
        {
            return Next::because(CHECK, error.to_string());
        }
        let arguments = format!("{} \"<answer>\"", shell_word(id));
        Next {
            question: Some(id.into()),
            ..Next::new(self.resolve_command(&arguments))
        }
    }

    /// Why `request` would be refused. A command that is bound to fail is no advice.
    fn refusal(self, request: Request) -> Option<ResolveError> {
        let context = Context {
            slug: &self.workspace.slug,
            time: "2000-01-01T00:00:00Z",
        };
        resolve(&self.texts()?, &[request], context).refusal
    }

    fn texts(self) -> Option<Texts> {
        Some(Texts {
            questions: self.workspace.document(QUESTIONS)?.text().into(),
            state: self.state.document.text().into(),
        })
    }

    fn resolve_command(self, arguments: &str) -> String {
        if self.is_default {
            format!("devrites-lsp resolve {arguments}")
        } else {
            format!(
                "devrites-lsp resolve --workspace {} {arguments}",
                shell_word(&self.workspace.slug)
            )
        }
    }

    /// The command that the agent has left in the cursor, without the reason after its dash.
    fn cursor_command(self, report: &Report) -> Option<Next> {
        let action = self.state.value(Key::NextAction)?;
        let command = action.split(" — ").next()?.trim();
        let command = strip_backticks(command).unwrap_or(command);
        let is_usable = command.starts_with("/rite-") && !command.starts_with("/rite-resolve");
        let is_against_verdict = command.starts_with("/rite-ship") && self.is_no_go();
        if !is_usable || is_against_verdict || report.blocker_count != 0 {
            return None;
        }
        Some(Next::new(command))
    }

    fn is_no_go(self) -> bool {
        self.workspace.verdict() == Some(Verdict::NoGo)
    }

    fn is_shipping_against_verdict(self) -> bool {
        self.state.phase() == Some(Phase::Ship) && self.is_no_go()
    }

    fn resume(self) -> Next {
        let phase = self.state.phase().unwrap_or(Phase::Build);
        if self.is_shipping_against_verdict() {
            return Next::because(RITE_STATUS, NO_GO);
        }
        match phase.resume_command() {
            Some(command) => Next::new(command),
            None => Next::new(RITE_STATUS),
        }
    }
}

fn is_review_stale(report: &Report) -> bool {
    report.findings.iter().any(|finding| {
        finding.blocks && [&STALE_READINESS, &STALE_PREDECESSOR].contains(&finding.rule)
    })
}
