//! How a [`NextStep`] is written for the place in which it will be run.

use std::path::Path;

use super::next_step::NextStep;
use crate::text::shell_word;
use crate::workspace::layout;

const PROGRAM: &str = "devrites-lsp";

/// Where the commands for one workspace will be run.
#[derive(Clone, Copy)]
pub struct Spelling<'a> {
    /// The workspace.
    pub folder: &'a Path,
    /// Whether a bare `resolve` would pick it. Ids repeat from one workspace to the next, so
    /// otherwise the command has to name it.
    pub is_default: bool,
    /// Whether the shell may be in any folder. Slugs and ids repeat from one worktree to the next,
    /// so a command that ran in the wrong one might well succeed.
    pub is_elsewhere: bool,
    /// A shorter way from that shell to the project than its absolute path.
    pub way_to_project: Option<&'a Path>,
    /// Whether that shell has `DEVRITES_ROOT`, which would win over `-C`.
    pub has_root_variable: bool,
}

impl<'a> Spelling<'a> {
    /// For a shell in the project of the workspace in `folder`.
    pub const fn in_project(folder: &'a Path, is_default: bool) -> Self {
        Self {
            folder,
            is_default,
            is_elsewhere: false,
            way_to_project: None,
            has_root_variable: false,
        }
    }

    pub fn command(self, step: &NextStep) -> String {
        let program = self.program();
        match step {
            NextStep::Answer(id) => format!("{} {} \"<answer>\"", self.resolve(), shell_word(id)),
            NextStep::RecordAgain(id) => format!("{} {} --again", self.resolve(), shell_word(id)),
            NextStep::ClearPause(id) => {
                format!("{} --clear-pause {}", self.resolve(), shell_word(id))
            }
            NextStep::CheckRoot => format!("{program} --check"),
            NextStep::CheckWorkspace => {
                format!("{program} check {}", shell_word(&self.workspace_path()))
            }
            NextStep::Agent(command) => command.to_string(),
        }
    }

    /// The command for a person, whom it asks for the answer. It has no blank to fill in.
    pub fn short_command(self, step: &NextStep) -> String {
        let resolve = |id: &str| {
            let full_id = format!("{}/{id}", layout::name_of(self.folder));
            format!("{} resolve {}", self.program(), shell_word(&full_id))
        };
        match step {
            NextStep::Answer(id) => resolve(id),
            NextStep::RecordAgain(id) => resolve(id) + " --again",
            NextStep::ClearPause(id) => resolve(id) + " --clear-pause",
            _ => self.command(step),
        }
    }

    /// How each of our own commands starts.
    pub fn program(self) -> String {
        if !self.is_elsewhere {
            return PROGRAM.into();
        }
        let project = layout::project_holding(self.folder);
        let word = |path: &Path| shell_word(&path.to_string_lossy());
        if self.has_root_variable {
            format!("DEVRITES_ROOT={0} {PROGRAM} -C {0}", word(project))
        } else {
            let way = self.way_to_project.unwrap_or(project);
            format!("{PROGRAM} -C {}", word(way))
        }
    }

    /// The arguments of a `step` that checks, right from any folder. An editor's copy of this program
    /// may not be on `PATH`, so it puts the command together itself.
    pub fn check_arguments(self, step: &NextStep) -> Option<Vec<String>> {
        let project = layout::project_holding(self.folder).display().to_string();
        let mut arguments = vec!["-C".into(), project];
        match step {
            NextStep::CheckRoot => arguments.push("--check".into()),
            NextStep::CheckWorkspace => arguments.extend(["check".into(), self.workspace_path()]),
            _ => return None,
        }
        Some(arguments)
    }

    fn resolve(self) -> String {
        if self.is_default {
            return format!("{} resolve", self.program());
        }
        let slug = layout::name_of(self.folder);
        let slug = shell_word(&slug);
        format!("{} resolve --workspace {slug}", self.program())
    }

    fn workspace_path(self) -> String {
        layout::relative(self.folder, layout::project_holding(self.folder))
    }
}
