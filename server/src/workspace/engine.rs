//! Which DevRites engine a workspace is assumed to be run by. Nothing else guesses that.

use super::readiness::Recipe;
use super::{Location, Workspace};
use crate::model::Phase;
use crate::model::artifact::GATES;
use crate::model::gates::Ledger;
use crate::model::release::Release;
use crate::model::tasks::Dialect;

/// The first release whose version switches rules on.
const VERSION_6_0: [u64; 3] = [6, 0, 0];
const VERSION_6_1: [u64; 3] = [6, 1, 0];
const NEWEST_KNOWN: [u64; 3] = [6, 4, 4];

/// What the rules may assume of the engine.
///
/// The installed release is only a lower bound, since the engine is one program for the whole
/// machine. So a version switches rules on, and never makes illegal what a later engine allows. With
/// no evidence at all, only what every schema-4 engine would block is reported.
#[derive(Clone, Debug, Default)]
pub struct Engine {
    release: Option<Release>,
    is_current: bool,
    has_cursor_from_before_gates: bool,
    is_done: bool,
    unknown_attribute: Option<Location>,
}

impl Engine {
    /// `recipe` is the one by which the workspace's recorded readiness digest matches its files.
    pub fn new(workspace: &Workspace, release: Option<&Release>, recipe: Option<Recipe>) -> Self {
        let state = workspace.state();
        let mut unknown_attribute = None;
        if let Some(ledger) = workspace.parsed::<Ledger>(GATES) {
            unknown_attribute = ledger.unknown_attribute.map(|name| ledger.at(name));
        }
        Self {
            release: release.cloned(),
            is_current: recipe == Some(Recipe::CURRENT),
            has_cursor_from_before_gates: state.is_some_and(|it| it.is_released_bullet_form()),
            is_done: workspace.phase() == Some(Phase::Done),
            unknown_attribute,
        }
    }

    /// The release that is installed in the project.
    pub const fn release(&self) -> Option<&Release> {
        self.release.as_ref()
    }

    /// Whether an engine newer than any known release made the review. It blocks all that they do,
    /// and more.
    pub const fn is_current(&self) -> bool {
        self.is_current
    }

    /// Whether it is known to be DevRites 6 or later. That minds how `spec.md` sets out its criteria,
    /// wants a reason for a budget override, and refuses manual evidence that says nothing.
    pub fn has_version_6_rules(&self) -> bool {
        self.is_at_least(VERSION_6_0)
    }

    /// The oldest way in which it may read `tasks.md`.
    pub fn oldest_dialect(&self) -> Dialect {
        if self.is_at_least(VERSION_6_1) {
            Dialect::Later
        } else if self.is_at_least(VERSION_6_0) {
            Dialect::Masking
        } else {
            Dialect::First
        }
    }

    fn is_at_least(&self, version: [u64; 3]) -> bool {
        self.is_current || self.release().is_some_and(|it| it.numbers >= version)
    }

    /// Whether it checks files before a phase ends. The releases that wrote the cursor as bullets
    /// did not, but a later one checks the work that they left unfinished.
    pub fn has_gate(&self) -> bool {
        !self.has_cursor_from_before_gates || (self.has_version_6_rules() && !self.is_done)
    }

    /// Whether the release is above any that we know, and so may have attributes of gates that we
    /// do not. To the known ones, a line such as `NOTE: slow` is prose.
    pub fn is_unknown(&self) -> bool {
        self.release().is_some_and(|it| it.numbers > NEWEST_KNOWN)
    }

    /// What such a release has written in `gates.md` that is new to us. It may make digests and
    /// evidence in another way, so a mismatch then proves nothing.
    pub fn unknown_mark(&self) -> Option<Location> {
        if self.is_unknown() {
            self.unknown_attribute.clone()
        } else {
            None
        }
    }

    /// The word for it in a status.
    pub fn name(&self) -> &'static str {
        if self.is_current {
            "current"
        } else if !self.has_gate() {
            "legacy"
        } else if self.has_version_6_rules() {
            "release"
        } else {
            "any"
        }
    }

    /// The version that was found and the rules that follow from it, for a person.
    pub fn describe(&self) -> String {
        let found = match &self.release {
            Some(release) => format!("DevRites {release}"),
            None => "version not found".to_owned(),
        };
        if self.is_current {
            format!("{found}; using the newest checks, as /rite-vet did")
        } else if !self.has_gate() {
            format!("{found}; this workspace is from before phase gates")
        } else if self.is_unknown() {
            let [major, minor, patch] = NEWEST_KNOWN;
            format!("{found}; checked as {major}.{minor}.{patch}, the newest that this tool knows")
        } else if self.has_version_6_rules() {
            found
        } else {
            format!("{found}; using the checks that all versions share")
        }
    }
}
