//! Which DevRites engine a workspace is assumed to be run by. Nothing else guesses that.

use super::readiness::Recipe;
use super::{Location, Workspace};
use crate::model::artifact::GATES;
use crate::model::gates::Ledger;

/// What the rules may assume of the engine.
///
/// A workspace does not record its engine's version, so this goes by traces. With none, any
/// schema-4 engine may be in use, and only what all of them would block is reported.
#[derive(Clone, Debug, Default)]
pub struct Engine {
    is_configured_as_current: bool,
    has_current_digest: bool,
    is_from_before_gates: bool,
    unknown_mark: Option<Location>,
}

impl Engine {
    /// `recipe` is the one by which the workspace's recorded readiness digest matches its files.
    pub fn new(
        workspace: &Workspace,
        is_configured_as_current: bool,
        recipe: Option<Recipe>,
    ) -> Self {
        let state = workspace.state();
        let mut unknown_mark = None;
        if let Some(ledger) = workspace.parsed::<Ledger>(GATES) {
            unknown_mark = ledger.unknown_attribute.map(|name| ledger.at(name));
        }
        Self {
            is_configured_as_current,
            has_current_digest: recipe == Some(Recipe::CURRENT),
            is_from_before_gates: state.is_some_and(|state| state.is_released_bullet_form()),
            unknown_mark,
        }
    }

    /// Whether the newest known engine is predicted, with all that it blocks.
    pub const fn is_current(&self) -> bool {
        self.is_configured_as_current || self.has_current_digest
    }

    /// Whether it checks files before a phase ends. The releases that wrote the cursor as bullets
    /// did not.
    pub const fn has_gate(&self) -> bool {
        !self.is_from_before_gates
    }

    /// Whether it takes a readiness digest that was made by `recipe`.
    pub fn accepts(&self, recipe: Recipe) -> bool {
        !self.is_current() || recipe == Recipe::CURRENT
    }

    /// The sign, if there is one, that it is newer than any that we know. Such an engine may make
    /// digests and evidence in another way, so a mismatch proves nothing.
    pub fn unknown_mark(&self) -> Option<Location> {
        self.unknown_mark.clone()
    }

    /// The word for it in a status.
    pub const fn name(&self) -> &'static str {
        if self.is_current() {
            "current"
        } else if self.has_gate() {
            "any"
        } else {
            "legacy"
        }
    }
}
