//! A unit as the user sees it: the disk's files, with the unsaved buffers laid over them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::buffer::Relation;
use super::session::Session;
use super::store::{Loaded, Unit};
use crate::rules::{self, Finding, Policy, Report};
use crate::workspace::{
    Document, ExternalInputs, File, ReadError, RequiredInputs, Shared, Workspace, layout,
};

#[derive(Clone)]
pub struct View {
    pub shared: Arc<Shared>,
    /// None for the unit of the shared files.
    pub workspace: Option<Workspace>,
    /// The open files whose disk has moved on.
    pub behind: Vec<PathBuf>,
    /// The edited files whose disk has moved on.
    pub diverged: Vec<PathBuf>,
    shared_on_disk: Arc<Shared>,
    loaded: Option<Arc<Loaded>>,
    gate: bool,
}

impl View {
    /// None until the unit is loaded. `focus` stands in for its file in any case, since a request counts in its text.
    pub fn of(session: &Session, unit: &Unit, focus: Option<&Arc<Document>>) -> Option<Self> {
        let (shared_on_disk, loaded) = session.store.lock().get(unit)?;
        let mut shared = shared_on_disk.clone();
        let mut overlay = Overlay {
            session,
            focus,
            notes_agreement: true,
            behind: Vec::new(),
            diverged: Vec::new(),
        };
        let of_root = Unit::Shared(shared.root.clone());
        if session.buffers.iter().any(|buffer| buffer.unit == of_root) {
            overlay.lay(
                &of_root,
                unit.root(),
                Shared::reads,
                &mut Arc::make_mut(&mut shared).files,
            );
        }
        let workspace = loaded
            .as_ref()
            .map(|loaded| overlay.over_workspace(&loaded.workspace));
        Some(Self {
            shared,
            workspace,
            behind: overlay.behind,
            diverged: overlay.diverged,
            shared_on_disk,
            loaded,
            gate: session.gate.load(Ordering::Relaxed),
        })
    }

    /// Whether an edit has made the rules need something from outside the workspace that was not read.
    pub fn lacks_surroundings(&self) -> bool {
        let both = self.workspace.as_ref().zip(self.loaded.as_ref());
        both.is_some_and(|(workspace, loaded)| {
            RequiredInputs::new(&self.shared_on_disk, workspace, false) != loaded.needs
        })
    }

    /// The workspace, if it exists and is not history.
    pub fn live_workspace(&self) -> Option<&Workspace> {
        self.workspace
            .as_ref()
            .filter(|workspace| workspace.exists() && !layout::is_archived(&workspace.folder))
    }

    /// The findings. After a keystroke the publisher, the lenses and the actions all ask, and the rules run once.
    pub fn check(&self, session: &Session) -> Arc<Report> {
        let last = session
            .last_check
            .lock()
            .take()
            .filter(|(view, _)| view.has_inputs_of(self));
        let (view, report) = last.unwrap_or_else(|| (self.clone(), self.run_rules().into()));
        *session.last_check.lock() = Some((view, report.clone()));
        report
    }

    fn has_inputs_of(&self, other: &Self) -> bool {
        let reads = |view: &Self| {
            (
                Arc::as_ptr(&view.shared_on_disk),
                view.loaded.as_ref().map(Arc::as_ptr),
                view.gate,
            )
        };
        let [ours, theirs] = [self, other].map(|view| {
            (
                &view.shared.files,
                view.workspace.as_ref().map(|own| &own.files),
            )
        });
        reads(self) == reads(other) && ours == theirs && self.diverged == other.diverged
    }

    fn run_rules(&self) -> Report {
        let policy = Policy::new(&self.shared, self.gate);
        match (&self.loaded, self.live_workspace()) {
            (None, _) => rules::check_shared(&self.shared, &policy),
            (Some(loaded), Some(workspace)) => self.check_workspace(loaded, workspace, &policy),
            (Some(_), None) => Report::default(),
        }
    }

    /// A diverged buffer lacks what the agent wrote, so it counts only for the findings in its own file.
    fn check_workspace(&self, loaded: &Loaded, workspace: &Workspace, policy: &Policy) -> Report {
        let check =
            |workspace| rules::check_workspace(&self.shared, workspace, &loaded.external, policy);
        let has_diverged = |path: &Path| self.diverged.iter().any(|diverged| diverged == path);
        let as_shown = check(workspace);
        if self.diverged.is_empty() {
            return as_shown;
        }
        let mut mended = workspace.clone();
        mended.files.extend(
            loaded
                .workspace
                .files
                .clone()
                .into_iter()
                .filter(|(_, file)| has_diverged(file.path())),
        );
        let mut report = check(&mended);
        report
            .findings
            .retain(|finding| !has_diverged(finding.at.path()));
        report.findings.extend(
            as_shown
                .findings
                .into_iter()
                .filter(|finding| has_diverged(finding.at.path())),
        );
        report
    }

    /// The notice on each buffer whose disk has moved on.
    pub fn notices(&self) -> impl Iterator<Item = Finding> {
        let stale = self
            .behind
            .iter()
            .map(|path| (path, false))
            .chain(self.diverged.iter().map(|path| (path, true)));
        stale.filter_map(|(path, is_edited)| {
            rules::stale_buffer(
                self.file(path)?,
                is_edited,
                &Policy::new(&self.shared, false),
            )
        })
    }

    pub fn external(&self) -> Option<&ExternalInputs> {
        self.loaded.as_ref().map(|loaded| &loaded.external)
    }

    /// The file at `path`, if it is one that is read.
    pub fn file(&self, path: &Path) -> Option<&File> {
        let of_workspace = self
            .workspace
            .iter()
            .flat_map(|workspace| workspace.files.values());
        of_workspace
            .chain(self.shared.files.values())
            .find(|file| file.path() == path)
    }
}

/// `on_disk` with its unsaved buffers.
pub fn with_buffers(session: &Session, on_disk: &Workspace) -> Workspace {
    Overlay {
        session,
        focus: None,
        notes_agreement: false,
        behind: Vec::new(),
        diverged: Vec::new(),
    }
    .over_workspace(on_disk)
}

/// Every workspace in the `work/` of `root`, with its unsaved buffers.
pub fn live_workspaces(session: &Session, root: &Path) -> Vec<Workspace> {
    let loaded = session
        .store
        .lock()
        .roots
        .get(root)
        .map(|root| Vec::from_iter(root.workspaces.values().cloned()));
    let live = loaded
        .iter()
        .flatten()
        .filter(|loaded| !layout::is_archived(&loaded.workspace.folder));
    live.map(|loaded| with_buffers(session, &loaded.workspace))
        .collect()
}

struct Overlay<'a> {
    session: &'a Session,
    focus: Option<&'a Arc<Document>>,
    /// Only for text from the store. A buffer that agreed with a newer read would seem to be behind the store's.
    notes_agreement: bool,
    behind: Vec<PathBuf>,
    diverged: Vec<PathBuf>,
}

impl Overlay<'_> {
    fn over_workspace(&mut self, on_disk: &Workspace) -> Workspace {
        let mut workspace = on_disk.clone();
        let reads = |name: &str| Workspace::reads(name) && !name.contains('/');
        self.lay(
            &Unit::Workspace(on_disk.folder.clone()),
            &on_disk.folder,
            reads,
            &mut workspace.files,
        );
        workspace
    }

    fn lay(
        &mut self,
        unit: &Unit,
        folder: &Path,
        reads: fn(&str) -> bool,
        files: &mut BTreeMap<String, File>,
    ) {
        for mut buffer in self
            .session
            .buffers
            .iter_mut()
            .filter(|buffer| buffer.unit == *unit)
        {
            let (path, name) = (buffer.key().clone(), layout::relative(buffer.key(), folder));
            let on_disk = files.get(&name);
            if !reads(&name) || on_disk.is_some_and(|file| file.read_error.is_some()) {
                continue;
            }
            let relation = buffer.relation(on_disk.and_then(File::saved).map(|saved| saved.text()));
            match relation {
                Relation::InSync if self.notes_agreement => buffer.agree(),
                Relation::Behind if on_disk.is_some() => self.behind.push(path.clone()),
                Relation::Edited {
                    has_diverged: true, ..
                } => self.diverged.push(path.clone()),
                _ => {}
            }
            let focus = self.focus.filter(|focus| focus.path() == path).cloned();
            let file = match (relation, focus) {
                (Relation::Edited { unsaved, base, .. }, focus) => {
                    File::edited(on_disk, focus.unwrap_or(unsaved), base)
                }
                (_, Some(focus)) => File::edited(on_disk, focus.clone(), Some(focus)),
                (Relation::TooLarge, None) => File::read(path, Err(ReadError::TooLarge)),
                (Relation::InSync | Relation::Behind, None) => continue,
            };
            files.insert(name, file);
        }
    }
}
