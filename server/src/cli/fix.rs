//! `check --fix` and `check --diff`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::diff;
use super::output::{self, CliError, Exit};
use super::selection::Selection;
use crate::project::fix::{FixScope, Fixes, LeftOut, apply_fixes, plan_fixes};
use crate::project::{LoadedWorkspace, Project};
use crate::text::counted;

/// Works out the fixes of one root, from the files that the check has read.
pub struct Fixer<'a> {
    /// Its own, since neither `--gate` nor the paths change what is safe to fix.
    project: Project,
    selection: &'a Selection,
    /// The folder that a diff's paths start from. None if the fixes are to be written.
    diff_base: Option<&'a Path>,
}

/// The fixes of one workspace, without the texts of its files.
pub struct PlannedFixes {
    folder: PathBuf,
    diff: String,
    counts: FixCounts,
}

impl<'a> Fixer<'a> {
    pub fn new(root: &Path, selection: &'a Selection, diff_base: Option<&'a Path>) -> Self {
        Self {
            project: Project::open(root, false),
            selection,
            diff_base,
        }
    }

    pub fn plan(&self, folder: &Path, loaded: LoadedWorkspace) -> PlannedFixes {
        let fixes = self.in_scope(folder, |scope| plan_fixes(&self.project, loaded, scope));
        let mut diff = String::new();
        if let Some(base) = self.diff_base {
            for change in &fixes.changes {
                diff += &diff::render(&change.path, base, &change.before, &change.after);
            }
        }
        PlannedFixes {
            folder: folder.into(),
            diff,
            counts: FixCounts::new(fixes),
        }
    }

    fn in_scope<T>(&self, folder: &Path, work: impl FnOnce(FixScope) -> T) -> T {
        work(FixScope {
            folder,
            is_named: self.selection.names(folder),
            includes: &|path| self.selection.contains(path),
        })
    }
}

/// The fixes that are planned in each root.
#[derive(Default)]
pub struct FixPlan<'a> {
    pub roots: Vec<(Fixer<'a>, Vec<PlannedFixes>)>,
}

impl FixPlan<'_> {
    pub fn changes_files(&self) -> bool {
        let mut workspaces = self.roots.iter().flat_map(|(_, workspaces)| workspaces);
        workspaces.any(|planned| planned.counts.files > 0)
    }

    /// Writes the fixes. Fails if some could not be written, after it has written the others.
    pub fn apply(self) -> Exit {
        let mut total = FixCounts::default();
        let mut exit = Exit::Success;
        for (fixer, workspaces) in self.roots {
            for planned in workspaces {
                // A workspace with nothing to fix is not even locked.
                if planned.counts.files == 0 {
                    total.add(planned.counts);
                    continue;
                }
                match fixer.in_scope(&planned.folder, |scope| apply_fixes(&fixer.project, scope)) {
                    Ok(applied) => total.add(FixCounts::new(applied)),
                    Err(error) => exit = CliError::new(Exit::Failure, error).report(),
                }
            }
        }
        summarize("Applied", &total);
        exit
    }

    /// Prints what the fixes would change. Fails if that is anything.
    pub fn preview(self) -> Result<Exit, CliError> {
        let mut total = FixCounts::default();
        for planned in self
            .roots
            .into_iter()
            .flat_map(|(_, workspaces)| workspaces)
        {
            output::print(&planned.diff)?;
            total.add(planned.counts);
        }
        summarize("Would apply", &total);
        if total.files == 0 {
            Ok(Exit::Success)
        } else {
            Ok(Exit::Failure)
        }
    }
}

#[derive(Default)]
struct FixCounts {
    files: usize,
    applied: usize,
    left_out: BTreeMap<LeftOut, usize>,
}

impl FixCounts {
    fn new(fixes: Fixes) -> Self {
        Self {
            files: fixes.changes.len(),
            applied: fixes.applied,
            left_out: fixes.left_out,
        }
    }

    fn add(&mut self, other: Self) {
        self.files += other.files;
        self.applied += other.applied;
        for (reason, count) in other.left_out {
            *self.left_out.entry(reason).or_default() += count;
        }
    }
}

/// This goes to stderr, since stdout holds a report or a diff that a program may read.
fn summarize(verb: &str, counts: &FixCounts) {
    let files = counted(counts.files, "file");
    output::note(&format!("{verb} {} to {files}.", fix_count(counts.applied)));
    for (reason, &count) in &counts.left_out {
        let why = match reason {
            LeftOut::LosesText => "that would lose a word or a tick",
            LeftOut::ChangesMeaning => "that could change a question, a pause or the cursor",
            LeftOut::VoidsReview => "that would make a recorded review stale",
            LeftOut::InMergeConflict => "in a file that has conflict markers",
            LeftOut::TooLarge => "that would make a file too large to read",
        };
        output::note(&format!("Left out {} {why}.", fix_count(count)));
    }
}

fn fix_count(count: usize) -> String {
    match count {
        1 => "1 fix".into(),
        _ => format!("{count} fixes"),
    }
}
