//! Turning waiting tasks into jobs, each with copies of all that it needs.

use std::path::{Path, PathBuf};

use super::event::Effect;
use super::owner::State;
use super::queue::Task;
use super::roots::Roots;
use crate::lsp::jobs::{Job, JobNumber, RootsJob, SharedJob, WorkspaceJob};
use crate::lsp::scope::CheckScope;

impl State {
    pub(super) fn start_jobs(&mut self) {
        for (number, task) in self.queue.start_urgent(|task| can_start(&self.roots, task)) {
            if task == Task::Watch {
                self.effects
                    .push(Effect::Watch(number, self.watches.send_pending()));
            } else {
                self.run(vec![(number, task)]);
            }
        }
        let batch = self
            .queue
            .start_background(|task| can_start(&self.roots, task));
        if !batch.is_empty() {
            self.run(batch);
        }
    }

    fn run(&mut self, tasks: Vec<(JobNumber, Task)>) {
        let mut jobs = Vec::new();
        for (number, task) in tasks {
            jobs.push((number, self.job_for(&task).unwrap_or(Job::Skip)));
        }
        self.effects.push(Effect::Run(jobs));
    }

    /// None if the task's root is served no more.
    fn job_for(&mut self, task: &Task) -> Option<Job> {
        match task {
            Task::FindRoots => Some(Job::FindRoots(RootsJob {
                folders: self.folders.clone(),
                wants_worktrees: self.wants_worktrees,
                open_roots: self.open_roots(),
            })),
            Task::Watch => None,
            Task::Load(scope @ CheckScope::Shared(root)) => {
                let wants_scan = std::mem::take(&mut self.roots.get_mut(root)?.wants_scan);
                Some(Job::LoadShared(SharedJob {
                    root: root.clone(),
                    lists_workspaces: wants_scan,
                    just_opened: self.just_opened(scope),
                }))
            }
            Task::Load(scope @ CheckScope::Workspace(folder)) => {
                let job = self.workspace_job(scope, folder)?;
                Some(Job::LoadWorkspace(Box::new(job)))
            }
        }
    }

    fn workspace_job(&mut self, scope: &CheckScope, folder: &Path) -> Option<WorkspaceJob> {
        let slot = self.add_slot(folder)?;
        let known_sources = slot.sources.clone();
        let required_by_edits = slot.required_by_edits.clone();
        let root = self.roots.get(scope.root())?;
        let shared = root.shared.as_ref()?;
        let keeps_files = self.is_open(scope);
        Some(WorkspaceJob {
            folder: folder.into(),
            on_disk: root.project(&shared.on_disk, self.gate),
            shown: root.project(&shared.settled, self.gate),
            converter: self.converter(),
            known_sources,
            keeps_files,
            // The first diagnostics need not wait for a summary that the scan is about to make.
            wants_summary: root.was_scanned || !keeps_files,
            required_by_edits,
            just_opened: self.just_opened(scope),
        })
    }

    fn just_opened(&self, scope: &CheckScope) -> Vec<PathBuf> {
        let unread = self
            .documents
            .in_scope(scope)
            .filter(|open| !open.sync.is_read());
        unread.map(|open| open.address.path.clone()).collect()
    }
}

/// A workspace is loaded against the shared files, so those come first.
fn can_start(roots: &Roots, task: &Task) -> bool {
    match task {
        Task::Load(scope @ CheckScope::Workspace(_)) => roots
            .get(scope.root())
            .is_none_or(|root| root.shared.is_some()),
        _ => true,
    }
}
