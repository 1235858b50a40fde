//! Checking a project before and after a call, with the same rules as everywhere.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::conversation::Conversation;
use super::difference::remove_common;
use super::event::{Event, active_workspace};
use super::memory::Memory;
use super::others;
use super::snapshot::Snapshot;
use crate::disk::{self, Relatives};
use crate::model::artifact::{HISTORY, QUESTIONS, STATE};
use crate::model::journal::JOURNAL;
use crate::project::Project;
use crate::rules::guards::{self, EarlierText, Revision, Tool};
use crate::rules::{Finding, Policy, Severity, advice};
use crate::workspace::layout::AFK;
use crate::workspace::{Document, RequiredInputs, Workspace};

/// No more is read of `history/`, to which agents move what no longer fits in a workspace's files.
const MAX_HISTORY_BYTES: usize = 32 << 20;

/// What a call has done to the errors and warnings.
#[derive(Default)]
pub struct Comparison {
    pub broken_guards: Vec<Finding>,
    pub new: Vec<Finding>,
    /// New, but as a step on the way to something sound.
    pub half_done: Vec<Finding>,
    pub mended: Vec<Finding>,
    pub changed_workspaces: Vec<PathBuf>,
}

/// Judges one call of an agent.
#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub event: &'a Event<'a>,
    pub conversation: &'a Conversation,
    pub memory: Option<&'a Memory>,
    pub tool: Tool,
}

impl Judge<'_> {
    /// The guards for which an edit that turns the files `present` into `proposed` is denied.
    pub fn denying_guards(self, present: &Snapshot, mut proposed: Snapshot) -> Vec<Finding> {
        others::undo_moves(present, &mut proposed);
        let mut findings = Vec::new();
        for root in proposed.roots() {
            let on_disk = disk::load_root_files(root);
            let shared = proposed.lay_over_shared(&on_disk);
            let policy = Policy::new(&on_disk, false);
            let earlier = self.earlier_texts(root);
            let mut broken = guards::check_shared(&on_disk, &shared, &earlier, &policy);
            for folder in proposed.workspace_folders(root) {
                let before = disk::load_workspace(&folder);
                let journal = folder.join(JOURNAL);
                let revision = Revision {
                    before: &before,
                    after: &proposed.lay_over_workspace(&before),
                    shared: &shared,
                    tool: self.tool,
                    edits_journal: journal_lines(present, &journal)
                        != journal_lines(&proposed, &journal),
                    history: &[],
                    earlier: &self.earlier_texts(&folder),
                };
                broken.extend(broken_guards(revision, &policy, &proposed));
            }
            broken.retain(|finding| !policy.is_lowered(finding.rule));
            findings.extend(broken);
        }
        findings
    }

    /// Compares what is on disk with what was there when the files were as in `earlier`.
    pub fn compare(self, earlier: &Snapshot) -> Comparison {
        let mut comparison = Comparison::default();
        for root in earlier.roots() {
            let now = Project::open(root, false);
            let shared = Arc::new(earlier.lay_over_shared(&now.shared));
            let then = Project::new(shared, Arc::new(Relatives::new(root)), false);
            let mut folders = earlier.workspace_folders(root);
            if earlier.has_shared_files(root) {
                self.compare_shared(&then, &now, &mut comparison);
                folders.extend(active_workspace(root));
            }
            for folder in folders {
                self.compare_workspace(&then, &now, &folder, earlier, &mut comparison);
            }
        }
        let broken = &mut comparison.broken_guards;
        broken.retain(|finding| finding.severity >= Severity::Warning);
        comparison
    }

    fn compare_shared(self, then: &Project, now: &Project, comparison: &mut Comparison) {
        let none = Workspace::default();
        let told = |it: &Project| advice::for_agent(it.check_shared().findings, &none, &none);
        comparison.add(told(then), told(now), &none);

        let (before, after) = (&then.shared, &now.shared);
        let earlier = self.earlier_texts(&after.root);
        let broken = guards::check_shared(before, after, &earlier, &now.policy);
        let texts = [before.document(AFK), after.document(AFK)];
        self.keep_earlier_text(&after.root.join(AFK), texts, &broken);
        comparison.broken_guards.extend(broken);
    }

    fn compare_workspace(
        self,
        then: &Project,
        now: &Project,
        folder: &Path,
        earlier: &Snapshot,
        comparison: &mut Comparison,
    ) {
        let loaded = now.load(folder, false, None);
        let after = &loaded.workspace;
        let before = earlier.lay_over_workspace(after);
        if others::has_moved(&before, after, earlier) {
            return;
        }
        let with_answers = others::with_answers_given_since(&before, after);
        let fault_count = comparison.new.len() + comparison.half_done.len();
        if after.exists(now.shared.active()) {
            let before = with_answers.as_ref().unwrap_or(&before);
            let mut old = Vec::new();
            if before.exists(then.shared.active()) {
                let required = RequiredInputs::new(&then.shared, before, false);
                let known_sources = Some(&loaded.external.sources);
                let external = then.read_external(before, &required, known_sources);
                old = then.check_workspace(before, &external).findings;
            }
            let new = now.check_workspace(after, &loaded.external).findings;
            comparison.add(
                advice::for_agent(old, before, before),
                advice::for_agent(new, after, before),
                before,
            );
        }

        // A person's answer, or a change to `AFK`, does not by itself make this the agent's workspace.
        let is_named = earlier.workspace_folders(&now.shared.root).contains(folder);
        let has_new_faults = comparison.new.len() + comparison.half_done.len() > fault_count;
        if has_new_faults || (is_named && with_answers.is_none()) {
            comparison.changed_workspaces.push(folder.into());
        }

        let revision = Revision {
            before: &before,
            after,
            shared: &now.shared,
            tool: self.tool,
            edits_journal: false,
            history: &[],
            earlier: &self.earlier_texts(folder),
        };
        let broken = broken_guards(revision, &now.policy, &Snapshot::default());
        for name in [STATE, QUESTIONS] {
            let texts = [before.document(name), after.document(name)];
            self.keep_earlier_text(&folder.join(name), texts, &broken);
        }
        comparison.broken_guards.extend(broken);
    }

    fn earlier_texts(self, folder: &Path) -> Vec<EarlierText> {
        let (session, prompted_at) = (&self.event.session_id, self.conversation.prompted_at);
        let texts = self
            .memory
            .map(|it| it.earlier_texts(folder, session, prompted_at));
        texts.unwrap_or_default()
    }

    /// `texts` are those of the file at `path` before and after the call.
    fn keep_earlier_text(
        self,
        path: &Path,
        texts: [Option<&Arc<Document>>; 2],
        broken: &[Finding],
    ) {
        if let Some(memory) = self.memory
            && texts[0] != texts[1]
        {
            let broke_a_guard = broken.iter().any(|finding| finding.at.path() == path);
            memory.keep_earlier_text(&self.event.session_id, path, texts, broke_a_guard);
        }
    }
}

impl Comparison {
    /// Adds the difference between the `old` findings of the workspace `before`, and the `new`.
    fn add(&mut self, mut old: Vec<Finding>, mut new: Vec<Finding>, before: &Workspace) {
        remove_common(&mut old, &mut new);
        self.mended.extend(old);
        for finding in new {
            if advice::is_half_done(&finding, before) {
                self.half_done.push(finding);
            } else {
                self.new.push(finding);
            }
        }
    }
}

/// Their order counts for nothing, and Git's conflict markers may be taken out.
fn journal_lines<'a>(files: &'a Snapshot, path: &Path) -> HashSet<&'a str> {
    let lines = files.text(path).unwrap_or_default().lines().map(str::trim);
    lines
        .filter(|line| !line.is_empty() && !line.starts_with(['<', '=', '>', '|']))
        .collect()
}

/// `history/` can only excuse a change, so it is read only if there is one to excuse.
fn broken_guards(revision: Revision, policy: &Policy, proposed: &Snapshot) -> Vec<Finding> {
    if guards::check_workspace(&revision, policy).is_empty() {
        return Vec::new();
    }
    let history = &read_history(revision.after, proposed);
    guards::check_workspace(
        &Revision {
            history,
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
