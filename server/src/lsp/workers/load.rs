//! Carrying out a job that reads the disk.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use super::roots::find_roots;
use crate::disk;
use crate::lsp::jobs::{
    Job, JobResult, ModificationTimes, SharedJob, SharedResult, WorkspaceFiles, WorkspaceJob,
    WorkspaceResult,
};
use crate::lsp::summary::{Dependencies, Summary};
use crate::project::{LoadedWorkspace, failed_shared, failed_workspace};
use crate::workspace::layout::{self, WORK};
use crate::workspace::{RequiredInputs, Shared};

/// If a job panics, its files count as unreadable. With no result at all, they would look clean.
pub fn run_job(job: &Job) -> JobResult {
    if let Ok(result) = catch_unwind(AssertUnwindSafe(|| run(job))) {
        return result;
    }
    // The stand-in files are checked too, which may panic again.
    catch_unwind(AssertUnwindSafe(|| result_after_panic(job))).unwrap_or(JobResult::Failed)
}

fn run(job: &Job) -> JobResult {
    match job {
        Job::Skip => JobResult::Skipped,
        Job::FindRoots(job) => JobResult::Roots(find_roots(job)),
        Job::LoadShared(job) => shared_result(job, disk::load_shared(&job.root), false),
        Job::LoadWorkspace(job) => {
            #[cfg(feature = "test-seams")]
            assert!(!job.folder.join("PANIC_IN_A_TEST").exists());
            let known_sources = job.known_sources.as_ref();
            let loaded = job.on_disk.load(&job.folder, false, known_sources);
            workspace_result(job, loaded, false)
        }
    }
}

fn result_after_panic(job: &Job) -> JobResult {
    match job {
        Job::FindRoots(_) | Job::Skip => JobResult::Failed,
        Job::LoadShared(job) => shared_result(job, failed_shared(&job.root), true),
        Job::LoadWorkspace(job) => {
            let workspace = failed_workspace(&job.folder);
            let required = RequiredInputs::new(&job.on_disk.shared, &workspace, false);
            let loaded = LoadedWorkspace {
                workspace,
                required,
                external: Arc::default(),
            };
            workspace_result(job, loaded, true)
        }
    }
}

fn shared_result(job: &SharedJob, shared: Shared, has_failed: bool) -> JobResult {
    let mut workspaces = None;
    if job.lists_workspaces {
        workspaces = Some(disk::workspace_folders(&job.root.join(WORK)));
    }
    JobResult::Shared(SharedResult {
        shared,
        workspaces,
        link_target: disk::link_target(&job.root),
        modified: modification_times(&job.just_opened),
        has_failed,
    })
}

fn workspace_result(job: &WorkspaceJob, loaded: LoadedWorkspace, has_failed: bool) -> JobResult {
    let is_live = loaded.workspace.exists() && !layout::is_archived(&job.folder);
    let mut dependencies = Dependencies::new(&loaded);
    let mut summary = None;
    if job.wants_summary && is_live {
        summary = Some(Summary::new(
            &loaded,
            &job.on_disk,
            &job.shown,
            &job.converter,
        ));
    }
    let mut files = None;
    if job.keeps_files {
        files = Some(workspace_files(job, loaded));
    }
    // With `seal` typed but not saved, only the check of the edits looks at the sources.
    if let Some(WorkspaceFiles {
        for_edits: Some((_, external)),
        ..
    }) = &files
        && !external.sources.is_empty()
    {
        dependencies.sources = Some(external.sources.clone());
    }
    let result = WorkspaceResult {
        folder: job.folder.clone(),
        dependencies,
        summary,
        files,
        modified: modification_times(&job.just_opened),
        has_failed,
    };
    JobResult::Workspace(Box::new(result))
}

fn workspace_files(job: &WorkspaceJob, loaded: LoadedWorkspace) -> WorkspaceFiles {
    let mut for_edits = None;
    if let Some(required) = &job.required_by_edits
        && *required != loaded.required
    {
        let known_sources = Some(&loaded.external.sources);
        let inputs = job
            .on_disk
            .read_external(&loaded.workspace, required, known_sources);
        for_edits = Some((required.clone(), inputs));
    }
    let mut workspace = loaded.workspace;
    workspace.retired_ids = disk::retired_ids(&job.folder, &workspace.journal).into();
    WorkspaceFiles {
        workspace,
        for_saved: (loaded.required, loaded.external),
        for_edits,
    }
}

fn modification_times(paths: &[PathBuf]) -> ModificationTimes {
    let mut times = ModificationTimes::new();
    for path in paths {
        // A time in the future comes from another machine's clock, and says nothing.
        if let Some(time) = disk::modification_time(path)
            && time <= SystemTime::now()
        {
            times.push((path.clone(), time));
        }
    }
    times
}
