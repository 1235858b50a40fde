//! The rules: a workspace goes in and findings come out. One file holds one family.

mod active;
mod afk;
mod batch;
pub mod catalog;
mod conflicts;
mod cursor;
mod drift;
mod fences;
mod files;
mod finding;
mod gate;
mod history;
mod ids;
mod links;
mod policy;
mod questions;
mod requirements;
mod returns;
mod sequence;
mod tuning;
mod unread;

pub use catalog::Rule;
pub use files::stale_buffer;
pub use finding::{Finding, Severity};
pub use policy::{Policy, Report};
pub use tuning::level_names;

use crate::model::{Key, Phase, State};
use crate::workspace::{ExternalInputs, Location, Parsed, Shared, Workspace};

/// How many findings of one rule in one file get a "did you mean". Each compares an id with all the others.
const MAX_SUGGESTIONS: usize = 10;

/// A workspace that has a cursor, with all that its rules may look at.
struct Subject<'a> {
    shared: &'a Shared,
    workspace: &'a Workspace,
    external: &'a ExternalInputs,
    state: Parsed<'a, State<'a>>,
}

impl Subject<'_> {
    /// Whether the workspace has come as far as `phase`. Never, if the engine cannot read its phase.
    fn has_reached(&self, phase: Phase) -> bool {
        self.state.engine_phase() >= Some(phase)
    }

    /// Where findings about the workspace as a whole go.
    fn at_phase(&self) -> Location {
        let phase = self.state.get(Key::Phase);
        phase.map_or_else(
            || self.state.document.first_line(),
            |field| self.state.at(field.value_or_line()),
        )
    }
}

const CURSOR_RULES: [fn(&Subject, &mut Vec<Finding>); 7] = [
    files::check_sections,
    gate::check,
    cursor::check,
    drift::check,
    afk::check_counter,
    sequence::check,
    returns::check,
];

/// Runs every rule about one workspace.
pub fn check_workspace(
    shared: &Shared,
    workspace: &Workspace,
    external: &ExternalInputs,
    policy: &Policy,
) -> Report {
    let mut findings = Vec::new();
    files::check_workspace(workspace, &mut findings);
    questions::check(workspace, &mut findings);
    history::check(workspace, &mut findings);
    batch::check(workspace, &mut findings);
    ids::check(workspace, &external.lineage, &mut findings);
    links::check_workspace(workspace, &mut findings);
    requirements::check_workspace(shared, workspace, &mut findings);
    if let Some(state) = workspace.state() {
        let subject = Subject {
            shared,
            workspace,
            external,
            state,
        };
        CURSOR_RULES
            .iter()
            .for_each(|check| check(&subject, &mut findings));
    }
    unread::check(workspace, &mut findings);
    fences::check_workspace(workspace, policy, &mut findings);
    conflicts::check_workspace(shared, workspace, &mut findings);
    policy.grade(
        findings,
        workspace
            .state()
            .is_some_and(|state| state.is_released_bullet_form()),
    )
}

/// Runs every rule about the files that the workspaces of a root share.
pub fn check_shared(shared: &Shared, policy: &Policy) -> Report {
    let mut findings = Vec::new();
    files::check_shared(shared, &mut findings);
    active::check(shared, &mut findings);
    afk::check_config(shared, &mut findings);
    links::check_shared(shared, &mut findings);
    requirements::check_shared(shared, &mut findings);
    tuning::check(shared, &mut findings);
    fences::check_shared(shared, policy, &mut findings);
    conflicts::check_shared(shared, &mut findings);
    policy.grade(findings, false)
}
