//! The files beyond a workspace's Markdown that its saved text names, and the outcome of comparing
//! them with what it says of them.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Document, Engine, File, Parsed, RequiredInputs, Workspace};
use crate::model::Phase;
use crate::model::artifact::{GATES, MANIFEST, NOTES, TEST_PLAN};
use crate::model::gates::{Gate, GateRun, Ledger, Preflight};

/// While this stays the same, and none of the files changes, they are not read again.
#[derive(Debug, Default, PartialEq)]
pub struct SourceRequest {
    pub manifest: Option<Arc<Document>>,
    pub notes: Option<Arc<Document>>,
    /// The `INPUTS` of each met gate, with the digest that its evidence records for them.
    pub inputs: BTreeSet<(String, String)>,
    /// The runs that must have left a transcript.
    pub runs: BTreeSet<GateRun>,
    pub dry_runs: BTreeSet<GateRun>,
    /// Whether a dry run needs a whole transcript, and not only a line that says that it passed.
    pub wants_whole_dry_runs: bool,
    pub wants_dispatch: bool,
}

impl SourceRequest {
    pub fn new(workspace: &Workspace, required: &RequiredInputs, engine: &Engine) -> Self {
        let mut request = Self::default();
        if required.phase == Some(Phase::Vet)
            && let Some(table) = workspace
                .saved(TEST_PLAN)
                .and_then(Parsed::<Preflight>::new)
        {
            for row in table.approvals.iter().filter(|row| row.is_dry_run()) {
                request.dry_runs.insert(GateRun::of_dry_run(row));
                request.wants_whole_dry_runs = engine.is_current();
            }
        }
        if !required.checks_seal() {
            return request;
        }
        request.manifest = workspace.saved(MANIFEST).cloned();
        request.notes = workspace.saved(NOTES).cloned();
        request.wants_dispatch = engine.is_current();
        if let Some(ledger) = workspace.saved(GATES).and_then(Parsed::<Ledger>::new) {
            for gate in &ledger.gates {
                request.inputs.extend(Self::inputs_of(gate));
                if engine.is_current() {
                    request.runs.extend(GateRun::of_gate(gate));
                }
            }
        }
        request
    }

    /// The entry of [`Self::inputs`] for `gate`.
    pub fn inputs_of(gate: &Gate) -> Option<(String, String)> {
        if gate.inputs.is_empty() {
            return None;
        }
        let digest = gate.successful_run()?.inputs_digest?;
        Some((gate.inputs.into(), digest.into()))
    }
}

/// The answer to a [`SourceRequest`]. A rule is silent about what is not in it, such as `INPUTS`
/// that are typed but not saved.
///
/// Hashing the sources is the slowest part of a check, so the server keeps this until the request
/// or one of the files changes.
#[derive(Debug, Default)]
pub struct SourceCheck {
    pub request: SourceRequest,
    /// The paths that were looked at.
    pub paths: BTreeSet<PathBuf>,
    /// The folders that were listed.
    pub folders: BTreeSet<PathBuf>,
    pub candidate: Candidate,
    /// For each note whose quote cannot be found, by path and quote, the reason.
    pub lost_quotes: HashMap<(String, String), String>,
    pub inputs: BTreeMap<(String, String), Verification>,
    pub runs: BTreeMap<GateRun, Verification>,
    pub dry_runs: BTreeMap<GateRun, Verification>,
    /// None if `dispatch.json` is absent or was not wanted.
    pub dispatch: Option<File>,
}

impl SourceCheck {
    pub fn is_empty(&self) -> bool {
        self.paths.is_empty() && self.folders.is_empty()
    }

    /// Whether a change at or under `path` could change the result.
    pub fn depends_on(&self, path: &Path) -> bool {
        // The paths are sorted, so if any lies under `path`, the first one from there on does.
        let first = self.paths.range(path.to_owned()..).next();
        first.is_some_and(|source| source.starts_with(path))
            || self.folders.contains(path)
            || path.parent().is_some_and(|it| self.folders.contains(it))
    }
}

/// The project files that the manifest lists.
#[derive(Debug, Default)]
pub struct Candidate {
    /// None unless the manifest is valid and agrees with the disk.
    pub digest: Option<String>,
    /// How the disk differs from the manifest, by path.
    pub problems: HashMap<String, String>,
}

/// Whether the disk bears out what is recorded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verification {
    Holds,
    /// With the reason.
    Fails(String),
    /// The files could not be judged as the engine would judge them, for this reason.
    Unknown(String),
}
