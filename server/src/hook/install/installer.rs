//! Which files an installation changes, and changing them.

use std::path::{Path, PathBuf};

use super::command::HookCommand;
use super::host::{CLAUDE_PERSONAL, CODEX_FOLDER, CODEX_HOOKS, Host, Scope};
use super::settings;
use crate::disk::{self, Draft, Refusal};
use crate::text::lines_at_end;

#[derive(Debug, thiserror::Error)]
pub enum InstallError {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("there is no home folder, so there is no place for your own settings")]
    NoHome,
}

/// What was done to one file.
pub enum Change {
    Added {
        file: PathBuf,
        command: String,
    },
    Updated {
        file: PathBuf,
        command: String,
    },
    AlreadyThere(PathBuf),
    /// The entry that serves Codex's worktrees was put into the user's own settings.
    AddedForWorktrees(PathBuf),
    /// This file of Git now keeps the personal settings from being committed.
    Excluded(PathBuf),
    Removed(PathBuf),
}

pub struct Installer {
    pub host: Host,
    /// The folder that holds `.devrites`. [`Scope::User`] needs none, and takes any folder.
    pub project: PathBuf,
    /// What the entry tries before it looks on PATH.
    pub program: Option<PathBuf>,
}

impl Installer {
    pub fn install(&self, scope: Scope) -> Result<Vec<Change>, InstallError> {
        let (changes, draft) = self.draft(scope)?;
        for (file, text) in &draft.files {
            write(file, text)?;
        }
        Ok(changes)
    }

    /// What [`Self::install`] would do. It writes nothing.
    pub fn draft(&self, scope: Scope) -> Result<(Vec<Change>, Draft), InstallError> {
        let file = self.settings_file(scope).ok_or(InstallError::NoHome)?;
        let command = HookCommand::new(self.host, scope, &self.project, self.program.clone());
        let mut draft = Draft::default();
        let changes = match (self.host, scope) {
            (Host::Claude, Scope::Personal) => self.add_personal(&mut draft, &file, command)?,
            (Host::Codex, Scope::Personal) => {
                let mut changes = vec![self.add(&mut draft, &file, &command)?];
                changes.extend(self.add_for_worktrees(&mut draft, command)?);
                changes
            }
            _ => vec![self.add(&mut draft, &file, &command)?],
        };
        Ok((changes, draft))
    }

    /// Whether the user's own settings have the hook, and not only the entry for worktrees.
    pub fn serves_every_project(&self) -> Result<bool, InstallError> {
        let file = self
            .settings_file(Scope::User)
            .ok_or(InstallError::NoHome)?;
        Ok(settings::installed_command(&read(&file)?).is_some_and(|it| !it.is_for_worktrees))
    }

    /// The settings file that has the last word on whether any hook runs, if it says no.
    pub fn file_that_disables_hooks(&self) -> Option<PathBuf> {
        for scope in [Scope::Personal, Scope::Shared, Scope::User] {
            let file = self.settings_file(scope)?;
            if let Some(is_disabled) = settings::disables_hooks(&read(&file).ok()?) {
                return is_disabled.then_some(file);
            }
        }
        None
    }

    /// With no `scope`, takes the hook out of each of the project's files.
    pub fn uninstall(&self, scope: Option<Scope>) -> Result<Vec<Change>, InstallError> {
        let mut files = Vec::new();
        for scope in scope.map_or(vec![Scope::Personal, Scope::Shared], |it| vec![it]) {
            files.extend(self.settings_file(scope));
        }
        // A linked worktree has its own copy of a committed file.
        if self.host == Host::Codex && scope != Some(Scope::User) {
            files.push(self.project.join(CODEX_HOOKS));
        }
        let mut changes = Vec::new();
        for file in files {
            let old = read(&file)?;
            let new = settings::without_hook(&old).map_err(|error| Refusal::new(&file, error))?;
            if new == old {
                continue;
            }
            let is_gone = settings::is_all_ours(&old) && disk::settings::remove(&file);
            if !is_gone {
                write(&file, &new)?;
            }
            changes.push(Change::Removed(file));
        }
        Ok(changes)
    }

    pub fn settings_file(&self, scope: Scope) -> Option<PathBuf> {
        self.host.settings_file(scope, &self.project)
    }

    fn add(
        &self,
        draft: &mut Draft,
        file: &Path,
        command: &HookCommand,
    ) -> Result<Change, InstallError> {
        let old = draft.read(file)?;
        let installed = settings::installed_command(&old);
        // Someone has said where the program is, and it may well not be on PATH.
        let mut command = command.clone();
        if command.first_try.is_none() {
            command.first_try = installed.clone().and_then(|it| it.first_try);
        }
        let command = command.text();
        let new = settings::with_hook(&old, &self.host.events(), &command);
        let new = new.map_err(|error| Refusal::new(file, error))?;
        let file = file.to_owned();
        if new == old {
            return Ok(Change::AlreadyThere(file));
        }
        draft.write(&file, new);
        Ok(match installed {
            Some(_) => Change::Updated { file, command },
            None => Change::Added { file, command },
        })
    }

    /// Claude Code's personal `file`, and an entry that the shared one has already.
    fn add_personal(
        &self,
        draft: &mut Draft,
        file: &Path,
        mut command: HookCommand,
    ) -> Result<Vec<Change>, InstallError> {
        let mut changes = Vec::new();
        if let Some(shared) = self.settings_file(Scope::Shared)
            && let Some(installed) = settings::installed_command(&read(&shared)?)
        {
            changes.push(self.add(draft, &shared, &installed)?);
            // Claude Code runs a command once if two files have it, but both if they differ.
            command.first_try = command.first_try.or(installed.first_try);
        }
        let excluded = self.hide_from_git(draft)?;
        changes.push(self.add(draft, file, &command)?);
        changes.extend(excluded.map(Change::Excluded));
        Ok(changes)
    }

    /// Has Git ignore the personal settings in this clone. Gives Git's list, if that had to change.
    fn hide_from_git(&self, draft: &mut Draft) -> Result<Option<PathBuf>, Refusal> {
        let Some(list) = disk::settings::git_exclude_list(&self.project) else {
            return Ok(None);
        };
        let (old, pattern) = (draft.read(&list)?, format!("**/{CLAUDE_PERSONAL}"));
        if old.lines().any(|line| line == pattern) {
            return Ok(None);
        }
        draft.write(&list, lines_at_end::append(&old, &pattern));
        Ok(Some(list))
    }

    /// In a linked worktree Codex reads the main checkout's hooks only if the worktree has a
    /// `.codex` folder too, and a new one has none unless that is committed. Only the user's own
    /// settings reach there.
    fn add_for_worktrees(
        &self,
        draft: &mut Draft,
        mut command: HookCommand,
    ) -> Result<Option<Change>, InstallError> {
        let Some(file) = self.settings_file(Scope::User) else {
            return Ok(None);
        };
        let installed = settings::installed_command(&draft.read(&file)?);
        let serves_all = installed.is_some_and(|it| !it.is_for_worktrees);
        if serves_all || disk::git_top_level(&self.project).is_none() {
            return Ok(None);
        }
        command.is_for_worktrees = true;
        match self.add(draft, &file, &command)? {
            Change::AlreadyThere(_) => Ok(None),
            _ => Ok(Some(Change::AddedForWorktrees(file))),
        }
    }
}

/// Whether the hook is installed for `project`, which lies in a linked worktree where Codex does
/// not read that entry.
pub fn is_unserved_worktree(project: &Path) -> bool {
    if disk::modification_time(&project.join(CODEX_FOLDER)).is_some() {
        return false;
    }
    let file = disk::in_main_checkout(project).join(CODEX_HOOKS);
    read(&file).is_ok_and(|text| settings::installed_command(&text).is_some())
}

/// A file that is absent is taken for empty.
fn read(file: &Path) -> Result<String, Refusal> {
    Ok(disk::read_settings(file)?.unwrap_or_default())
}

fn write(file: &Path, text: &str) -> Result<(), Refusal> {
    disk::settings::write(file, text).map_err(|error| Refusal::unwritable(file, &error))
}
