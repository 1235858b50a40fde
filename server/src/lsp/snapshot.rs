//! A workspace at one moment, as the user sees it. It never changes, so any thread may read it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use lsp_types::Url;

use super::converter::Converter;
use crate::ide::Scope;
use crate::ide::syntax::Syntax;
use crate::project::Project;
use crate::rules::{self, Finding, Policy, Report};
use crate::workspace::{Document, ExternalInputs, File, Workspace, layout};

/// One check scope: the disk's files, with the unsaved buffers laid over them.
#[derive(Clone)]
pub struct Snapshot {
    pub project: Project,
    /// None for the scope of the shared files.
    pub workspace: Option<Workspace>,
    pub external: Arc<ExternalInputs>,
    /// The untouched buffers whose file has changed on disk.
    pub outdated: Vec<PathBuf>,
    /// The disk's version of each file that has changed both there and in its buffer.
    pub conflicted: Vec<File>,
    pub converter: Arc<Converter>,
    /// The findings, computed on first use. After a keystroke the diagnostics, the lenses and the
    /// actions all need them, and this way the rules run only once.
    pub report: OnceLock<Arc<Report>>,
}

impl Snapshot {
    pub fn report(&self) -> &Arc<Report> {
        self.report.get_or_init(|| Arc::new(self.run_rules()))
    }

    fn run_rules(&self) -> Report {
        let Some(workspace) = &self.workspace else {
            return self.project.check_shared();
        };
        if !workspace.exists(self.project.shared.active()) || layout::is_archived(&workspace.folder)
        {
            return Report::default();
        }
        let as_shown = self.project.check_workspace(workspace, &self.external);
        if self.conflicted.is_empty() {
            return as_shown;
        }
        // A conflicted buffer lacks what the agent wrote, which would look like drift in the other
        // files. So it counts only for the findings in its own file.
        let mut with_agents_text = workspace.clone();
        for file in &self.conflicted {
            let name = layout::name_of(file.path());
            with_agents_text.files.insert(name, file.clone());
        }
        let mut report = self
            .project
            .check_workspace(&with_agents_text, &self.external);
        report
            .findings
            .retain(|finding| !self.is_conflicted(finding.at.path()));
        for finding in as_shown.findings {
            if self.is_conflicted(finding.at.path()) {
                report.findings.push(finding);
            }
        }
        report
    }

    fn is_conflicted(&self, path: &Path) -> bool {
        self.conflicted.iter().any(|file| file.path() == path)
    }

    /// The notice on each buffer whose file has changed on disk.
    pub fn stale_buffer_notices(&self) -> Vec<Finding> {
        let mut notices = Vec::new();
        let outdated = self.outdated.iter().map(PathBuf::as_path);
        let conflicted = self.conflicted.iter().map(File::path);
        for path in outdated.chain(conflicted) {
            if let Some(file) = self.file(path) {
                let policy = Policy::new(&self.project.shared, false);
                notices.extend(rules::stale_buffer(file, self.is_conflicted(path), &policy));
            }
        }
        notices
    }

    /// The file at `path`, if it is one that is read.
    pub fn file(&self, path: &Path) -> Option<&File> {
        let shared = &self.project.shared;
        let file = match &self.workspace {
            Some(workspace) => workspace.files.get(&layout::name_of(path))?,
            None => shared.files.get(&layout::relative(path, &shared.root))?,
        };
        if file.path() != path {
            return None;
        }
        Some(file)
    }

    /// This snapshot, with `document` in the place of its file whatever the disk says.
    fn with_document(self: &Arc<Self>, document: &Arc<Document>) -> Arc<Self> {
        let Some(file) = self.file(document.path()) else {
            return self.clone();
        };
        let Some(shown) = file.document() else {
            return self.clone();
        };
        if Arc::ptr_eq(shown, document) {
            return self.clone();
        }
        let file = File::edited(Some(file), document.clone(), Some(document.clone()));
        let mut snapshot = Self {
            report: OnceLock::new(),
            ..Self::clone(self)
        };
        match &mut snapshot.workspace {
            Some(workspace) => {
                let name = layout::name_of(document.path());
                workspace.files.insert(name, file);
            }
            None => {
                let shared = Arc::make_mut(&mut snapshot.project.shared);
                let name = layout::relative(document.path(), &shared.root);
                shared.files.insert(name, file);
            }
        }
        Arc::new(snapshot)
    }
}

/// The buffer about which a request asks, as it was when the request came.
pub struct BufferView {
    pub syntax: Arc<Syntax>,
    pub version: i32,
}

/// The document about which a request asks, among the files around it.
pub struct DocumentSnapshot {
    pub uri: Url,
    pub document: Arc<Document>,
    pub syntax: Arc<Syntax>,
    /// None if the file is not open.
    pub version: Option<i32>,
    /// Has `document` among its files, since the positions of the request count in that text.
    pub files: Arc<Snapshot>,
    /// What the diagnostics on screen were made from.
    pub published: Arc<Snapshot>,
    /// The other workspaces. They are read only for a target that spans workspaces.
    pub neighbours: Vec<Workspace>,
}

impl DocumentSnapshot {
    /// None if the file is neither open nor one that is read.
    pub fn new(
        uri: Url,
        path: &Path,
        buffer: Option<BufferView>,
        published: Arc<Snapshot>,
    ) -> Option<Self> {
        let (syntax, version) = match buffer {
            Some(buffer) => (buffer.syntax, Some(buffer.version)),
            None => {
                let document = published.file(path)?.document()?;
                (Arc::new(Syntax::new(document.clone())), None)
            }
        };
        let document = syntax.document.clone();
        let files = published.with_document(&document);
        Some(Self {
            uri,
            document,
            syntax,
            version,
            files,
            published,
            neighbours: Vec::new(),
        })
    }

    pub fn converter(&self) -> &Converter {
        &self.files.converter
    }

    pub fn scope(&self) -> Scope<'_> {
        Scope {
            shared: &self.files.project.shared,
            workspace: self.files.workspace.as_ref(),
            document: &self.document,
            external: Some(&self.files.external),
            neighbours: &self.neighbours,
        }
    }
}

/// A root, for a request that looks beyond one workspace.
pub struct RootSnapshot {
    pub project: Project,
    /// The workspaces that have an open file, with their unsaved edits. The others are on disk
    /// only.
    pub in_other_worktree: bool,
    pub open_workspaces: Vec<Workspace>,
    pub converter: Arc<Converter>,
}
