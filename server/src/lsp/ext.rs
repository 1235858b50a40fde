//! Our additions to the protocol. `docs/protocol.md` describes them, and they are public: keys may
//! be added, but none is ever changed or removed.

use lsp_types::notification::Notification;
use lsp_types::{Location, Url};
use serde::{Deserialize, Serialize};

use crate::ide::actions::Verb;
use crate::project::AgentState;
use crate::project::status::{OptionStatus, WorkspaceStatus};

pub const STATUS: &str = "devrites/status";
pub const STATUS_CHANGED: &str = "devrites/statusChanged";
pub const PREPARE_SAVE: &str = "devrites/prepareSave";
pub const ANSWERS: &str = "devrites/answers";
/// The one command that writes nothing.
pub const REVEAL_ANSWER: &str = "devrites.revealAnswer";

pub const VERBS: [Verb; 4] = [Verb::Resolve, Verb::Drop, Verb::ClearPause, Verb::Supersede];

pub const fn command_name(verb: Verb) -> &'static str {
    match verb {
        Verb::Resolve => "devrites.resolveQuestion",
        Verb::Drop => "devrites.dropQuestion",
        Verb::ClearPause => "devrites.clearPause",
        Verb::Supersede => "devrites.supersedeQuestion",
    }
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct CommandArgument {
    pub uri: Url,
    pub id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// The wording that the user was shown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub question: Option<String>,
    pub human: Option<bool>,
    /// The typed answer that the user has edited in a prompt.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub typed: Option<String>,
    #[serde(rename = "keepLines", skip_serializing_if = "Option::is_none")]
    pub keep_lines: Option<bool>,
}

#[derive(Serialize)]
pub struct CommandResult {
    pub message: String,
    pub next: NextCommand,
    pub files: Vec<Url>,
}

#[derive(Serialize)]
pub struct NextCommand {
    pub command: String,
    pub advice: String,
    pub paused_on: Option<String>,
    /// The other question that the command would answer.
    pub question: Option<String>,
}

#[derive(Serialize)]
pub struct CommandErrorData {
    pub half_done: bool,
}

#[derive(Deserialize)]
pub struct StatusParams {
    /// A file of the one workspace that is to be read again. Without it, all are.
    pub uri: Option<Url>,
}

#[derive(Serialize)]
pub struct Status<'a> {
    pub version: u32,
    pub active: Option<&'a str>,
    pub afk: bool,
    pub workspaces: Vec<StatusEntry<'a>>,
    pub unreadable_roots: Vec<UnreadableRoot<'a>>,
    /// Only in a notification.
    #[serde(flatten)]
    pub news: Option<News>,
    #[serde(flatten)]
    pub delta: Option<Delta>,
}

#[derive(Serialize)]
pub struct StatusEntry<'a> {
    #[serde(flatten)]
    pub status: &'a WorkspaceStatus<Location>,
    pub root: Option<Url>,
    pub uri: Option<Url>,
    pub active: bool,
    pub in_other_worktree: bool,
    /// The files whose unsaved edits differ from the disk.
    pub unsaved: &'a [String],
}

#[derive(Serialize)]
pub struct UnreadableRoot<'a> {
    pub root: Option<Url>,
    pub reason: &'a str,
}

/// What the user has yet to be told.
#[derive(Clone, Default, Serialize)]
pub struct News {
    pub new_pauses: Vec<NewPause>,
    pub new_states: Vec<NewState>,
}

#[derive(Clone, Serialize)]
pub struct NewState {
    pub uri: Option<Url>,
    pub state: AgentState,
    pub reason: String,
}

#[derive(Clone, Serialize)]
pub struct NewPause {
    pub uri: Option<Url>,
    pub id: String,
}

/// Marks a notification that lists only the workspaces that changed.
#[derive(Serialize)]
pub struct Delta {
    pub partial: bool,
    pub removed: Vec<Url>,
}

pub enum StatusChanged {}

impl Notification for StatusChanged {
    /// A [`Status`] as JSON text, which the transport puts into the message as it is.
    type Params = String;
    const METHOD: &str = STATUS_CHANGED;
}

/// With both keys it asks for one question, and otherwise for the latest of all.
#[derive(Deserialize)]
pub struct AnswersParams {
    pub uri: Option<Url>,
    pub id: Option<String>,
}

#[derive(Serialize)]
pub struct AnswersResult {
    pub answers: Vec<Answer>,
}

/// A closed question that nothing supersedes.
#[derive(Serialize)]
pub struct Answer {
    pub uri: Option<Url>,
    pub root: Option<Url>,
    pub slug: String,
    pub id: String,
    pub question: Option<String>,
    pub status: &'static str,
    pub answer: Option<String>,
    pub answered_at: Option<String>,
    pub options: Vec<OptionStatus>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PrepareSaveResult {
    pub action: SaveAction,
    pub version: i32,
    pub text: Option<String>,
    pub disk_text: Option<String>,
    pub warning: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub enum SaveAction {
    Reload,
    Save,
    Merge,
    Conflict,
}
