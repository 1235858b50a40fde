//! The task that reads the disk. There is one, so an older read never overwrites a newer.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use lsp_types::notification::Progress;
use lsp_types::request::WorkDoneProgressCreate;
use lsp_types::{
    ProgressParams, ProgressParamsValue, ProgressToken, WorkDoneProgress, WorkDoneProgressBegin,
    WorkDoneProgressCreateParams, WorkDoneProgressReport,
};

use super::pauses::{self, News};
use super::queue::Priority;
use super::session::Session;
use super::store::{Loaded, Root, Unit};
use super::{view, watching};
use crate::disk::{self, Relatives};
use crate::text::counted;
use crate::workspace::{RequiredInputs, layout};

/// How many workspaces are read before the queue is looked at again for something urgent.
const BATCH: usize = 4;
/// From how many workspaces on a load reports its progress.
const LONG_LOAD: usize = 100;
const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Job {
    /// Read all of this root again.
    Scan(PathBuf),
    /// Read again whatever in this root depends on other workspaces.
    Relatives(PathBuf),
    Load(Unit),
}

pub async fn run(session: Arc<Session>) {
    loop {
        let (jobs, _, _hold) = session.loads.take(BATCH).await;
        let session = session.clone();
        let work = move || jobs.into_iter().for_each(|job| perform(&session, job));
        tokio::task::spawn_blocking(work).await.ok();
    }
}

fn perform(session: &Arc<Session>, job: Job) {
    match job {
        Job::Load(Unit::Shared(root)) => load_shared(session, &root),
        Job::Load(Unit::Workspace(folder)) => load_workspace(session, &folder),
        Job::Relatives(root) => reload(session, &root, is_affected_by_relatives),
        Job::Scan(root) => {
            load_shared(session, &root);
            reload(session, &root, |_, _| true);
            let shared = session
                .store
                .lock()
                .get(&Unit::Shared(root.clone()))
                .map(|(shared, _)| shared);
            let folders = shared
                .iter()
                .flat_map(|_| disk::workspace_folders(&root.join(layout::WORK)));
            folders.for_each(|folder| {
                session
                    .loads
                    .push(Job::Load(Unit::Workspace(folder)), Priority::Background)
            });
            if session.loads.waiting() >= LONG_LOAD && session.profile().progress {
                tokio::spawn(report_progress(session.clone()));
            }
        }
    }
}

/// Forgets what is known of the relatives in `root`, and queues the loaded workspaces that `is_affected` picks.
fn reload(session: &Session, root: &Path, is_affected: fn(&Loaded, &Relatives) -> bool) {
    let relatives = Arc::new(Relatives::new(root));
    let all = with_root(session, root, |served| {
        served.relatives = relatives.clone();
        served.workspaces.values().cloned().collect::<Vec<_>>()
    });
    for loaded in all
        .iter()
        .flatten()
        .filter(|loaded| is_affected(loaded, &relatives))
    {
        session.loads.push(
            Job::Load(Unit::Workspace(loaded.workspace.folder.clone())),
            Priority::Background,
        );
    }
}

fn is_affected_by_relatives(
    Loaded {
        needs, external, ..
    }: &Loaded,
    relatives: &Relatives,
) -> bool {
    needs.parent.is_some()
        || external
            .is_continued
            .is_some_and(|was| was != relatives.is_continued(&needs.slug))
}

fn load_shared(session: &Session, root: &Path) {
    let shared = Arc::new(disk::load_shared(root));
    let before = with_root(session, root, |served| {
        served.pauses.note_workspaces(&shared);
        served.shared.replace(shared.clone())
    });
    match before.flatten() {
        Some(before) if before.files == shared.files => session.recheck(Unit::Shared(root.into())),
        _ => session.recheck_root(root),
    }
}

fn load_workspace(session: &Arc<Session>, folder: &Path) {
    let unit = Unit::Workspace(folder.into());
    let known = with_root(session, unit.root(), |served| {
        Some((served.shared.clone()?, served.relatives.clone()))
    });
    let Some((shared, relatives)) = known.flatten() else {
        return;
    };
    let workspace = disk::load_workspace(folder);
    let needs = RequiredInputs::new(&shared, &view::with_buffers(session, &workspace), false);
    let loaded = Arc::new(Loaded {
        external: disk::read_external_inputs(&workspace, &needs, &relatives),
        needs,
        workspace,
    });
    let news = with_root(session, unit.root(), |served| {
        served.workspaces.insert(folder.into(), loaded.clone());
        if layout::is_archived(folder) {
            News::default()
        } else {
            served.pauses.news(&loaded.workspace)
        }
    });
    let News { open, broken } = news.unwrap_or_default();
    session.board.note_pauses(folder, open);
    if !broken.is_empty() {
        tokio::spawn(pauses::warn_if_still_broken(
            session.clone(),
            unit.clone(),
            broken,
        ));
    }
    watching::watch_sources(session, &unit, &loaded.external.sources);
    session.recheck(unit);
}

/// None if the root is served no more.
fn with_root<T>(session: &Session, root: &Path, action: impl FnOnce(&mut Root) -> T) -> Option<T> {
    session.store.lock().roots.get_mut(root).map(action)
}

async fn report_progress(session: Arc<Session>) {
    let token = ProgressToken::String(format!(
        "devrites/load/{}",
        session.client.next_request_id()
    ));
    let total = session.loads.waiting().max(1);
    let create = WorkDoneProgressCreateParams {
        token: token.clone(),
    };
    if session
        .client
        .send_request::<WorkDoneProgressCreate>(create)
        .await
        .is_err()
    {
        return;
    }
    let send = |progress| {
        let params = ProgressParams {
            token: token.clone(),
            value: ProgressParamsValue::WorkDone(progress),
        };
        session.client.send_notification::<Progress>(params)
    };
    let title = format!("DevRites: reading {}", counted(total, "workspace"));
    send(WorkDoneProgress::Begin(WorkDoneProgressBegin {
        title,
        percentage: Some(0),
        ..Default::default()
    }))
    .await;
    while tokio::time::timeout(PROGRESS_INTERVAL, session.settled())
        .await
        .is_err()
    {
        let percentage =
            u32::try_from(total.saturating_sub(session.loads.waiting()) * 100 / total).ok();
        send(WorkDoneProgress::Report(WorkDoneProgressReport {
            percentage,
            ..Default::default()
        }))
        .await;
    }
    send(WorkDoneProgress::End(Default::default())).await;
}
