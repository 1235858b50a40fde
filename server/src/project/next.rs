//! What to recommend as the next command. Nothing here runs one.

use crate::markdown::strip_backticks;
use crate::model::artifact::{QUESTIONS, SEAL};
use crate::model::questions::{Question, QuestionList, Status};
use crate::model::verdict::is_no_go;
use crate::model::{Key, Phase, State};
use crate::resolve::{Context, Request, ResolveError, Texts, resolve};
use crate::rules::Report;
use crate::rules::catalog::STALE_READINESS;
use crate::text::{excerpt, shell_word};
use crate::workspace::{Parsed, Shared, Workspace};

pub(super) const REPAIR: &str = "/rite-plan repair";
const RITE_STATUS: &str = "/rite-status";
const CHECK: &str = "devrites-lsp --check";

/// A command, and why it is not the usual one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Next {
    pub command: String,
    pub reason: Option<String>,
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
    fn new(command: impl Into<String>) -> Self {
        Self {
            command: command.into(),
            reason: None,
        }
    }

    fn because(command: &str, reason: impl Into<String>) -> Self {
        Self {
            command: command.into(),
            reason: Some(reason.into()),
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
        self.mend_or_answer()
            .or_else(|| Some(Next::because(RITE_STATUS, self.why_stopped(shared)?)))
            .or_else(|| review_again(report))
            .or_else(|| self.cursor_command(report))
            .unwrap_or_else(|| self.resume())
    }

    /// What is recommended once a question is closed.
    pub fn after_resolve(self) -> Next {
        self.mend_or_answer().unwrap_or_else(|| self.resume())
    }

    /// The open question on which the agent waits.
    pub fn paused_on(self) -> Option<&'a Question<'a>> {
        self.question_list
            .open_pauses(self.state.model)
            .next()
            .map(|(_, question)| question)
    }

    /// `/rite-plan repair` has nothing to work on before there is a plan.
    pub fn has_plan(self) -> bool {
        self.workspace.filled("plan.md").is_some()
    }

    fn mend_or_answer(self) -> Option<Next> {
        for pause in self.state.distinct_pauses() {
            match self.question_list.get(pause.id).map(Question::status) {
                Some(Some(Status::Open)) => {}
                Some(Some(_)) => return Some(self.clear_pause(pause.id)),
                _ => {
                    return Some(self.repair(format!(
                        "the pause names {}, which is not open",
                        excerpt(pause.id)
                    )));
                }
            }
        }
        if self.state.is_awaiting() && self.state.pauses.is_empty() {
            return Some(
                self.repair("the status is awaiting_human, but no pause names a question".into()),
            );
        }
        let blocking = || {
            self.question_list
                .iter()
                .find(|question| question.blocks() && !question.id.is_empty())
        };
        Some(self.answer(self.paused_on().or_else(blocking)?.id))
    }

    fn repair(self, reason: String) -> Next {
        let can_repair = self.has_plan()
            && self
                .workspace
                .files
                .get(QUESTIONS)
                .is_none_or(|file| file.read_error.is_none());
        Next::because(if can_repair { REPAIR } else { CHECK }, reason)
    }

    fn clear_pause(self, id: &str) -> Next {
        match self.refusal(Ok(Request::clear_pause(id))) {
            Some(error) => Next::because(CHECK, error.to_string()),
            None => Next::because(
                &self.resolve_command(&format!("--clear-pause {}", shell_word(id))),
                format!("the pause names {}, which is already closed", excerpt(id)),
            ),
        }
    }

    fn answer(self, id: &str) -> Next {
        match self.refusal(Request::close(id, Status::Answered, "trial")) {
            Some(error) => Next::because(CHECK, error.to_string()),
            None => Next::new(self.resolve_command(&format!("{} \"<answer>\"", shell_word(id)))),
        }
    }

    /// Why `request` would be refused. A command that is bound to fail is no advice.
    fn refusal(self, request: Result<Request, ResolveError>) -> Option<ResolveError> {
        let questions = self.workspace.document(QUESTIONS)?.text().into();
        let texts = Texts {
            questions,
            state: self.state.document.text().into(),
        };
        let context = Context {
            slug: &self.workspace.slug,
            time: "2000-01-01T00:00:00Z",
        };
        resolve(&texts, &[request.ok()?], context).refusal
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

    /// Why the agent will not go on by itself, though no question holds it up.
    fn why_stopped(self, shared: &Shared) -> Option<&'static str> {
        let phase = self.state.phase();
        if self.state.status_is("blocked") {
            return Some("the status is blocked");
        }
        if phase == Some(Phase::Build)
            && self.state.afk_slices_remaining() == Some(0)
            && shared.counts_afk_slices()
        {
            return Some("the AFK budget is spent");
        }
        if phase == Some(Phase::Ship)
            && self
                .workspace
                .document(SEAL)
                .is_some_and(|seal| is_no_go(seal.text()))
        {
            return Some("the verdict in seal.md is NO-GO");
        }
        None
    }

    /// The command that the agent has left in the cursor, without the reason after its dash.
    fn cursor_command(self, report: &Report) -> Option<Next> {
        let action = self.state.value(Key::NextAction)?;
        let command = action.split(" — ").next()?.trim();
        let command = strip_backticks(command).unwrap_or(command);
        let is_usable = command.starts_with("/rite-") && !command.starts_with("/rite-resolve");
        (is_usable && report.blocker_count == 0).then(|| Next::new(command))
    }

    fn resume(self) -> Next {
        let phase = self.state.phase().unwrap_or(Phase::Build);
        Next::new(phase.resume_command().unwrap_or_else(|| RITE_STATUS.into()))
    }
}

fn review_again(report: &Report) -> Option<Next> {
    let is_stale = report
        .findings
        .iter()
        .any(|finding| finding.blocks && *finding.rule == STALE_READINESS);
    is_stale.then(|| Next::because("/rite-vet", "the engineering review is stale"))
}
