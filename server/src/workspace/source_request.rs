//! The files beyond a workspace's Markdown that its saved text names.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Document, Engine, Parsed, RequiredInputs, Workspace};
use crate::model::Phase;
use crate::model::artifact::{GATES, MANIFEST, NOTES, TEST_PLAN};
use crate::model::gates::{Gate, Ledger, Preflight, transcript_folder};

/// While this stays the same, and none of the files changes, they are not read again.
#[derive(Debug, Default, PartialEq)]
pub struct SourceRequest {
    pub manifest: Option<Arc<Document>>,
    pub notes: Option<Arc<Document>>,
    /// The `INPUTS` of each met gate, with the digest that its evidence records for them.
    pub inputs: BTreeSet<(String, String)>,
    /// The runs that must have left a transcript.
    pub runs: BTreeSet<GateRun>,
    /// The transcript folder of each dry run.
    pub dry_runs: BTreeSet<String>,
    pub wants_dispatch: bool,
}

/// What the evidence of a gate says of its run, and so what the transcript must say too.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct GateRun {
    /// From the workspace's folder.
    pub folder: String,
    pub definition: String,
    pub output_digest: String,
    pub output_bytes: String,
}

impl GateRun {
    /// None unless `gate` is met by a run.
    pub fn new(gate: &Gate) -> Option<Self> {
        let run = gate.successful_run()?;
        Some(Self {
            folder: transcript_folder(gate.id),
            definition: run.definition.into(),
            output_digest: run.output_digest.into(),
            output_bytes: run.output_bytes.into(),
        })
    }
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
                request.dry_runs.insert(row.transcript_folder());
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
                    request.runs.extend(GateRun::new(gate));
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
