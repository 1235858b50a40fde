//! What a host sends. Both hosts add keys freely, so only those that we need are named.
//!
//! It also says which files and workspaces an event is about.

use std::path::{Component, Path, PathBuf};

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::disk;
use crate::model::artifact::is_slug;
use crate::text::strip_bom;
use crate::workspace::layout::{self, ACTIVE, Area, WORK};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, serde::Serialize)]
pub enum EventName {
    SessionStart,
    PreToolUse,
    PostToolUse,
    PostToolUseFailure,
    Stop,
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
    tool_name: Option<String>,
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
            "Bash" => return Some(Call::Shell(command(input)?)),
            _ => return None,
        };
        Some(Call::Edit(edit))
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
fn without_parent_steps(path: &Path) -> PathBuf {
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
    if let Some(variable) = std::env::var_os("DEVRITES_WORKSPACE")
        && let Some(folder) = checked_path(layout::project_of(root), Path::new(&variable))
        && folder.parent() == Some(&root.join(WORK))
    {
        return Some(folder);
    }
    let text = disk::read_text(&root.join(ACTIVE))?.ok()?;
    let slug = strip_bom(&text).trim();
    is_slug(slug).then(|| root.join(WORK).join(slug))
}
