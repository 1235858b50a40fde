//! What the background thread makes of a workspace: its status, its diagnostics and what they depend
//! on. The files themselves are let go.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use jiff::SignedDuration;
use lsp_types::{Diagnostic, Location};

use super::converter::Converter;
use super::to_proto;
use crate::model::artifact::SPEC;
use crate::model::spec::Spec;
use crate::project::copies::read_contents;
use crate::project::{LoadedWorkspace, Project, failed_workspace};
use crate::rules::Finding;
use crate::text::hash_content;
use crate::views::copies::Contents;
use crate::views::status::WorkspaceStatus;
use crate::workspace::{Document, File, RequiredInputs, Shared, SourceCheck, layout};

pub type DiagnosticsByFile = BTreeMap<PathBuf, Vec<Diagnostic>>;

pub fn diagnostics_by_file<'a>(
    converter: &Converter,
    findings: impl IntoIterator<Item = &'a Finding>,
) -> DiagnosticsByFile {
    let mut by_file = DiagnosticsByFile::new();
    for finding in findings {
        let diagnostic = to_proto::diagnostic(converter, finding);
        let path = finding.at.path();
        // Not `entry`, which would copy the path for every finding.
        if let Some(diagnostics) = by_file.get_mut(path) {
            diagnostics.push(diagnostic);
        } else {
            by_file.insert(path.into(), vec![diagnostic]);
        }
    }
    by_file
}

/// A workspace to read, with copies of all that this needs.
pub struct SummaryJob {
    pub folder: PathBuf,
    pub on_disk: Project,
    /// The same with the unsaved edits to shared files.
    pub shown: Project,
    pub converter: Arc<Converter>,
    /// An earlier look at the project files that it names, if none has changed since.
    pub known_sources: Option<Arc<SourceCheck>>,
    pub has_stale_sources: bool,
}

pub struct SummaryResult {
    pub folder: PathBuf,
    pub dependencies: Dependencies,
    /// None if there is no live workspace in the folder.
    pub summary: Option<Summary>,
    /// Whether its sources were stale, and have been hashed again.
    pub has_new_sources: bool,
    pub has_failed: bool,
}

impl SummaryJob {
    pub fn run(&self) -> SummaryResult {
        let known_sources = self.known_sources.as_ref();
        self.summarize(|| self.on_disk.load(&self.folder, false, known_sources))
    }

    /// If that panics, the files count as unreadable. With no result at all, they would look clean.
    pub fn summarize(&self, load: impl FnOnce() -> LoadedWorkspace) -> SummaryResult {
        catch_unwind(AssertUnwindSafe(|| self.result(&load())))
            .unwrap_or_else(|_panic| self.result_after_panic())
    }

    fn result(&self, loaded: &LoadedWorkspace) -> SummaryResult {
        let mut summary = None;
        if loaded.workspace.exists(self.on_disk.shared.active())
            && !layout::is_archived(&self.folder)
        {
            summary = Some(Summary::new(
                loaded,
                &self.on_disk,
                &self.shown,
                &self.converter,
            ));
        }
        SummaryResult {
            folder: self.folder.clone(),
            dependencies: Dependencies::new(loaded, &self.on_disk.shared),
            summary,
            has_new_sources: self.has_stale_sources,
            has_failed: false,
        }
    }

    fn result_after_panic(&self) -> SummaryResult {
        let check_stand_in = || {
            let workspace = failed_workspace(&self.folder);
            self.result(&LoadedWorkspace {
                required: RequiredInputs::new(&self.on_disk.shared, &workspace, false),
                workspace,
                external: Arc::default(),
            })
        };
        // That may panic again, and the state must still get its result.
        let result = catch_unwind(AssertUnwindSafe(check_stand_in)).ok();
        let (dependencies, summary) = match result {
            Some(result) => (result.dependencies, result.summary),
            None => (Dependencies::default(), None),
        };
        SummaryResult {
            folder: self.folder.clone(),
            dependencies,
            summary,
            has_new_sources: false,
            has_failed: true,
        }
    }
}

/// The result of checking the saved files of a workspace.
#[derive(Debug)]
pub struct Summary {
    pub diagnostics: DiagnosticsByFile,
    pub status: WorkspaceStatus<Location>,
    /// When the status will change even if nothing is written, as when the agent falls silent.
    pub changes_in: Option<Duration>,
    pub contents: Contents,
}

impl Summary {
    /// The status is about the disk alone, since that is what the agent sees. The diagnostics
    /// follow the unsaved edits that `shown` has to shared files such as `lsp.toml`.
    pub fn new(
        loaded: &LoadedWorkspace,
        on_disk: &Project,
        shown: &Project,
        converter: &Converter,
    ) -> Self {
        let workspace = &loaded.workspace;
        let mut report = on_disk.check_workspace(workspace, &loaded.external);
        let shared = &on_disk.shared;
        let locate = |at: &_| to_proto::location(converter, at);
        let situation = on_disk.situation(workspace);
        let is_active = shared.active() == Some(&workspace.slug);
        let status = WorkspaceStatus::new(&situation, &report, is_active, &locate);
        let changes_in = situation
            .changes_at()
            .map(|time| time.duration_since(situation.now));
        if !Arc::ptr_eq(shared, &shown.shared) {
            report = shown.check_workspace(workspace, &loaded.external);
        }
        Self {
            diagnostics: diagnostics_by_file(converter, &report.findings),
            contents: read_contents(workspace, &status.items),
            status,
            changes_in: changes_in.map(SignedDuration::unsigned_abs),
        }
    }
}

/// What the findings of a workspace depend on, which tells when to read it again.
#[derive(Debug, Default)]
pub struct Dependencies {
    pub exists: bool,
    pub is_unreadable: bool,
    pub parent: Option<String>,
    /// The slugs of the workspaces that its review binds.
    pub predecessors: Vec<String>,
    /// Whether it mattered if another workspace continues this one.
    pub asks_if_continued: bool,
    pub has_requirements: bool,
    /// The files beyond its Markdown that it names.
    pub sources: Option<Arc<SourceCheck>>,
    /// The [`fingerprint`] of each of its files.
    pub files: Vec<u64>,
}

impl Dependencies {
    pub fn new(loaded: &LoadedWorkspace, shared: &Shared) -> Self {
        let workspace = &loaded.workspace;
        let has_requirements = match workspace.parsed::<Spec>(SPEC) {
            Some(spec) => !spec.requirements.is_empty(),
            None => false,
        };
        let sources = if loaded.external.sources.is_empty() {
            None
        } else {
            Some(loaded.external.sources.clone())
        };
        Self {
            exists: workspace.exists(shared.active()),
            is_unreadable: workspace.unreadable.is_some(),
            parent: loaded.required.parent.clone(),
            predecessors: loaded.required.predecessors.clone(),
            asks_if_continued: loaded.external.is_continued.is_some(),
            has_requirements,
            sources,
            files: fingerprints(workspace.files.values()),
        }
    }

    pub fn has_relatives(&self) -> bool {
        self.parent.is_some() || !self.predecessors.is_empty()
    }
}

pub fn fingerprints<'a>(files: impl Iterator<Item = &'a File>) -> Vec<u64> {
    files
        .filter_map(File::saved)
        .map(|saved| fingerprint(saved))
        .collect()
}

/// A hash of a file's path and lines. A BOM and line endings play no part, since editors change
/// them.
pub fn fingerprint(document: &Document) -> u64 {
    let mut hasher = DefaultHasher::new();
    document.path().hash(&mut hasher);
    hash_content(document.text(), &mut hasher);
    hasher.finish()
}
