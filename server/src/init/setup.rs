//! Finding the parts on this machine, setting one up, and undoing that.

use std::path::{Path, PathBuf};

use super::launcher::{Launcher, PROGRAM};
use super::part::Part;
use super::plan::{Edit, Plan};
use super::receipt::{Receipt, Record, Share};
use super::undo::{Undone, syntax_error, undo};
use super::{helix, hosts, neovim, shells, vscode};
use crate::disk::{Refusal, machine, read_settings, settings};
use crate::hook::install::{Host, InstallError};

/// The files that a removal leaves behind.
#[derive(Default)]
pub struct Leftovers {
    /// The user has changed our share of these.
    pub changed: Vec<PathBuf>,
    /// Another removal tries these again.
    pub refused: Vec<Refusal>,
}

pub struct Setup {
    /// The folder that holds `.devrites`, if we are in one.
    project: Option<PathBuf>,
    home: PathBuf,
    config: PathBuf,
    data: PathBuf,
    launcher: Launcher,
    receipt: Receipt,
}

impl Setup {
    pub fn new(project: Option<PathBuf>, binary: PathBuf) -> Result<Self, InstallError> {
        let data = machine::data_folder().ok_or(InstallError::NoHome)?;
        let own_folder = data.join(PROGRAM);
        Ok(Self {
            project,
            home: settings::home_folder().ok_or(InstallError::NoHome)?,
            config: machine::config_folder().ok_or(InstallError::NoHome)?,
            data,
            launcher: Launcher::new(binary, &own_folder),
            receipt: Receipt::load(own_folder.join("init.json"))?,
        })
    }

    /// A program that is started by an alias or an icon is not on PATH, but has left its folder.
    pub fn is_installed(&self, part: Part) -> bool {
        let neovim_settings = self.config.join(neovim::app_name());
        let folder = match part {
            Part::Neovim if machine::is_present(&neovim_settings) => return true,
            Part::Claude => settings::claude_folder(),
            Part::Codex => settings::codex_folder(),
            Part::Neovim => Some(neovim::folder(&self.data)),
            Part::Helix => Some(self.config.join("helix")),
            Part::VsCode => Some(self.home.join(".vscode")),
            Part::Bash | Part::Zsh | Part::Fish => return shells::is_used(part),
        };
        let is_on_path = |name: &&str| machine::find_program(name).is_some();
        folder.is_some_and(|it| machine::is_present(&it)) || part.programs().iter().any(is_on_path)
    }

    /// Whether there is anything of `part` to undo.
    pub fn has_set_up(&self, part: Part) -> bool {
        !self.receipt.files_of(part).is_empty()
    }

    /// The files of the user's into which `part` has put something, in any project.
    pub fn edited_files(&self, part: Part) -> Vec<PathBuf> {
        let mut files = self.receipt.files_of(part);
        files.retain(|file| self.receipt.records[file].share != Share::Whole);
        files
    }

    /// It writes nothing.
    pub fn plan(&self, part: Part) -> Result<Plan, InstallError> {
        let (launcher, receipt) = (&self.launcher, &self.receipt);
        let mut plan = match part {
            Part::Claude => hosts::plan(Host::Claude, self.project.as_deref(), launcher)?,
            Part::Codex => hosts::plan(Host::Codex, self.project.as_deref(), launcher)?,
            Part::Neovim => neovim::plan(&self.data, launcher, receipt)?,
            Part::Helix => helix::plan(&self.config.join("helix"), launcher, receipt)?,
            Part::VsCode => vscode::plan(&self.home, &self.data),
            Part::Bash => shells::bash(&self.data, launcher, receipt)?,
            Part::Zsh => shells::zsh(&self.home, launcher)?,
            Part::Fish => shells::fish(&self.config, launcher, receipt)?,
        };
        // What the user has set up by hand does not use the launcher.
        plan.needs_launcher &= plan.state().is_due() || self.has_set_up(part);
        plan.is_behind |= plan.needs_launcher && !launcher.is_current();
        Ok(plan)
    }

    /// Plans anew, since a host may have written its settings while the user was being asked.
    /// Gives what still keeps `part` from working.
    pub fn set_up(&mut self, part: Part) -> Result<Vec<String>, InstallError> {
        let plan = self.plan(part)?;
        let obstacles = plan.obstacles.clone();
        // If no receipt can be kept, nothing could be undone.
        self.receipt.save()?;
        let result = self.carry_out(part, plan);
        self.tidy()?;
        result?;
        Ok(obstacles)
    }

    /// Undoes all that was done for `part`, in any project.
    pub fn remove(&mut self, part: Part) -> Result<Leftovers, Refusal> {
        let mut left = Leftovers::default();
        for file in self.receipt.files_of(part) {
            match self.restore(&file) {
                Ok(true) => {}
                Ok(false) => left.changed.push(file),
                Err(refusal) => left.refused.push(refusal),
            }
        }
        self.tidy()?;
        Ok(left)
    }

    fn carry_out(&mut self, part: Part, plan: Plan) -> Result<(), Refusal> {
        if plan.needs_launcher && !self.launcher.is_current() {
            for file in self.launcher.files() {
                self.receipt.note_folders_for(file);
            }
            self.launcher.install()?;
        }
        for edit in plan.edits {
            self.write(part, edit)?;
        }
        for file in &plan.obsolete {
            // One that the user has changed stays, and does no harm.
            self.restore(file).ok();
        }
        Ok(())
    }

    fn write(&mut self, part: Part, Edit { file, share, text }: Edit) -> Result<(), Refusal> {
        let was_link = machine::is_link(&file);
        let mut before = read_settings(&file)?;
        // To go back is to go to before our first edit, and not before this one.
        if let (Some(record), Some(old)) = (self.receipt.records.get(&file), &before) {
            match undo(record, old, was_link) {
                Undone::Text(text) => before = Some(text),
                Undone::NoFile => before = None,
                Undone::Changed => {}
            }
        }
        self.receipt.note_folders_for(&file);
        let written = machine::write_unless_read_only(&file, &text);
        written.map_err(|error| Refusal::unwritable(&file, &error))?;
        let record = Record {
            part,
            share,
            before,
            written: text,
            was_link,
        };
        self.receipt.records.insert(file, record);
        Ok(())
    }

    /// False if the user has changed our share, which then stays.
    fn restore(&mut self, file: &Path) -> Result<bool, Refusal> {
        if let (Some(record), Some(text)) = (self.receipt.records.get(file), read_settings(file)?) {
            if let Some(cause) = syntax_error(record.share, &text) {
                return Err(Refusal::new(file, cause));
            }
            let result = match undo(record, &text, machine::is_link(file)) {
                Undone::Text(new) if new == text => Ok(()),
                Undone::Text(new) => machine::write_unless_read_only(file, &new),
                Undone::NoFile => machine::remove_file(file),
                Undone::Changed => {
                    // While a file may start the launcher, its record keeps that in place.
                    if !self.launcher.is_named_in(&text) {
                        self.receipt.records.remove(file);
                    }
                    return Ok(false);
                }
            };
            result.map_err(|error| Refusal::unwritable(file, &error))?;
        }
        self.receipt.records.remove(file);
        Ok(true)
    }

    fn tidy(&mut self) -> Result<(), Refusal> {
        if self.receipt.records.is_empty() {
            self.launcher.remove()?;
        }
        self.receipt.tidy()
    }
}
