//! Our additions to the protocol. `docs/protocol.md` describes them, and they are public: keys may
//! be added, and any other change needs an upgrade step in `CHANGELOG.md`.

use std::borrow::Cow;

use lsp_types::notification::Notification;
use lsp_types::{Location, Url, VersionedTextDocumentIdentifier};
use serde::{Deserialize, Serialize, Serializer};

use crate::ide::actions::Verb;
use crate::ide::unsaved::UnsavedEditsPrompt;
use crate::views::inbox::Counts;
use crate::views::status::WorkspaceStatus;
use crate::views::{
    AgentState, AttentionKind, ItemKey, NextStep, QuestionBrief, QuestionView, Reference, Spelling,
};

pub const STATUS: &str = "devrites/status";
pub const STATUS_CHANGED: &str = "devrites/statusChanged";
pub const QUESTION: &str = "devrites/question";
pub const ANSWERS: &str = "devrites/answers";
pub const REVIEW: &str = "devrites/review";

pub const VERBS: [Verb; 7] = [
    Verb::Resolve,
    Verb::Drop,
    Verb::ClearPause,
    Verb::Supersede,
    Verb::RecordAgain,
    Verb::Agree,
    Verb::Withdraw,
];

pub const fn command_name(verb: Verb) -> &'static str {
    match verb {
        Verb::Resolve => "devrites.resolveQuestion",
        Verb::Drop => "devrites.dropQuestion",
        Verb::ClearPause => "devrites.clearPause",
        Verb::Supersede => "devrites.supersedeQuestion",
        Verb::RecordAgain => "devrites.recordAgain",
        Verb::Agree => "devrites.agree",
        Verb::Withdraw => "devrites.withdrawAgreement",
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
pub struct AgreementResult {
    pub message: String,
}

#[derive(Serialize)]
pub struct NextCommand {
    pub command: String,
    pub advice: String,
    pub paused_on: Option<String>,
    /// The other question that the command would answer.
    pub question: Option<String>,
    pub step: Option<Step>,
}

/// A [`NextStep`] as a client takes it.
#[derive(Serialize)]
pub struct Step {
    kind: &'static str,
    pub label: String,
    command: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    arguments: Option<Vec<String>>,
    /// What to give the agent, one message after the other.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    messages: Vec<String>,
}

impl Step {
    pub fn new(step: &NextStep, spelling: Spelling) -> Self {
        let command = spelling.command(step);
        let (kind, id, label) = match step {
            NextStep::Answer(id) => ("answer", Some(id), format!("answer {id}")),
            NextStep::RecordAgain(id) => ("record-again", Some(id), format!("record {id} again")),
            NextStep::ClearPause(id) => {
                ("clear-pause", Some(id), format!("clear the pause on {id}"))
            }
            NextStep::CheckRoot | NextStep::CheckWorkspace => ("check", None, command.clone()),
            NextStep::Agent(_) => ("agent", None, command.clone()),
        };
        Self {
            kind,
            label,
            command,
            id: id.cloned(),
            arguments: spelling.check_arguments(step),
            messages: match step {
                NextStep::Agent(command) => command.messages(),
                _ => Vec::new(),
            },
        }
    }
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
    pub prompt: &'a UnsavedEditsPrompt,
}

#[derive(Deserialize)]
pub struct StatusParams {
    /// A file of the one workspace that is to be read again. Without it, all are.
    pub uri: Option<Url>,
}

#[derive(Serialize)]
pub struct Status<'a, Entries: Iterator<Item = StatusEntry<'a>> + Clone> {
    pub version: u32,
    pub active: Option<&'a str>,
    pub afk: bool,
    /// An entry takes as much room as its JSON, so each is made only as it is written.
    #[serde(serialize_with = "serialize_each")]
    pub workspaces: Entries,
    pub unreadable_roots: Vec<UnreadableRoot<'a>>,
    pub inbox: Inbox,
    #[serde(flatten)]
    pub delta: Option<Delta>,
}

fn serialize_each<S: Serializer>(
    items: &(impl Iterator<Item: Serialize> + Clone),
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(items.clone())
}

#[derive(Serialize)]
pub struct StatusEntry<'a> {
    #[serde(flatten)]
    pub status: Cow<'a, WorkspaceStatus<Location>>,
    pub name: String,
    pub project: String,
    pub order: String,
    pub next: Option<Step>,
    pub root: Option<Url>,
    pub uri: Option<Url>,
    pub active: bool,
    pub running: bool,
    pub in_other_worktree: bool,
    /// The files whose unsaved edits differ from the disk.
    pub unsaved: &'a [String],
}

#[derive(Serialize)]
pub struct UnreadableRoot<'a> {
    pub root: Option<Url>,
    pub reason: &'a str,
}

#[derive(Serialize)]
pub struct Inbox {
    /// Those of the workspaces that the message lists. The other keys are about all.
    pub items: Vec<Item>,
    pub count: usize,
    pub summary: String,
    pub short: String,
    pub counts: Counts,
    pub new: Vec<ItemKey>,
    pub unreviewed: usize,
}

/// An item of the inbox, ready to draw.
#[derive(Serialize)]
pub struct Item {
    pub key: ItemKey,
    pub order: String,
    pub uri: Option<Url>,
    pub name: String,
    pub state: AgentState,
    pub kind: AttentionKind,
    pub label: &'static str,
    pub held_up: bool,
    pub due: bool,
    pub headline: String,
    pub detail: String,
    pub question: Option<QuestionBrief>,
    pub since: Option<String>,
    pub next: Option<Step>,
    pub next_reason: Option<String>,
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
pub struct AnswersResult {
    pub answers: Vec<Answer>,
}

/// A closed question that nothing supersedes.
#[derive(Serialize)]
pub struct Answer {
    pub uri: Option<Url>,
    pub root: Option<Url>,
    pub slug: String,
    #[serde(flatten)]
    pub view: QuestionView,
}

#[derive(Deserialize)]
pub struct QuestionParams {
    pub uri: Url,
    pub id: String,
}

/// What a prompt shows.
#[derive(Serialize)]
pub struct QuestionResult {
    #[serde(flatten)]
    pub view: QuestionView,
    pub draft_key: String,
    /// Whether the id is that of a decision or an assumption, which can only be changed.
    pub is_entry: bool,
    pub context: Vec<Reference>,
}
