//! Finding roots, and turning what happens on the disk into work for the loader.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use lsp_types::MessageType;
use parking_lot::Mutex;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use super::loader::Job;
use super::pauses::Pauses;
use super::queue::Priority;
use super::session::Session;
use super::store::Unit;
use super::uri::Address;
use crate::disk::{self, Change, Watcher};
use crate::model::artifact::{MANIFEST, STATE};
use crate::workspace::layout::{self, Area, ROOT};

/// Long enough for a writer to finish one file, and for the two renames of a resolve.
const DEBOUNCE: Duration = Duration::from_millis(15);

pub struct Watching {
    watcher: Mutex<Watcher>,
    changes: Mutex<Option<UnboundedReceiver<Change>>>,
    /// The folders that are watched for the project files that a seal names.
    source_folders: Mutex<HashSet<PathBuf>>,
}

impl Watching {
    pub fn new() -> Self {
        let (sender, changes) = unbounded_channel();
        let watcher = Watcher::new(move |change| drop(sender.send(change)));
        Self {
            watcher: watcher.into(),
            changes: Some(changes).into(),
            source_folders: Mutex::default(),
        }
    }
}

/// Does `work` on a blocking thread. The loader does not count as idle meanwhile, since it may get jobs from it.
fn in_background(session: &Arc<Session>, work: impl FnOnce(&Arc<Session>) + Send + 'static) {
    let (hold, session) = (session.loads.hold(), session.clone());
    tokio::task::spawn_blocking(move || {
        work(&session);
        drop(hold);
    });
}

/// Watches `root`, and then reads all of it, so that nothing falls between the two.
pub fn watch_root(session: &Arc<Session>, root: PathBuf) {
    in_background(session, |session| {
        let mut watcher = session.watching.watcher.lock();
        watcher.watch(layout::project_of(&root), false);
        watcher.watch(&root, true);
        drop(watcher);
        session.loads.push(Job::Scan(root), Priority::Background);
    });
}

/// Serves the root at or above a workspace folder, and one that is made later in it, or above it in its repository.
pub fn add_folder(session: &Arc<Session>, folder: PathBuf) {
    session.store.lock().folders.insert(folder.clone());
    in_background(session, move |session| {
        let top = disk::git_top_level(&folder).unwrap_or(&folder);
        let within_repository = folder
            .ancestors()
            .take_while(|above| above.starts_with(top));
        for project in within_repository.filter(|above| layout::root_of(above).is_none()) {
            session.watching.watcher.lock().watch(
                layout::project_of(&disk::real_root(&project.join(ROOT))),
                false,
            );
        }
        root_for(&folder)
            .iter()
            .for_each(|address| session.adopt(address, Pauses::default()));
    });
}

/// Looks for the root of each workspace folder.
pub fn add_known_folders(session: &Arc<Session>) {
    let folders = session.store.lock().folders.clone();
    folders
        .into_iter()
        .for_each(|folder| add_folder(session, folder));
}

/// Stops serving the roots that neither a remaining folder nor an open file lies in.
pub fn remove_folder(session: &Arc<Session>, folder: &Path) {
    session.store.lock().folders.remove(folder);
    in_background(session, |session| {
        let folders = session.store.lock().folders.clone();
        let mut wanted: HashSet<PathBuf> = folders
            .iter()
            .filter_map(|folder| Some(root_for(folder)?.root))
            .collect();
        wanted.extend(
            session
                .buffers
                .iter()
                .map(|buffer| buffer.unit.root().to_owned()),
        );
        for root in session
            .roots()
            .into_iter()
            .filter(|root| !wanted.contains(root))
        {
            let removed = session.store.lock().roots.remove(&root);
            session.watching.watcher.lock().unwatch(&root);
            let workspaces = removed.iter().flat_map(|removed| removed.workspace_units());
            workspaces
                .chain([Unit::Shared(root)])
                .for_each(|unit| session.recheck(unit));
        }
    });
}

fn root_for(folder: &Path) -> Option<Address> {
    Address::of_path(&disk::root_at_or_above(folder)?)
}

/// Watches the folders on the way to `sources`, and reads `unit` again if any was not watched while it was read.
pub fn watch_sources(session: &Arc<Session>, unit: &Unit, sources: &BTreeSet<PathBuf>) {
    let (root, project) = (unit.root(), layout::project_of(unit.root()));
    let on_the_way = sources.iter().flat_map(|source| {
        source
            .ancestors()
            .skip(1)
            .take_while(|above| *above != project)
    });
    let outside_root = on_the_way.filter(|folder| !folder.starts_with(root));
    let is_new = |folder: &&Path| {
        session
            .watching
            .source_folders
            .lock()
            .insert(folder.to_path_buf())
    };
    let folders: Vec<PathBuf> = outside_root.filter(is_new).map(PathBuf::from).collect();
    if !folders.is_empty() {
        let unit = unit.clone();
        in_background(session, move |session| {
            folders
                .iter()
                .for_each(|folder| session.watching.watcher.lock().watch(folder, false));
            session.loads.push(Job::Load(unit), Priority::Background);
        });
    }
}

pub async fn run(session: Arc<Session>) {
    let Some(mut changes) = session.watching.changes.lock().take() else {
        return;
    };
    while let Some(first) = changes.recv().await {
        tokio::time::sleep(DEBOUNCE).await;
        let mut paths = BTreeSet::new();
        for change in [first]
            .into_iter()
            .chain(std::iter::from_fn(|| changes.try_recv().ok()))
        {
            match change {
                Change::At(path) => drop(paths.insert(path)),
                Change::Unknown => paths.extend(session.roots()),
                Change::Failed(cause) => {
                    in_background(&session, move |session| start_polling(session, &cause))
                }
            }
        }
        in_background(&session, move |session| {
            session.watching.watcher.lock().catch_up();
            paths.iter().for_each(|path| follow_in_root(session, path));
            follow_sources(session, &paths);
        });
    }
}

fn start_polling(session: &Arc<Session>, cause: &str) {
    if session.watching.watcher.lock().fall_back_to_polling() {
        session
            .roots()
            .into_iter()
            .for_each(|root| session.loads.push(Job::Scan(root), Priority::Background));
        let message = format!(
            "cannot watch the disk ({cause}), so it is polled instead, and changes show a little later"
        );
        let session = session.clone();
        tokio::spawn(async move { session.tell(MessageType::WARNING, &message).await });
    }
}

fn follow_in_root(session: &Arc<Session>, path: &Path) {
    let Some(root) = layout::root_of(path) else {
        return;
    };
    let is_served = session.store.lock().roots.contains_key(root);
    let push = |job| session.loads.push(job, Priority::Background);
    match layout::area_of(path) {
        Area::Top if is_served => watch_root(session, root.into()),
        Area::Top => {
            let folders = session.store.lock().folders.clone();
            let made = folders
                .iter()
                .filter_map(|folder| root_for(folder))
                .find(|address| address.root == root);
            made.iter()
                .for_each(|address| session.adopt(address, Pauses::in_new_root()));
        }
        Area::Shared => session
            .loads
            .push(Job::Load(Unit::Shared(root.into())), Priority::Urgent),
        // A folder that could not be read could not be watched either.
        Area::Workspace(folder) if path == folder && was_unreadable(session, &folder) => {
            watch_root(session, root.into())
        }
        Area::Workspace(folder) => {
            if path == folder
                || session
                    .active_beside(&folder)
                    .is_some_and(|slug| folder.ends_with(slug))
            {
                push(Job::Load(Unit::Shared(root.into())));
            }
            if path == folder
                || path.ends_with(STATE)
                || path.ends_with(MANIFEST)
                || crate::model::ids::Family::all()
                    .any(|family| family.owners().iter().any(|name| path.ends_with(name)))
            {
                push(Job::Relatives(root.into()));
            }
            let is_archived = layout::is_archived(&folder);
            let unit = Unit::Workspace(folder);
            if !is_archived || session.store.lock().get(&unit).is_some() {
                let priority = session.priority_of(&unit);
                session.loads.push(Job::Load(unit), priority);
            }
        }
        Area::Other => {}
    }
}

fn was_unreadable(session: &Session, folder: &Path) -> bool {
    session
        .loaded(&Unit::Workspace(folder.into()))
        .is_some_and(|loaded| loaded.workspace.unreadable.is_some())
}

/// Reads again each workspace whose seal names one of `paths`, or a file under one.
fn follow_sources(session: &Session, paths: &BTreeSet<PathBuf>) {
    let is_changed = |path: &Path| path.ancestors().any(|above| paths.contains(above));
    // A folder that was replaced needs a new watch.
    session
        .watching
        .source_folders
        .lock()
        .retain(|folder| !is_changed(folder));
    let store = session.store.lock();
    let all = store.roots.values().flat_map(|root| &root.workspaces);
    let affected = all.filter(|(_, loaded)| {
        loaded
            .external
            .sources
            .iter()
            .any(|source| is_changed(source))
    });
    let jobs: Vec<Job> = affected
        .map(|(folder, _)| Job::Load(Unit::Workspace(folder.clone())))
        .collect();
    drop(store);
    jobs.into_iter()
        .for_each(|job| session.loads.push(job, Priority::Background));
}
