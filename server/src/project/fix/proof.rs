//! Finding the fixes of one file that together leave its meaning as it is.
//!
//! Trying each fix by itself would read the file once for each. So all are tried at once, and a
//! fact that changes is blamed on the fixes in its own stretch of the file. Those are halved and
//! tried again, in all the stretches together, until each fix that is to blame stands alone.

use std::collections::{BTreeMap, HashSet};

use super::meaning::Meaning;
use crate::text::Edit;
use crate::workspace::{Document, Workspace};

/// How often a file is read again. This keeps the time linear even if one question has thousands
/// of fixes that fail. A fix that is not proved by then is left out.
const MAX_TRIALS: usize = 100;

/// A fix that is yet to be proved.
#[derive(Clone, Copy)]
pub(super) struct CandidateFix<'a> {
    /// The offset of its finding.
    pub start: usize,
    pub edits: &'a [Edit],
}

/// Fixes of one stretch, which are accepted or blamed together.
struct Batch<'a> {
    /// The offset at which the stretch starts. It runs from one fact to the next.
    stretch: usize,
    fixes: &'a [CandidateFix<'a>],
}

/// Those of the `candidates` that keep what `document` means. They must be sorted, and disjoint.
pub(super) fn proved_fixes<'a>(
    workspace: &Workspace,
    document: &Document,
    candidates: &'a [CandidateFix<'a>],
) -> Vec<CandidateFix<'a>> {
    let before = Meaning::read(workspace, document.name(), document.text());
    let mut untried = UntriedBatches::new(candidates, &before.starts());
    let mut proved = Vec::new();
    let mut trial = Vec::new();
    for _ in 0..MAX_TRIALS {
        if trial.is_empty() {
            trial = untried.one_of_each_stretch();
        }
        if trial.is_empty() {
            break;
        }
        let mut fixes = proved.clone();
        fixes.extend(trial.iter().flat_map(|batch| batch.fixes));
        let text = fixed_text(document, &fixes);
        match before.changes(&Meaning::read(workspace, document.name(), &text)) {
            Some(changed) => trial = narrow(trial, &changed, &mut untried),
            None => {
                proved = fixes;
                trial.clear();
            }
        }
    }
    proved
}

pub(super) fn fixed_text(document: &Document, fixes: &[CandidateFix]) -> String {
    let edits = fixes.iter().flat_map(|fix| fix.edits).cloned().collect();
    Edit::apply_all(edits, document.text())
}

/// What is left to try of a `trial` that has changed the facts at the offsets `changed`.
fn narrow<'a>(
    mut trial: Vec<Batch<'a>>,
    changed: &[usize],
    untried: &mut UntriedBatches<'a>,
) -> Vec<Batch<'a>> {
    let changed: HashSet<usize> = changed.iter().copied().collect();
    let is_only_batch = trial.len() == 1;
    let blamed: Vec<Batch> = trial
        .extract_if(.., |batch| {
            is_only_batch || changed.contains(&batch.stretch)
        })
        .collect();
    if blamed.is_empty() {
        // The cause lies elsewhere than its effect, and halving the trial finds it.
        for batch in trial.split_off(trial.len() / 2) {
            untried.push(batch.stretch, batch.fixes);
        }
    }
    for batch in blamed {
        if batch.fixes.len() > 1 {
            let (first, second) = batch.fixes.split_at(batch.fixes.len() / 2);
            untried.push(batch.stretch, second);
            untried.push(batch.stretch, first);
        }
    }
    trial
}

/// The batches that are yet to be tried, as a stack for each stretch.
#[derive(Default)]
struct UntriedBatches<'a> {
    by_stretch: BTreeMap<usize, Vec<&'a [CandidateFix<'a>]>>,
}

impl<'a> UntriedBatches<'a> {
    fn new(candidates: &'a [CandidateFix<'a>], fact_starts: &[usize]) -> Self {
        let stretch_of = |fix: &CandidateFix| {
            let count = fact_starts.partition_point(|&start| start <= fix.start);
            fact_starts[..count].last().copied().unwrap_or(0)
        };
        let mut untried = Self::default();
        for fixes in candidates.chunk_by(|a, b| stretch_of(a) == stretch_of(b)) {
            untried.push(stretch_of(&fixes[0]), fixes);
        }
        untried
    }

    fn push(&mut self, stretch: usize, fixes: &'a [CandidateFix<'a>]) {
        self.by_stretch.entry(stretch).or_default().push(fixes);
    }

    fn one_of_each_stretch(&mut self) -> Vec<Batch<'a>> {
        let mut batches = Vec::new();
        for (&stretch, stack) in &mut self.by_stretch {
            if let Some(fixes) = stack.pop() {
                batches.push(Batch { stretch, fixes });
            }
        }
        batches
    }
}
