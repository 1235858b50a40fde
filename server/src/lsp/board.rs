//! `devrites/status`, its change notification, and the notice of a new pause.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use lsp_types::notification::Notification;
use lsp_types::{Location, MessageType, Url};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::sync::Notify;

use super::convert::Converter;
use super::pauses::Pauses;
use super::session::Session;
use super::store::Unit;
use super::uri::Address;
use super::watching;
use crate::project::status::{STATUS_VERSION, WorkspaceStatus};
use crate::rules::Report;
use crate::text::excerpt;
use crate::workspace::{Workspace, layout};

pub const STATUS_REQUEST: &str = "devrites/status";

/// Keeps the building of a status away from the keystroke that changed it.
const DEBOUNCE: Duration = Duration::from_millis(40);

enum StatusChanged {}

impl Notification for StatusChanged {
    type Params = Value;
    const METHOD: &str = "devrites/statusChanged";
}

#[derive(Deserialize)]
pub struct StatusParams {
    /// A file of the one workspace that is to be read again. Without it, all are.
    uri: Option<Url>,
}

/// A workspace with its report; none if it is gone.
type Checked = Option<(Workspace, Arc<Report>)>;

/// Where each workspace stands.
#[derive(Default)]
pub struct Board {
    /// The checks since the statuses were last built.
    checked: Mutex<HashMap<PathBuf, Checked>>,
    statuses: Mutex<BTreeMap<PathBuf, Arc<WorkspaceStatus<Location>>>>,
    new_pauses: Mutex<Vec<(PathBuf, String)>>,
    has_changed: AtomicBool,
    was_asked: AtomicBool,
    wake: Notify,
}

#[derive(Serialize)]
struct Entry<'a> {
    #[serde(flatten)]
    status: &'a WorkspaceStatus<Location>,
    root: &'a Url,
    uri: Option<Url>,
    active: bool,
}

/// What one root adds to the status.
#[derive(PartialEq)]
struct RootStatus {
    path: PathBuf,
    uri: Url,
    active: Option<String>,
    afk: bool,
}

impl Board {
    pub fn note_check(&self, unit: &Unit, outcome: Checked) {
        if let Unit::Workspace(folder) = unit {
            self.checked.lock().insert(folder.clone(), outcome);
        }
        self.wake.notify_one();
    }

    pub fn note_pauses(&self, folder: &Path, ids: Vec<String>) {
        self.new_pauses
            .lock()
            .extend(ids.into_iter().map(|id| (folder.to_owned(), id)));
    }

    fn update(&self, session: &Session) {
        let converter = Converter::new(session);
        let checked = std::mem::take(&mut *self.checked.lock());
        for (folder, outcome) in checked {
            let locate = |at: &_| converter.location(at);
            let root = layout::root_of(&folder).unwrap_or(&folder);
            let shared = session
                .store
                .lock()
                .get(&Unit::Shared(root.into()))
                .map(|(shared, _)| shared);
            let status = outcome.zip(shared).map(|((workspace, report), shared)| {
                Arc::new(WorkspaceStatus::new(
                    &shared,
                    &workspace,
                    &report,
                    shared.active(),
                    &locate,
                ))
            });
            let before = match status.clone() {
                Some(status) => self.statuses.lock().insert(folder, status),
                None => self.statuses.lock().remove(&folder),
            };
            self.has_changed
                .fetch_or(before != status, Ordering::Relaxed);
        }
    }

    fn as_json(&self, session: &Session, roots: &[RootStatus]) -> Value {
        let statuses = self.statuses.lock().clone();
        let entries = statuses.iter().filter_map(|(folder, status)| {
            let root = roots
                .iter()
                .find(|root| layout::root_of(folder) == Some(&root.path))?;
            let active = root.active.as_ref() == Some(&status.slug);
            Some(Entry {
                status,
                root: &root.uri,
                uri: session.uri_of(folder),
                active,
            })
        });
        let mut workspaces: Vec<Entry> = entries.collect();
        workspaces.sort_by_key(|entry| !entry.active);
        json!({
            "version": STATUS_VERSION,
            "active": roots.iter().find_map(|root| root.active.as_ref()),
            "afk": roots.iter().any(|root| root.afk),
            "workspaces": workspaces,
        })
    }
}

fn root_statuses(session: &Session) -> Vec<RootStatus> {
    let shared: Vec<_> = session
        .store
        .lock()
        .roots
        .values()
        .filter_map(|root| root.shared.clone())
        .collect();
    let statuses = shared.iter().filter_map(|shared| {
        let (path, active) = (shared.root.clone(), shared.active().map(String::from));
        Some(RootStatus {
            uri: session.uri_of(&path)?,
            path,
            active,
            afk: shared.is_afk(),
        })
    });
    statuses.collect()
}

/// Answers `devrites/status`.
pub async fn status(session: &Arc<Session>, params: StatusParams) -> Value {
    session.board.was_asked.store(true, Ordering::Relaxed);
    match params.uri.as_ref().and_then(Address::of) {
        Some(address) => {
            session.adopt(&address, Pauses::default());
            session.reread(&Unit::of(&address.path, &address.root));
        }
        None => {
            watching::add_known_folders(session);
            session
                .roots()
                .into_iter()
                .for_each(|root| watching::watch_root(session, root));
        }
    }
    session.settled().await;
    session.board.update(session);
    session.board.as_json(session, &root_statuses(session))
}

/// The task that tells the client what has changed.
pub async fn run(session: Arc<Session>) {
    let (board, mut known_roots) = (&session.board, Vec::new());
    loop {
        board.wake.notified().await;
        tokio::time::sleep(DEBOUNCE).await;
        session
            .typing
            .rest_or(|| !board.new_pauses.lock().is_empty())
            .await;
        session.settled().await;
        board.update(&session);
        let (profile, roots) = (session.profile(), root_statuses(&session));
        let new_pauses = std::mem::take(&mut *board.new_pauses.lock());
        if !board.has_changed.swap(false, Ordering::Relaxed)
            && roots == known_roots
            && new_pauses.is_empty()
        {
            continue;
        }
        if profile.manages_buffers || board.was_asked.load(Ordering::Relaxed) {
            let mut status = board.as_json(&session, &roots);
            let pauses = new_pauses
                .iter()
                .map(|(folder, id)| json!({ "uri": session.uri_of(folder), "id": id }));
            status["new_pauses"] = pauses.collect();
            session
                .client
                .send_notification::<StatusChanged>(status)
                .await;
        }
        for (folder, id) in new_pauses.iter().filter(|_| !profile.manages_buffers) {
            session
                .tell(MessageType::WARNING, &pause_notice(board, folder, id))
                .await;
        }
        if profile.lens_refresh && !session.buffers.is_empty() {
            let client = session.client.clone();
            tokio::spawn(async move { client.code_lens_refresh().await });
        }
        known_roots = roots;
    }
}

fn pause_notice(board: &Board, folder: &Path, id: &str) -> String {
    let status = board.statuses.lock().get(folder).cloned();
    let question = status.and_then(|status| {
        status
            .open_questions
            .iter()
            .find(|open| open.id == id)?
            .question
            .clone()
    });
    let asks = question
        .map(|text| format!(": {}", excerpt(&text)))
        .unwrap_or_default();
    format!(
        "{} waits on {}{asks}",
        excerpt(&layout::name_of(folder)),
        excerpt(id)
    )
}
