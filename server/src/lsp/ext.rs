//! Our additions to the protocol. `docs/protocol.md` describes them, and they are public: keys may
//! be added, but none is ever changed or removed.

use lsp_types::notification::Notification;
use lsp_types::{Location, Url};
use serde::{Deserialize, Serialize};

use crate::ide::actions::Verb;
use crate::project::status::WorkspaceStatus;

pub const STATUS: &str = "devrites/status";
pub const STATUS_CHANGED: &str = "devrites/statusChanged";
pub const PREPARE_SAVE: &str = "devrites/prepareSave";

pub const VERBS: [Verb; 3] = [Verb::Resolve, Verb::Drop, Verb::ClearPause];

pub const fn command_name(verb: Verb) -> &'static str {
    match verb {
        Verb::Resolve => "devrites.resolveQuestion",
        Verb::Drop => "devrites.dropQuestion",
        Verb::ClearPause => "devrites.clearPause",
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
    /// Only in a notification.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new_pauses: Option<Vec<NewPause>>,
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
    /// The files whose unsaved edits differ from the disk.
    pub unsaved: &'a [String],
}

#[derive(Serialize)]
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
