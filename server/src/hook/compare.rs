//! Checking a project before and after a call, with the same rules as everywhere.

use std::path::Path;
use std::sync::Arc;

use super::difference::remove_common;
use super::event::active_workspace;
use super::memory::Memory;
use super::snapshot::Snapshot;
use crate::disk::{self, Relatives};
use crate::model::artifact::{HISTORY, QUESTIONS, STATE};
use crate::project::Project;
use crate::rules::guards::{self, Revision, Tool};
use crate::rules::{Finding, Policy, Severity};
use crate::workspace::layout::{ARCHIVE, WORK};
use crate::workspace::{RequiredInputs, Shared, Workspace};

/// No more is read of `history/`, to which agents move what no longer fits in a workspace's files.
const MAX_HISTORY_BYTES: usize = 32 << 20;

/// What a call has done to the errors and warnings.
#[derive(Default)]
pub struct Comparison {
    pub broken_guards: Vec<Finding>,
    pub new: Vec<Finding>,
    pub mended: Vec<Finding>,
}

/// The guards for which an edit that leads to `proposed` is denied.
pub fn denying_guards(proposed: &Snapshot) -> Vec<Finding> {
    let mut findings = Vec::new();
    for root in proposed.roots() {
        let shared = disk::load_shared(root);
        let policy = Policy::new(&shared, false);
        for folder in proposed.workspace_folders(root) {
            let before = disk::load_workspace(&folder);
            let revision = Revision {
                before: &before,
                after: &proposed.lay_over_workspace(&before),
                tool: Tool::Edit,
                is_afk: shared.is_afk(),
                history: &[],
                originals: &[],
            };
            for finding in broken_guards(revision, &policy, proposed) {
                if !policy.is_lowered(finding.rule) {
                    findings.push(finding);
                }
            }
        }
    }
    findings
}

/// Compares what is on disk with what was there when the files were as in `earlier`.
pub fn compare(earlier: &Snapshot, tool: Tool) -> Comparison {
    let mut comparison = Comparison::default();
    for root in earlier.roots() {
        let now = Project::open(root, false);
        let shared = Arc::new(earlier.lay_over_shared(&now.shared));
        let then = Project::new(shared, Arc::new(Relatives::new(root)), false);
        let mut folders = earlier.workspace_folders(root);
        if earlier.has_shared_files(root) {
            comparison.add(then.check_shared().findings, now.check_shared().findings);
            folders.extend(active_workspace(root));
        }
        for folder in folders {
            comparison.add_workspace(&then, &now, &folder, earlier, tool);
        }
    }
    comparison
}

impl Comparison {
    fn add_workspace(
        &mut self,
        then: &Project,
        now: &Project,
        folder: &Path,
        earlier: &Snapshot,
        tool: Tool,
    ) {
        let after = now.load(folder, false, None);
        let before = earlier.lay_over_workspace(&after.workspace);
        let existed = before.exists(then.shared.active());
        let exists = after.workspace.exists(now.shared.active());
        let has_moved = match (existed, exists) {
            (true, false) => lives_on_elsewhere(&before, &now.shared),
            (false, _) => was_elsewhere(&after.workspace, earlier, &now.shared.root),
            (true, true) => false,
        };
        if has_moved {
            return;
        }
        if exists {
            let mut findings_before = Vec::new();
            if existed {
                let required = RequiredInputs::new(&then.shared, &before, false);
                let known_sources = Some(&after.external.sources);
                let external = then.read_external(&before, &required, known_sources);
                findings_before = then.check_workspace(&before, &external).findings;
            }
            let report = now.check_workspace(&after.workspace, &after.external);
            self.add(findings_before, report.findings);
        }

        let revision = Revision {
            before: &before,
            after: &after.workspace,
            tool,
            is_afk: now.shared.is_afk(),
            history: &[],
            originals: &[],
        };
        let broken = broken_guards(revision, &now.policy, &Snapshot::default());
        self.broken_guards.extend(errors_and_warnings(broken));
    }

    fn add(&mut self, before: Vec<Finding>, after: Vec<Finding>) {
        let (mut before, mut after) = (errors_and_warnings(before), errors_and_warnings(after));
        remove_common(&mut before, &mut after);
        self.mended.extend(before);
        self.new.extend(after);
    }
}

/// Whether a workspace that is gone was archived or renamed, and not deleted.
fn lives_on_elsewhere(gone: &Workspace, shared: &Shared) -> bool {
    let root = &shared.root;
    let Some(questions) = gone.document(QUESTIONS) else {
        return true;
    };
    if disk::load_cursor_files(&root.join(ARCHIVE).join(&gone.slug)).exists(shared.active()) {
        return true;
    }
    for area in [WORK, ARCHIVE] {
        for folder in disk::workspace_folders(&root.join(area)) {
            if let Some(Ok(text)) = disk::read_text(&folder.join(QUESTIONS))
                && text == questions.text()
            {
                return true;
            }
        }
    }
    false
}

/// Whether a workspace that is new had another name before, and so brings its old faults along.
fn was_elsewhere(new: &Workspace, earlier: &Snapshot, root: &Path) -> bool {
    let Some(state) = new.document(STATE) else {
        return false;
    };
    let folders = earlier.workspace_folders(root);
    folders
        .iter()
        .any(|folder| earlier.text(&folder.join(STATE)) == Some(state.text()))
}

fn errors_and_warnings(mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.retain(|finding| finding.severity >= Severity::Warning);
    findings
}

/// `history/` and the originals can only excuse a change, so they are read only if there is one to
/// excuse.
fn broken_guards(revision: Revision, policy: &Policy, proposed: &Snapshot) -> Vec<Finding> {
    if guards::check(&revision, policy).is_empty() {
        return Vec::new();
    }
    let history = &read_history(revision.after, proposed);
    let questions = revision.after.folder.join(QUESTIONS);
    let originals = &Memory::open()
        .map(|memory| memory.originals(&questions))
        .unwrap_or_default();
    guards::check(
        &Revision {
            history,
            originals,
            ..revision
        },
        policy,
    )
}

fn read_history(workspace: &Workspace, proposed: &Snapshot) -> Vec<String> {
    let mut texts = Vec::new();
    let mut bytes = 0;
    for name in workspace
        .entries
        .keys()
        .filter(|name| Path::new(name).starts_with(HISTORY))
    {
        let path = workspace.folder.join(name);
        let text = if proposed.has(&path) {
            proposed.text(&path).map(String::from)
        } else {
            disk::read_text(&path).and_then(Result::ok)
        };
        bytes += text.as_ref().map_or(0, String::len);
        texts.extend(text);
        if bytes > MAX_HISTORY_BYTES {
            break;
        }
    }
    texts
}
