//! One version of one file, with what it says.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::{Kind, Model, layout};
use crate::markdown::{Scan, conflict_markers, is_stub, is_stub_to_engine, link_targets};
use crate::model::budget::{Overrides, Size};
use crate::model::definition::Index;
use crate::model::digest::{CANDIDATE, READINESS};
use crate::model::gates::drivers::{Waiver, planned_drivers, waivers};
use crate::model::hidden::{HiddenText, hidden_texts};
use crate::model::ids::Mention;
use crate::model::lease::{LeasedSlice, leased_slices};
use crate::model::leftovers::{Marker, find_markers, find_placeholders};
use crate::model::predecessors::{Binding, Declaration};
use crate::model::questions::has_question_after_cr;
use crate::model::records::{Record, read_records};
use crate::model::spec::{PlacedCriteria, criterion_substrings, non_goal_sections};
use crate::model::tasks::contract::{
    Contract, KnownCriteria, SliceStatus, contracts, dependency_changes, slice_statuses,
};
use crate::model::tasks::{
    SliceOutline, SliceSet, SliceTicks, blocking_slices, checkpointed_slices, slice_outlines,
    unticked_slices,
};
use crate::model::verdict::{find_needs_work, find_objections};
use crate::model::workflow::{Admission, BehaviorRow, behavior_rows};
use crate::model::{ParseProblem, State};
use crate::text::{Encoding, LineIndex, Position, Span, strip_bom};

type Parse<'a, T> = Result<T, Box<ParseProblem<'a>>>;

/// Declares what can be read from a document's text alone. Each line becomes a method of
/// [`Document`], which runs the reader when it is first called and keeps the result. So a check
/// reads nothing of a file that has not changed since the last one.
macro_rules! readings {
    ($($(#[$doc:meta])* $name:ident: $type:ty = |$document:pat_param, $scan:pat_param| $read:expr;)*) => {
        #[derive(Default)]
        struct Readings<'a> {
            $($name: OnceLock<$type>,)*
        }

        // Only some of the types name the lifetime.
        #[allow(clippy::needless_lifetimes)]
        impl Document {$(
            $(#[$doc])*
            pub fn $name<'a>(&'a self) -> &'a $type {
                self.contents.with_dependent(|_, contents| {
                    let ($document, $scan) = (self, &contents.scan);
                    contents.readings.$name.get_or_init(|| $read)
                })
            }
        )*}
    };
}

readings! {
    model: Model<'a> = |document, scan| Model::read(document.path(), scan);
    ids: Index = |document, scan| Index::new(document.name(), scan);
    size: Size = |_, scan| Size::new(scan.text());
    conflict_markers: Vec<&'a str> = |_, scan| conflict_markers(scan);
    hidden_texts: Vec<HiddenText<'a>> = |document, scan| {
        hidden_texts(document.name(), scan, State::from_model(document.model()))
    };
    link_targets: Vec<&'a str> = |_, scan| link_targets(scan);
    markers: Vec<Marker<'a>> = |_, scan| find_markers(scan);
    placeholders: Vec<&'a str> = |_, scan| find_placeholders(scan);
    overrides: Overrides<'a> = |_, scan| Overrides::read(scan);
    /// Whether it is a stub to a person, and whether it is one to the engine.
    stub: (bool, bool) = |_, scan| {
        let is_stub = is_stub(scan.without_bom().text());
        (is_stub, is_stub && is_stub_to_engine(scan.text()))
    };

    // Of `state.md` and `evidence.md`.
    slice_ticks: SliceTicks = |_, scan| SliceTicks::read(scan);
    unticked_slices: Vec<(u32, &'a str)> = |_, scan| unticked_slices(scan);
    blocking_slices: Vec<&'a str> = |_, scan| blocking_slices(scan);
    checkpoints: SliceSet = |_, scan| checkpointed_slices(scan);

    // Of `parallel-lease.md`.
    leased_slices: Vec<LeasedSlice> = |_, scan| leased_slices(scan);

    // Of `questions.md`.
    has_question_after_cr: bool = |_, scan| has_question_after_cr(scan.text());

    // Of `decisions.md` and `assumptions.md`.
    records: Vec<Record<'a>> = |document, scan| read_records(document.name(), scan);

    // Of `spec.md`.
    placed_criteria: PlacedCriteria<'a> = |_, scan| PlacedCriteria::read(scan);
    known_criteria: KnownCriteria<'a> = |_, scan| KnownCriteria::read(scan);
    non_goal_sections: Vec<Span> = |_, scan| non_goal_sections(scan);

    // Of `plan.md`, `tasks.md`, `test-plan.md` and `gates.md`.
    declaration: Parse<'a, Option<Declaration<'a>>> = |document, scan| {
        Declaration::find(scan, &document.slug())
    };
    /// Every `AC-` with three digits, even in an example or inside a longer word.
    named_criteria: HashSet<&'a str> = |_, scan| {
        criterion_substrings(scan.text()).map(|(_, id)| id).collect()
    };
    contracts: Vec<Contract<'a>> = |_, scan| contracts(scan);
    dependency_changes: Vec<(&'a str, &'a str)> = |_, scan| dependency_changes(scan);
    slice_statuses: Vec<SliceStatus<'a>> = |_, scan| slice_statuses(scan);
    slice_outlines: Vec<SliceOutline<'a>> = |_, scan| slice_outlines(scan);
    planned_drivers: Vec<&'a str> = |_, scan| planned_drivers(scan);
    behavior_rows: Vec<BehaviorRow<'a>> = |_, scan| behavior_rows(scan);
    admission: Parse<'a, Admission<'a>> = |document, scan| Admission::read(scan, &document.slug());
    waivers: HashMap<&'a str, Waiver<'a>> = |_, scan| waivers(scan);

    // Of the reviews and the seal.
    recorded_readiness: Parse<'a, &'a str> = |_, scan| READINESS.find(scan);
    recorded_candidate: Parse<'a, &'a str> = |_, scan| CANDIDATE.find(scan);
    bindings: Parse<'a, Vec<Binding<'a>>> = |_, scan| Binding::find_all(scan);
    objections: Vec<(&'a str, &'static str)> = |_, scan| find_objections(scan);
    /// The verdict of this review, if it asks for more work.
    needs_work: Option<&'a str> = |document, scan| find_needs_work(document.name(), scan);
}

/// All that points into a document's text.
struct Contents<'a> {
    scan: Scan<'a>,
    readings: Readings<'a>,
}

self_cell::self_cell!(
    struct TextWithContents {
        owner: String,
        #[not_covariant]
        dependent: Contents,
    }
);

/// A text and the path that it belongs to. It never changes: an edit makes a new document.
pub struct Document {
    path: PathBuf,
    contents: TextWithContents,
    lines: OnceLock<LineIndex>,
}

impl Document {
    pub fn new(path: PathBuf, text: String) -> Arc<Self> {
        let contents = TextWithContents::new(text, |text| Contents {
            scan: Scan::new(text),
            readings: Readings::default(),
        });
        Arc::new(Self {
            path,
            contents,
            lines: OnceLock::new(),
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file's name, if it is UTF-8.
    pub fn name(&self) -> &str {
        self.path
            .file_name()
            .and_then(|name| name.to_str())
            .unwrap_or_default()
    }

    pub fn text(&self) -> &str {
        self.contents.borrow_owner()
    }

    /// The text without its BOM.
    pub fn body(&self) -> &str {
        strip_bom(self.text())
    }

    pub fn scan(&self) -> &Scan<'_> {
        self.contents.with_dependent(|_, contents| &contents.scan)
    }

    pub fn lines(&self) -> &LineIndex {
        self.lines.get_or_init(|| LineIndex::new(self.text()))
    }

    pub fn is_stub(&self) -> bool {
        self.stub().0
    }

    pub fn is_stub_to_engine(&self) -> bool {
        self.stub().1
    }

    /// The slug of the workspace that the file lies directly in.
    fn slug(&self) -> String {
        self.path.parent().map(layout::name_of).unwrap_or_default()
    }

    pub fn position(&self, offset: usize, encoding: Encoding) -> Position {
        self.lines().position(self.text(), offset, encoding)
    }

    /// The line that holds `offset`, without its ending.
    pub fn line_around(&self, offset: usize) -> Span {
        self.lines().line(self.text(), self.lines().line_at(offset))
    }

    /// The ids on each line that has some.
    pub fn mentions_by_line(&self) -> impl Iterator<Item = &[Mention]> {
        let line_of = |mention: &Mention| self.lines().line_at(mention.span.start);
        let mentions = &self.ids().mentions;
        mentions.chunk_by(move |a, b| line_of(a) == line_of(b))
    }

    /// Where the slice `part` of this document's text lies.
    pub fn span(&self, part: &str) -> Span {
        Span::locate(part, self.text())
    }

    /// The place of the slice `part` of this document's text.
    pub fn at(self: &Arc<Self>, part: &str) -> Location {
        self.locate(self.span(part))
    }

    pub fn locate(self: &Arc<Self>, span: Span) -> Location {
        Location {
            document: self.clone(),
            span,
        }
    }

    /// Where a finding about the whole file goes.
    pub fn first_line(self: &Arc<Self>) -> Location {
        self.at(self.line_around(0).slice(self.text()).trim_end())
    }
}

impl PartialEq for Document {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || (self.path == other.path && self.text() == other.text())
    }
}

impl fmt::Debug for Document {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.path.fmt(formatter)
    }
}

/// A span of a document.
#[derive(Clone, Debug)]
pub struct Location {
    pub document: Arc<Document>,
    pub span: Span,
}

impl Location {
    pub fn text(&self) -> &str {
        self.span.slice(self.document.text())
    }

    pub fn path(&self) -> &Path {
        self.document.path()
    }

    /// The line on which the span starts, counted from 1.
    pub fn line_number(&self) -> usize {
        self.document.lines().line_at(self.span.start) + 1
    }
}

/// A model together with the document that its slices point into.
#[derive(Debug)]
pub struct Parsed<'a, T> {
    pub document: &'a Arc<Document>,
    pub model: &'a T,
}

impl<'a, T: Kind<'a>> Parsed<'a, T> {
    /// The model of `document`, if it is of this kind.
    pub fn new(document: &'a Arc<Document>) -> Option<Self> {
        let model = T::from_model(document.model())?;
        Some(Self { document, model })
    }
}

impl<T> Parsed<'_, T> {
    /// The place of `part`, which is a slice of the document's text.
    pub fn at(&self, part: &str) -> Location {
        self.document.at(part)
    }
}

// Deriving these two would demand that the model can be copied too.
impl<T> Clone for Parsed<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Parsed<'_, T> {}

// The target is the reference, so that what a method of the model returns outlives this `Parsed`.
impl<'a, T> Deref for Parsed<'a, T> {
    type Target = &'a T;

    fn deref(&self) -> &&'a T {
        &self.model
    }
}
