//! Each criterion with what builds it and what proves it. Only `gates.md` is proof: a tick in the
//! spec, an entry of the evidence and a line of the seal are all prose.

use std::collections::{BTreeSet, HashMap};

use serde::{Serialize, Serializer};

use super::sources::{Reference, problems};
use crate::markdown::MARKUP_CHARS;
use crate::model::artifact::{BROWSER_EVIDENCE, EVIDENCE, GATES, SPEC, TASKS, TRACEABILITY};
use crate::model::gates::{Gate, GateProgress, Ledger};
use crate::model::ids::{self, Family, Id, Mention};
use crate::model::spec::Spec;
use crate::rules::Report;
use crate::text::split_while;
use crate::workspace::{Location, Parsed, Workspace};

/// From the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Proof {
    Proven,
    Attested,
    Stale,
    Unproven,
    NoGate,
}

impl Proof {
    pub const ALL: [Self; 5] = [
        Self::Proven,
        Self::Attested,
        Self::Stale,
        Self::Unproven,
        Self::NoGate,
    ];

    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Proven => "proven",
            Self::Attested => "attested",
            Self::Stale => "stale",
            Self::Unproven => "unproven",
            Self::NoGate => "no-gate",
        }
    }

    /// What tells the proof where there is no colour.
    pub const fn mark(self) -> char {
        match self {
            Self::Proven => '✓',
            Self::Attested => '✎',
            Self::Stale => '!',
            Self::Unproven => '✗',
            Self::NoGate => '∅',
        }
    }

    pub const fn meaning(self) -> &'static str {
        match self {
            Self::Proven => "the engine has run its gate, and it passed",
            Self::Attested => "only a manual gate is ticked, and nothing was run",
            Self::Stale => "a gate is ticked, but its last run is missing or out of date",
            Self::Unproven => "a gate is not met",
            Self::NoGate => "gates.md has no gate for it",
        }
    }

    fn of_gate(ledger: Parsed<Ledger>, gate: &Gate, report: &Report) -> Self {
        if gate.abandoned_at.is_some() || !gate.is_whole() {
            return Self::Unproven;
        }
        let is_refused = [gate.id, gate.evidence, gate.inputs]
            .iter()
            .any(|part| report.refused_gates.contains(&ledger.document.span(part)));
        match (gate.progress(), gate.is_runnable(), is_refused) {
            (GateProgress::Met, true, false) => Self::Proven,
            (GateProgress::Met, false, false) => Self::Attested,
            (GateProgress::Met, true, true)
            | (GateProgress::NotRun | GateProgress::Outdated, ..) => Self::Stale,
            (GateProgress::Met, false, true)
            | (GateProgress::Unticked | GateProgress::WithoutEvidence, ..) => Self::Unproven,
        }
    }

    /// The worse of the two. But a manual gate that is met takes nothing away from a run.
    fn and(self, other: Self) -> Self {
        match self.max(other) {
            Self::Attested => self.min(other),
            worse => worse,
        }
    }
}

impl Serialize for Proof {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

/// `docs/plan.md` describes the keys.
#[derive(Debug, Serialize)]
pub struct Criterion {
    #[serde(rename = "id")]
    pub name: Reference,
    pub text: String,
    pub slices: Vec<Reference>,
    pub gates: Vec<Reference>,
    pub evidence: Vec<Reference>,
    pub proof: Proof,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ProofCounts {
    proven: usize,
    attested: usize,
    neither: usize,
}

impl ProofCounts {
    /// As in `5 criteria: 3 proven, 1 attested, 1 not proven`.
    pub fn describe(self) -> String {
        let criteria = match self.proven + self.attested + self.neither {
            0 => return "no criteria".into(),
            1 => "1 criterion".into(),
            total => format!("{total} criteria"),
        };
        format!(
            "{criteria}: {} proven, {} attested, {} not proven",
            self.proven, self.attested, self.neither
        )
    }
}

#[derive(Debug, Serialize)]
pub struct Trace {
    /// In the order of the spec.
    pub criteria: Vec<Criterion>,
    /// Why this is not the whole truth.
    pub problems: Vec<String>,
    #[serde(skip)]
    index_by_id: HashMap<Id, usize>,
}

impl Trace {
    /// The files of a workspace that its trace is made from.
    pub const FILES: [&str; 6] = [SPEC, TASKS, GATES, EVIDENCE, BROWSER_EVIDENCE, TRACEABILITY];

    /// `report` is the check of the same files. It knows what they alone do not show, such as
    /// that the inputs of a gate have changed since its run.
    pub fn new(workspace: &Workspace, report: &Report) -> Self {
        let mut trace = Self {
            criteria: Vec::new(),
            problems: problems(workspace, &Self::FILES),
            index_by_id: HashMap::new(),
        };
        for (id, at) in criteria(workspace) {
            trace.index_by_id.insert(id, trace.criteria.len());
            trace.criteria.push(Criterion {
                text: at.title(),
                name: Reference::new(at),
                slices: Vec::new(),
                gates: Vec::new(),
                evidence: Vec::new(),
                proof: Proof::NoGate,
            });
        }
        trace.add_slices(workspace);
        trace.add_gates(workspace, report);
        trace.add_evidence(workspace);
        trace
    }

    pub fn counts(&self) -> ProofCounts {
        let mut counts = ProofCounts::default();
        for criterion in &self.criteria {
            match criterion.proof {
                Proof::Proven => counts.proven += 1,
                Proof::Attested => counts.attested += 1,
                Proof::Stale | Proof::Unproven | Proof::NoGate => counts.neither += 1,
            }
        }
        counts
    }

    fn get_mut(&mut self, id: Id) -> Option<&mut Criterion> {
        self.criteria.get_mut(*self.index_by_id.get(&id)?)
    }

    fn add_slices(&mut self, workspace: &Workspace) {
        let Some(tasks) = workspace.document(TASKS) else {
            return;
        };
        for slice in tasks.slice_outlines() {
            for &id in &slice.satisfies {
                if let Some(criterion) = self.get_mut(id) {
                    criterion.slices.push(Reference::new(tasks.at(slice.id)));
                }
            }
        }
    }

    fn add_gates(&mut self, workspace: &Workspace, report: &Report) {
        let Some(ledger) = workspace.parsed::<Ledger>(GATES) else {
            return;
        };
        for gate in &ledger.gates {
            let proof = Proof::of_gate(ledger, gate, report);
            for id in criteria_of(gate) {
                let Some(criterion) = self.get_mut(id) else {
                    continue;
                };
                criterion.proof = match criterion.proof {
                    Proof::NoGate => proof,
                    earlier => earlier.and(proof),
                };
                criterion.gates.push(Reference::new(ledger.at(gate.id)));
            }
        }
    }

    fn add_evidence(&mut self, workspace: &Workspace) {
        let mut entries = HashMap::new();
        let mut links = BTreeSet::new();
        for site in workspace.definitions_in(Family::Evidence) {
            let (id, at) = (site.definition.id, site.location());
            let entry: Vec<Mention> = ids::scan(at.document.definition_text(at.span)).collect();
            for criterion in ids::expand(&entry, Family::Criterion) {
                links.insert((criterion, id));
            }
            entries.entry(id).or_insert(at);
        }
        if let Some(matrix) = workspace.document(TRACEABILITY) {
            for row in matrix.mentions_by_line() {
                let mut evidence = ids::expand(row, Family::Evidence);
                evidence.retain(|id| entries.contains_key(id));
                for criterion in ids::expand(row, Family::Criterion) {
                    links.extend(evidence.iter().map(|&id| (criterion, id)));
                }
            }
        }
        for (criterion, id) in links {
            if let Some(criterion) = self.get_mut(criterion) {
                let at = entries[&id].clone();
                criterion.evidence.push(Reference::new(at));
            }
        }
    }
}

/// The criteria in the order of the spec. The engine also counts an id that is only mentioned in
/// their section, and to leave that out would overstate the proof.
fn criteria(workspace: &Workspace) -> Vec<(Id, Location)> {
    let mut criteria = workspace.defined_criteria();
    if let Some(spec) = workspace.parsed::<Spec>(SPEC) {
        for written in &spec.criteria {
            if let Some((id, _)) = Id::at_start(written) {
                criteria.entry(id).or_insert_with(|| spec.at(written));
            }
        }
    }
    let mut criteria = Vec::from_iter(criteria);
    criteria.sort_by_key(|(_, at)| at.span.start);
    criteria
}

/// The criterion with which the gate's id starts, as `AC-001` and `AC-001b` do. A gate such as `G1`
/// is for those that its title names. The title of the first kind may only compare, as in "unlike
/// AC-002", so there it does not count.
fn criteria_of(gate: &Gate) -> Vec<Id> {
    let id = gate.id.trim_matches(MARKUP_CHARS).to_uppercase();
    if let Some(number) = id.strip_prefix(Family::Criterion.prefix()) {
        let (_, suffix) = split_while(number, |c| c.is_ascii_digit());
        if let Some((id, _)) = Id::at_start(&id[..id.len() - suffix.len()]) {
            return vec![id];
        }
    }
    let mentions: Vec<Mention> = ids::scan(gate.title).collect();
    ids::expand(&mentions, Family::Criterion)
}
