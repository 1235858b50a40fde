//! Loading a workspace and checking it, also with files that stand in for the disk's: proposed text,
//! and what could not be checked. The command line and the server both come through here.

use std::cell::LazyCell;
use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;

use crate::disk::turns::TurnNotes;
use crate::disk::{self, Relatives, clock};
use crate::model::Phase;
use crate::model::artifact::{MAX_FILE_BYTES, STATE};
use crate::rules::{self, Policy, Report};
use crate::text::line_number;
use crate::views::{Attention, Situation};
use crate::workspace::layout::ACTIVE;
use crate::workspace::{
    Document, ExternalInputs, File, ReadError, RequiredInputs, Shared, SourceCheck, Workspace,
};

/// A root, ready to have its workspaces checked one by one, from any thread.
#[derive(Clone)]
pub struct Project {
    pub shared: Arc<Shared>,
    pub policy: Policy,
    /// The check of the shared files. Where it is given, what fails it blocks each workspace too,
    /// as it fails `--check --gate`.
    pub shared_report: Option<Arc<Report>>,
    relatives: Arc<Relatives>,
    turn_notes: Option<Arc<TurnNotes>>,
    /// When it was opened. All its workspaces are judged as of this time.
    now: Timestamp,
}

/// A workspace as it is on disk, with all that its rules need from outside it.
pub struct LoadedWorkspace {
    pub workspace: Workspace,
    pub required: RequiredInputs,
    pub external: Arc<ExternalInputs>,
}

/// A workspace with its findings.
pub struct CheckedWorkspace {
    pub workspace: Workspace,
    pub report: Report,
}

impl Project {
    /// Reads the shared files of `root`. With `gate`, whatever keeps a workspace in its phase is an
    /// error.
    pub fn open(root: &Path, gate: bool) -> Self {
        Self::new(
            Arc::new(disk::load_shared(root)),
            Arc::new(Relatives::new(root)),
            gate,
        )
    }

    /// The same for a caller that shows where a workspace stands, and not its findings.
    pub fn open_for_status(root: &Path) -> Self {
        let mut project = Self::open(root, false);
        project.shared_report = Some(Arc::new(project.check_shared()));
        project
    }

    pub fn new(shared: Arc<Shared>, relatives: Arc<Relatives>, gate: bool) -> Self {
        Self {
            policy: Policy::new(&shared, gate),
            shared,
            shared_report: None,
            relatives,
            turn_notes: TurnNotes::open().map(Arc::new),
            now: clock::current_time(),
        }
    }

    /// Loads and checks the workspace in `folder`, if there is one. Finished work is judged in full
    /// only if the user has named it.
    pub fn check(&self, folder: &Path, is_named: bool) -> Option<CheckedWorkspace> {
        let loaded = self.load(folder, is_named, None);
        let report = self.check_loaded(&loaded)?;
        let workspace = loaded.workspace;
        Some(CheckedWorkspace { workspace, report })
    }

    /// None if the folder has turned out to hold no workspace.
    pub fn check_loaded(&self, loaded: &LoadedWorkspace) -> Option<Report> {
        let exists = loaded.workspace.exists(self.shared.active());
        exists.then(|| self.check_workspace(&loaded.workspace, &loaded.external))
    }

    /// `known_sources` must be none if any project file that it names may have changed.
    pub fn load(
        &self,
        folder: &Path,
        is_named: bool,
        known_sources: Option<&Arc<SourceCheck>>,
    ) -> LoadedWorkspace {
        let workspace = disk::load_workspace(folder);
        let required = RequiredInputs::new(&self.shared, &workspace, is_named);
        let external = self.read_external(&workspace, &required, known_sources);
        LoadedWorkspace {
            workspace,
            required,
            external,
        }
    }

    pub fn read_external(
        &self,
        on_disk: &Workspace,
        required: &RequiredInputs,
        known_sources: Option<&Arc<SourceCheck>>,
    ) -> Arc<ExternalInputs> {
        let external =
            disk::read_external_inputs(on_disk, required, &self.relatives, known_sources);
        Arc::new(external)
    }

    /// Checks `workspace`, whose files may have proposed text in the place of the disk's.
    pub fn check_workspace(&self, workspace: &Workspace, external: &ExternalInputs) -> Report {
        let mut report = rules::check_workspace(&self.shared, workspace, external, &self.policy);
        if let Some(shared_report) = &self.shared_report {
            report.add_blockers_of(shared_report);
        }
        report
    }

    /// Whether the work is done, or has a GO and another workspace continues it. The first call
    /// that has to ask reads the cursor of every workspace.
    pub fn is_finished(&self, workspace: &Workspace) -> bool {
        workspace.phase() == Some(Phase::Done)
            || (workspace.is_sealed_with_go() && self.relatives.is_continued(&workspace.slug))
    }

    /// What the views need to know of `workspace`.
    pub fn situation<'a>(&'a self, workspace: &'a Workspace) -> Situation<'a> {
        let notes = self.turn_notes.as_ref();
        Situation {
            shared: &self.shared,
            workspace,
            is_finished: self.is_finished(workspace),
            now: self.now,
            turns: notes
                .map(|it| it.read(&workspace.folder, self.now))
                .unwrap_or_default(),
            activity: LazyCell::new(Box::new(|| disk::read_activity(&self.shared, workspace))),
        }
    }

    /// All that needs a person in `workspace`, the most pressing first.
    pub fn attention<'a>(&'a self, workspace: &'a Workspace) -> Vec<Attention<'a>> {
        Attention::list(&self.situation(workspace))
    }

    pub fn check_shared(&self) -> Report {
        rules::check_shared(&self.shared, &self.policy)
    }
}

/// The file as it would be if `proposed` were saved. `base` is the text from which the edits
/// started.
pub fn proposed_file(
    on_disk: Option<&File>,
    proposed: Arc<Document>,
    base: Option<Arc<Document>>,
) -> File {
    let error = read_error(proposed.text());
    let mut file = File::edited(on_disk, proposed, base);
    if error.is_some() {
        file.read_error = error;
    }
    file
}

/// Why a file with this text could not be read from the disk.
fn read_error(text: &str) -> Option<ReadError> {
    if text.len() > MAX_FILE_BYTES {
        return Some(ReadError::TooLarge);
    }
    let nul = memchr::memchr(0, text.as_bytes())?;
    let line = line_number(text, &text[nul..]);
    Some(ReadError::Nul { line })
}

/// A workspace on which this program has failed. It is reported as unreadable, and so never as
/// clean.
pub fn failed_workspace(folder: &Path) -> Workspace {
    let mut workspace = Workspace::empty(folder);
    let file = failed_file(&folder.join(STATE));
    workspace.files.insert(STATE.into(), file);
    workspace
}

/// The same for the shared files of `root`.
pub fn failed_shared(root: &Path) -> Shared {
    let mut shared = Shared::empty(root);
    let file = failed_file(&root.join(ACTIVE));
    shared.files.insert(ACTIVE.into(), file);
    shared
}

fn failed_file(path: &Path) -> File {
    let cause = "devrites-lsp has failed on this folder, and its log says where";
    File::read(path.into(), Err(ReadError::Io(cause.into())))
}
