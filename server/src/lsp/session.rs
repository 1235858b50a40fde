//! The state that the handlers and the tasks share.
//!
//! No lock here is held across an `.await`, nor while another is taken.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use dashmap::{DashMap, DashSet};
use lsp_types::{MessageType, Url};
use parking_lot::Mutex;
use tower_lsp::Client;

use super::board::Board;
use super::buffer::Buffer;
use super::loader::Job;
use super::pauses::Pauses;
use super::profile::Profile;
use super::queue::{Priority, Queue};
use super::store::{Loaded, Root, Store, Unit};
use super::typing::Typing;
use super::uri::Address;
use super::view::View;
use super::watching::{self, Watching};
use crate::rules::Report;
use crate::text::without_links;
use crate::workspace::layout;

pub struct Session {
    pub client: Client,
    pub profile: OnceLock<Profile>,
    pub gate: AtomicBool,
    pub buffers: DashMap<PathBuf, Buffer>,
    /// Where one file is open under several URIs, as through a link, all buffers but the one last used.
    twins: DashMap<Url, Buffer>,
    /// The path of each open URI, which spares a keystroke the look at the disk.
    open_paths: DashMap<Url, PathBuf>,
    pub store: Mutex<Store>,
    pub loads: Queue<Job>,
    pub checks: Queue<Unit>,
    roots_to_recheck: DashSet<PathBuf>,
    pub last_check: Mutex<Option<(View, Arc<Report>)>>,
    pub typing: Typing,
    pub watching: Watching,
    pub board: Board,
}

impl Session {
    pub fn new(client: Client) -> Arc<Self> {
        Arc::new(Self {
            client,
            profile: OnceLock::new(),
            gate: AtomicBool::new(false),
            buffers: DashMap::new(),
            twins: DashMap::new(),
            open_paths: DashMap::new(),
            store: Mutex::default(),
            loads: Queue::default(),
            checks: Queue::default(),
            roots_to_recheck: DashSet::new(),
            last_check: Mutex::default(),
            typing: Typing::default(),
            watching: Watching::new(),
            board: Board::default(),
        })
    }

    pub fn profile(&self) -> Profile {
        self.profile.get().copied().unwrap_or_default()
    }

    /// Takes the `gate` setting from `settings`, if it is there.
    pub fn configure(&self, settings: &serde_json::Value) {
        if settings["gate"]
            .as_bool()
            .is_some_and(|gate| self.gate.swap(gate, Ordering::Relaxed) != gate)
        {
            self.roots().iter().for_each(|root| self.recheck_root(root));
        }
    }

    pub fn roots(&self) -> Vec<PathBuf> {
        self.store.lock().roots.keys().cloned().collect()
    }

    /// The workspace of `unit` as last read from the disk.
    pub fn loaded(&self, unit: &Unit) -> Option<Arc<Loaded>> {
        self.store.lock().get(unit)?.1
    }

    /// The slug in the `ACTIVE` of the root that holds the workspace in `folder`.
    pub fn active_beside(&self, folder: &Path) -> Option<String> {
        let shared = self
            .store
            .lock()
            .roots
            .get(layout::root_of(folder)?)?
            .shared
            .clone()?;
        shared.active().map(String::from)
    }

    /// Starts to serve the root of `address`, unless it is served already.
    pub fn adopt(self: &Arc<Self>, address: &Address, pauses: Pauses) {
        let mut is_new = false;
        self.store
            .lock()
            .roots
            .entry(address.root.clone())
            .or_insert_with(|| {
                is_new = true;
                Root::new(&address.root, address.spelt_root.clone(), pauses)
            });
        if is_new {
            self.loads.push(
                Job::Load(Unit::Shared(address.root.clone())),
                Priority::Urgent,
            );
            watching::watch_root(self, address.root.clone());
        }
    }

    /// Reads `unit` again at once, since some mounts send no events.
    pub fn reread(&self, unit: &Unit) {
        self.loads.push(
            Job::Load(Unit::Shared(unit.root().into())),
            Priority::Urgent,
        );
        self.loads.push(Job::Load(unit.clone()), Priority::Urgent);
    }

    /// Checks `unit` again, before the others if one of its files is open.
    pub fn recheck(&self, unit: Unit) {
        let priority = self.priority_of(&unit);
        self.checks.push(unit, priority);
    }

    pub fn priority_of(&self, unit: &Unit) -> Priority {
        if self.buffers.iter().any(|buffer| buffer.unit == *unit) {
            Priority::Urgent
        } else {
            Priority::Background
        }
    }

    pub fn recheck_root(&self, root: &Path) {
        let workspaces: Vec<Unit> = self
            .store
            .lock()
            .roots
            .get(root)
            .into_iter()
            .flat_map(Root::workspace_units)
            .collect();
        workspaces
            .into_iter()
            .chain([Unit::Shared(root.into())])
            .for_each(|unit| self.recheck(unit));
    }

    pub fn recheck_root_after_typing(self: &Arc<Self>, root: &Path) {
        if self.roots_to_recheck.insert(root.into()) {
            let (session, root, hold) = (self.clone(), root.to_owned(), self.checks.hold());
            tokio::spawn(async move {
                session.typing.rest_or(|| false).await;
                session.roots_to_recheck.remove(&root);
                session.recheck_root(&root);
                drop(hold);
            });
        }
    }

    /// Waits until all that is known to have changed is read and published.
    pub async fn settled(&self) {
        while !self.loads.is_idle() || !self.checks.is_idle() {
            self.loads.idle().await;
            self.checks.idle().await;
        }
    }

    /// Makes `buffer` the one that stands for the file at `path`.
    pub fn open(&self, path: PathBuf, buffer: Buffer) {
        let uri = buffer.uri.clone();
        self.twins.remove(&uri);
        self.open_paths.insert(uri.clone(), path.clone());
        if let Some(twin) = self
            .buffers
            .insert(path, buffer)
            .filter(|twin| twin.uri != uri)
        {
            self.twins.insert(twin.uri.clone(), twin);
        }
    }

    /// Forgets the buffer of `uri`, and gives its unit and path.
    pub fn close(&self, uri: &Url) -> Option<(Unit, PathBuf)> {
        let (path, buffer) = self.buffers.remove(&self.path_of(uri)?)?;
        self.open_paths.remove(&buffer.uri);
        let twin = self
            .open_paths
            .iter()
            .find(|open| *open.value() == path)
            .map(|open| open.key().clone());
        twin.iter().for_each(|uri| self.bring_forward(uri, &path));
        Some((buffer.unit, path))
    }

    /// The path of `uri`, if it lies under a `.devrites` folder. The buffer at that path is then that of `uri`.
    pub fn path_of(&self, uri: &Url) -> Option<PathBuf> {
        let open = self.open_paths.get(uri).map(|path| path.clone());
        open.inspect(|path| self.bring_forward(uri, path))
            .or_else(|| Some(Address::of(uri)?.path))
    }

    fn bring_forward(&self, uri: &Url, path: &Path) {
        if let Some((_, buffer)) = self.twins.remove(uri) {
            let unit = buffer.unit.clone();
            self.open(path.into(), buffer);
            self.recheck(unit);
        }
    }

    /// The URI by which the client knows `path`.
    pub fn uri_of(&self, path: &Path) -> Option<Url> {
        let open = self.buffers.get(path).map(|buffer| buffer.uri.clone());
        open.or_else(|| {
            let store = self.store.lock();
            let holders = store
                .roots
                .iter()
                .filter(|(root, _)| path.starts_with(layout::project_of(root)));
            let spelt = holders.max_by_key(|(root, _)| root.as_os_str().len()).map(
                |(root, Root { spelling, .. })| {
                    layout::moved(path, layout::project_of(root), layout::project_of(spelling))
                },
            );
            Url::from_file_path(spelt.as_deref().unwrap_or(path)).ok()
        })
    }

    pub async fn tell(&self, kind: MessageType, message: &str) {
        self.client
            .show_message(kind, format!("DevRites: {}", without_links(message)))
            .await;
    }
}
