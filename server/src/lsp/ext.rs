//! Our additions to the protocol. `docs/protocol.md` describes them, and they are public: keys may
//! be added, and any other change needs an upgrade step in `CHANGELOG.md`.

use lsp_types::notification::Notification;
use lsp_types::{Location, Url, VersionedTextDocumentIdentifier};
use serde::{Deserialize, Serialize};

use crate::ide::actions::Verb;
use crate::ide::unsaved::Dilemma;
use crate::project::AgentState;
use crate::project::status::{OptionStatus, WorkspaceStatus};

pub const STATUS: &str = "devrites/status";
pub const STATUS_CHANGED: &str = "devrites/statusChanged";
pub const QUESTION: &str = "devrites/question";
pub const ANSWERS: &str = "devrites/answers";
/// The one command that writes nothing.
pub const REVEAL_ANSWER: &str = "devrites.revealAnswer";

pub const VERBS: [Verb; 5] = [
    Verb::Resolve,
    Verb::Drop,
    Verb::ClearPause,
    Verb::Supersede,
    Verb::RecordAgain,
];

pub const fn command_name(verb: Verb) -> &'static str {
    match verb {
        Verb::Resolve => "devrites.resolveQuestion",
        Verb::Drop => "devrites.dropQuestion",
        Verb::ClearPause => "devrites.clearPause",
        Verb::Supersede => "devrites.supersedeQuestion",
        Verb::RecordAgain => "devrites.recordAgain",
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
    /// Whether the text is one of the question's options.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub option: Option<bool>,
    /// What the user has chosen when asked about unsaved edits.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub decisions: Vec<String>,
}

#[derive(Serialize)]
pub struct CommandResult {
    pub message: String,
    pub next: NextCommand,
    pub files: Vec<Url>,
    /// The buffers that differ from the disk, and hold nothing that still needs saving.
    pub reload: Vec<VersionedTextDocumentIdentifier>,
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
#[serde(untagged)]
pub enum CommandErrorData<'a> {
    HalfDone {
        half_done: bool,
        reload: Vec<VersionedTextDocumentIdentifier>,
    },
    Ask {
        ask: Ask<'a>,
    },
}

/// What the user must decide about the unsaved edits to the file at `uri`.
#[derive(Serialize)]
pub struct Ask<'a> {
    pub uri: &'a Url,
    #[serde(flatten)]
    pub dilemma: &'a Dilemma,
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
    pub new_pauses: Vec<QuestionAddress>,
    pub new_lost_answers: Vec<QuestionAddress>,
    pub new_states: Vec<NewState>,
}

#[derive(Clone, Serialize)]
pub struct NewState {
    pub uri: Option<Url>,
    pub state: AgentState,
    pub reason: String,
}

#[derive(Clone, Serialize)]
pub struct QuestionAddress {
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

#[derive(Deserialize)]
pub struct QuestionParams {
    pub uri: Url,
    pub id: String,
}

/// What a prompt shows.
#[derive(Serialize)]
pub struct QuestionResult {
    pub id: String,
    pub question: Option<String>,
    pub options: Vec<OptionStatus>,
    pub status: Option<&'static str>,
    pub typed_answer: Option<String>,
    pub answer: Option<String>,
    pub superseded_by: Option<String>,
    pub earlier_answer: Option<String>,
    pub earlier_status: Option<&'static str>,
    pub draft_key: String,
}
