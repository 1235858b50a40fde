//! What a host sends. Both hosts add keys freely, so only those that we need are named.
//!
//! It also says which files and workspaces an event is about.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use crate::disk::{self, process};
use crate::model::artifact::is_slug;
use crate::text::{excerpt, one_line, strip_bom};
use crate::workspace::layout::{self, ACTIVE, Area, WORK};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, serde::Serialize)]
pub enum EventName {
    SessionStart,
    UserPromptSubmit,
    PreToolUse,
    PermissionRequest,
    Notification,
    PostToolUse,
    PostToolUseFailure,
    SubagentStop,
    Stop,
    Interrupt,
    SessionEnd,
}

/// One event. A tool's input and response may be large, so they are parsed only when needed.
#[derive(Deserialize)]
pub struct Event<'a> {
    pub hook_event_name: EventName,
    #[serde(default)]
    pub session_id: String,
    /// It follows the agent's `cd`, so it may differ between the two events of one call.
    pub cwd: PathBuf,
    pub tool_use_id: Option<String>,
    pub stop_hook_active: Option<bool>,
    pub tool_name: Option<String>,
    agent_id: Option<String>,
    /// The shell command in which Codex has found this patch.
    pub parent_tool_use_id: Option<String>,
    notification_type: Option<String>,
    #[serde(borrow)]
    background_tasks: Option<&'a RawValue>,
    #[serde(borrow)]
    session_crons: Option<&'a RawValue>,
    #[serde(borrow)]
    tool_input: Option<&'a RawValue>,
    #[serde(borrow)]
    tool_response: Option<&'a RawValue>,
}

/// A call of a tool that can change a file.
pub enum Call {
    Edit(FileEdit),
    Shell(String),
}

/// A call that says exactly what it will write.
pub enum FileEdit {
    Write(WriteInput),
    Replace(ReplaceInput),
    Patch(String),
}

impl FileEdit {
    /// Whether a failure means that nothing was written. A patch may fail after its first file.
    pub const fn is_all_or_nothing(&self) -> bool {
        !matches!(self, Self::Patch(_))
    }
}

/// Claude Code's `Write`.
#[derive(Deserialize)]
pub struct WriteInput {
    pub file_path: PathBuf,
    pub content: String,
}

/// Claude Code's `Edit`.
#[derive(Deserialize)]
pub struct ReplaceInput {
    pub file_path: PathBuf,
    pub old_string: String,
    pub new_string: String,
    pub replace_all: Option<bool>,
}

#[derive(Deserialize)]
struct CommandInput {
    command: String,
}

/// What tells one call of a tool from another.
#[derive(Default, Deserialize)]
struct Target {
    command: Option<String>,
    file_path: Option<String>,
    url: Option<String>,
    #[serde(default)]
    questions: Vec<ChatQuestion>,
}

#[derive(Deserialize)]
struct ChatQuestion {
    question: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct BackgroundTask {
    id: String,
    r#type: String,
    status: String,
}

#[derive(Deserialize)]
struct EditResponse {
    #[serde(rename = "originalFile")]
    original_file: String,
}

impl Event<'_> {
    /// None for any other tool, and for input that is not of the tool's shape.
    pub fn call(&self) -> Option<Call> {
        let input = self.tool_input?.get();
        let edit = match self.tool_name.as_deref()? {
            "Write" => FileEdit::Write(serde_json::from_str(input).ok()?),
            "Edit" => FileEdit::Replace(serde_json::from_str(input).ok()?),
            "apply_patch" => FileEdit::Patch(command(input)?),
            // `Bash`, `PowerShell`, and whatever else takes a command.
            _ => return Some(Call::Shell(command(input)?)),
        };
        Some(Call::Edit(edit))
    }

    /// The id of the subagent whose event this is. Empty for the main agent.
    pub fn agent(&self) -> &str {
        self.agent_id.as_deref().unwrap_or_default()
    }

    /// The tool and what it is used on, on one line. A request for permission has no id of its
    /// call, so this is how its end is known.
    pub fn call_summary(&self) -> Option<String> {
        let (tool, target) = (self.tool_name.as_deref()?, self.target());
        let text = target.command.or(target.file_path).or(target.url);
        Some(match text {
            Some(text) => format!("{tool}: {}", excerpt(&one_line(&text))),
            None => tool.into(),
        })
    }

    /// The first question that this call puts to the user.
    pub fn asked_in_chat(&self) -> Option<String> {
        Some(one_line(&self.target().questions.first()?.question))
    }

    pub fn is_notice_of_prompt(&self) -> bool {
        self.notification_type.as_deref() == Some("permission_prompt")
    }

    /// The subagents that go on after this stop. None if the host does not say.
    pub fn running_subagents(&self) -> Option<BTreeSet<String>> {
        let tasks = self.running_tasks()?.into_iter();
        Some(
            tasks
                .filter(|it| it.r#type == "subagent")
                .map(|it| it.id)
                .collect(),
        )
    }

    /// Whether something may start another turn after this stop, with no word from the user.
    pub fn has_background_work(&self) -> bool {
        let timers = self
            .session_crons
            .and_then(|it| serde_json::from_str(it.get()).ok());
        timers.is_some_and(|it: Vec<IgnoredAny>| !it.is_empty())
            || self.running_tasks().is_some_and(|it| !it.is_empty())
    }

    fn running_tasks(&self) -> Option<Vec<BackgroundTask>> {
        let mut tasks: Vec<BackgroundTask> =
            serde_json::from_str(self.background_tasks?.get()).ok()?;
        tasks.retain(|task| task.status == "running");
        Some(tasks)
    }

    fn target(&self) -> Target {
        let target = self
            .tool_input
            .and_then(|it| serde_json::from_str(it.get()).ok());
        target.unwrap_or_default()
    }

    /// The text from before an edit, which Claude Code sends after it.
    pub fn original_file(&self) -> Option<String> {
        let response: EditResponse = serde_json::from_str(self.tool_response?.get()).ok()?;
        Some(response.original_file)
    }
}

fn command(input: &str) -> Option<String> {
    let input: CommandInput = serde_json::from_str(input).ok()?;
    Some(input.command)
}

/// The one name of the file that a call writes as `path`, if it is a file that we check.
pub fn checked_path(cwd: &Path, path: &Path) -> Option<PathBuf> {
    let path = without_parent_steps(&cwd.join(path));
    if !matches!(layout::area_of(&path), Area::Shared | Area::Workspace(_)) {
        return None;
    }
    let root = layout::root_of(&path)?;
    Some(layout::moved(&path, root, &disk::real_root(root)))
}

/// The file need not exist yet, so the system cannot be asked.
pub fn without_parent_steps(path: &Path) -> PathBuf {
    let mut cleaned = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir {
            cleaned.pop();
        } else {
            cleaned.push(component);
        }
    }
    cleaned
}

/// The root of the project in which the agent stands.
pub fn project_root(cwd: &Path) -> Option<PathBuf> {
    Some(disk::real_root(&disk::default_root(cwd).ok()?))
}

/// The folder of the workspace that the engine would use: that of `DEVRITES_WORKSPACE`, else that
/// of `ACTIVE`. It may not exist.
pub fn active_workspace(root: &Path) -> Option<PathBuf> {
    if let Some(variable) = process::variable("DEVRITES_WORKSPACE")
        && let Some(folder) = checked_path(layout::project_of(root), Path::new(&variable))
        && folder.parent() == Some(&root.join(WORK))
    {
        return Some(folder);
    }
    let text = disk::read_text(&root.join(ACTIVE))?.ok()?;
    let slug = strip_bom(&text).trim();
    is_slug(slug).then(|| root.join(WORK).join(slug))
}
