//! One cause, one finding: the table of which rule silences which.
//!
//! Every check reports all that it sees. One open fence thus gives a `stray-fence`, and also an
//! `undefined-id` for each id below it. The rows here take out those that only follow from another.
//! All rows are matched against the findings as the checks gave them, so no order matters.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use super::catalog::{
    AWAITING_CLOSED_QUESTION, AWAITING_UNKNOWN_QUESTION, AWAITING_WITHOUT_QUESTION,
    AWAITING_WRONG_STATUS, BROKEN_LINK, DUPLICATE_ID, INCOMPLETE_QUESTION, INVALID_BATCH_LINE,
    INVALID_GATE, INVALID_PHASE, INVALID_QUESTION_STATUS, INVALID_REQUIREMENT, MERGE_CONFLICT,
    MISSING_STATE, OUTDATED_SCHEMA, Rule, SLICE_CONTRACT, STALE_READINESS, STRAY_FENCE, STRAY_FILE,
    STUB_SECTION, TASK_GRAPH, UNDEFINED_ID, UNKNOWN_STATUS, UNMAPPED_ACCEPTANCE, UNPAUSED_QUESTION,
    UNREAD_FIELD,
};
use super::finding::{Finding, Subject};
use super::policy::Policy;
use crate::text::Span;
use crate::workspace::Location;

/// A finding of one of the `causes` silences one of the `silenced` rules, if the two are linked.
struct Row {
    causes: &'static [&'static Rule],
    silenced: Rules,
    on: Link,
}

enum Rules {
    Only(&'static [&'static Rule]),
    AllBut(&'static [&'static Rule]),
}

/// What a finding must have in common with its cause.
#[derive(Clone, Copy)]
enum Link {
    /// The cause obscures its subject.
    ObscuredSubject,
    /// The cause obscures the block in which it stands.
    ObscuredBlock,
    /// The two mark the very same text.
    SameText,
    SameFile,
    /// One of its related places is in the file of the cause.
    RelatedFile,
}

static TABLE: &[Row] = &[
    // A line that the engine skips is a warning by itself. Where it blocks, that says more.
    Row {
        causes: &[
            &TASK_GRAPH,
            &UNMAPPED_ACCEPTANCE,
            &INVALID_GATE,
            &STUB_SECTION,
        ],
        silenced: Rules::Only(&[&UNREAD_FIELD]),
        on: Link::SameText,
    },
    // The same goes for a criterion that a slice names, and the spec lacks.
    Row {
        causes: &[&SLICE_CONTRACT],
        silenced: Rules::Only(&[&UNDEFINED_ID]),
        on: Link::SameText,
    },
    // These rules say that something is missing, when it is only hidden.
    Row {
        causes: &[&STRAY_FENCE],
        silenced: Rules::Only(&[
            &UNDEFINED_ID,
            &AWAITING_UNKNOWN_QUESTION,
            &AWAITING_WITHOUT_QUESTION,
            &INVALID_PHASE,
            &UNKNOWN_STATUS,
            &OUTDATED_SCHEMA,
            &TASK_GRAPH,
            &INVALID_GATE,
        ]),
        on: Link::ObscuredSubject,
    },
    // A fence in the middle of a block cuts off its last fields or its scenarios.
    Row {
        causes: &[&STRAY_FENCE],
        silenced: Rules::Only(&[
            &INCOMPLETE_QUESTION,
            &INVALID_QUESTION_STATUS,
            &INVALID_REQUIREMENT,
        ]),
        on: Link::ObscuredBlock,
    },
    // A file with a conflict holds two versions of itself, which misleads nearly every rule.
    Row {
        causes: &[&MERGE_CONFLICT],
        silenced: Rules::AllBut(&[
            &MERGE_CONFLICT,
            &MISSING_STATE,
            &STRAY_FILE,
            &BROKEN_LINK,
            &UNDEFINED_ID,
        ]),
        on: Link::SameFile,
    },
    // These compare two files, and would take one side of a conflict in the other for the truth.
    Row {
        causes: &[&MERGE_CONFLICT],
        silenced: Rules::Only(&[
            &AWAITING_UNKNOWN_QUESTION,
            &AWAITING_CLOSED_QUESTION,
            &AWAITING_WRONG_STATUS,
            &UNPAUSED_QUESTION,
            &INVALID_BATCH_LINE,
            &INVALID_GATE,
            &DUPLICATE_ID,
        ]),
        on: Link::RelatedFile,
    },
    // The markers alone change the digest. Whether the review still holds shows once they are gone.
    Row {
        causes: &[&MERGE_CONFLICT],
        silenced: Rules::Only(&[&STALE_READINESS]),
        on: Link::ObscuredSubject,
    },
];

/// The `findings` without those that only follow from another.
///
/// Silencing never lets a workspace pass. A finding that blocks goes only if its cause blocks too,
/// and otherwise stays and points to that cause.
pub(super) fn apply(findings: Vec<Finding>, policy: &Policy) -> Vec<Finding> {
    let mut is_silenced = vec![false; findings.len()];
    let mut hidden_by: HashMap<usize, Location> = HashMap::new();
    for row in TABLE {
        let Some(causes) = Causes::new(row, &findings) else {
            continue;
        };
        for (index, finding) in findings.iter().enumerate() {
            if !row.silenced.contains(finding.rule) {
                continue;
            }
            let Some(cause) = causes.linked_to(finding, row.on) else {
                continue;
            };
            if cause.blocks {
                is_silenced[index] = true;
            } else if finding.blocks {
                hidden_by.insert(index, cause.at.clone());
            } else if !policy.is_lowered(cause.rule) {
                // With the cause turned off in `lsp.toml`, this would leave no sign at all.
                is_silenced[index] = true;
            }
        }
    }

    let mut kept = Vec::with_capacity(findings.len());
    for (index, mut finding) in findings.into_iter().enumerate() {
        if is_silenced[index] {
            continue;
        }
        if let Some(fence) = hidden_by.remove(&index) {
            point_to_fence(&mut finding, fence);
        }
        kept.push(finding);
    }
    kept
}

/// `stray-fence` is the one cause that does not block, and yet explains findings that do.
fn point_to_fence(finding: &mut Finding, fence: Location) {
    let name = fence.document.name();
    finding.help = format!("a stray fence in {name} hides it: close or remove that fence");
    finding.related.push((fence, "the fence".into()));
}

impl Rules {
    fn contains(&self, rule: &Rule) -> bool {
        match self {
            Self::Only(rules) => rules.contains(&rule),
            Self::AllBut(rules) => !rules.contains(&rule),
        }
    }
}

/// The causes of one row, by all that can link to them. Without this, a thousand damaged specs
/// would each go through the findings of all the others.
#[derive(Default)]
struct Causes<'a> {
    by_subject: HashMap<&'a Subject, &'a Finding>,
    /// By where the block starts. The blocks of one file do not overlap.
    by_block: BTreeMap<(&'a Path, usize), (Span, &'a Finding)>,
    by_text: HashMap<(&'a Path, Span), &'a Finding>,
    by_file: HashMap<&'a Path, &'a Finding>,
}

impl<'a> Causes<'a> {
    /// None if no finding is a cause for this `row`, as is usual.
    fn new(row: &Row, findings: &'a [Finding]) -> Option<Self> {
        let mut causes = Self::default();
        for cause in findings {
            if !row.causes.contains(&cause.rule) {
                continue;
            }
            let path = cause.at.path();
            causes.by_file.entry(path).or_insert(cause);
            causes.by_text.entry((path, cause.at.span)).or_insert(cause);
            for subject in &cause.obscures {
                if let Subject::Block(block) = *subject {
                    causes.by_block.insert((path, block.start), (block, cause));
                } else {
                    causes.by_subject.entry(subject).or_insert(cause);
                }
            }
        }
        if causes.by_file.is_empty() {
            None
        } else {
            Some(causes)
        }
    }

    fn linked_to(&self, finding: &'a Finding, link: Link) -> Option<&'a Finding> {
        let path = finding.at.path();
        let span = finding.at.span;
        match link {
            Link::ObscuredSubject => self.by_subject.get(&finding.subject).copied(),
            Link::ObscuredBlock => {
                let mut above = self.by_block.range((path, 0)..=(path, span.start));
                let (_, &(block, cause)) = above.next_back()?;
                block.covers(span).then_some(cause)
            }
            Link::SameText => self.by_text.get(&(path, span)).copied(),
            Link::SameFile => self.by_file.get(path).copied(),
            Link::RelatedFile => {
                let mut places = finding.related.iter();
                places.find_map(|(at, _)| self.by_file.get(at.path()).copied())
            }
        }
    }
}
