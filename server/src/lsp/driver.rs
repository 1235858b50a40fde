//! The one holder of the state and of the client. It feeds events in, and carries effects out.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::mpsc::{Sender, channel};
use std::time::{Duration, SystemTime};

use lsp_types::notification::Progress;
use lsp_types::request::WorkDoneProgressCreate;
use lsp_types::{
    MessageType, ProgressParams, ProgressParamsValue, ProgressToken, Url, WorkDoneProgress,
    WorkDoneProgressBegin, WorkDoneProgressCreateParams, WorkDoneProgressReport, WorkspaceEdit,
};
use parking_lot::Mutex;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::sync::{Notify, oneshot};
use tower_lsp::Client;

use super::ext::StatusChanged;
use super::from_proto;
use super::snapshot::{DocumentSnapshot, RootSnapshot, Snapshot};
use super::state::{Effect, Event, Need, State, Ticket};
use super::summary::SummaryJob;
use super::watch_thread::WatchThread;
use crate::text::{counted, without_links};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);
/// How many events from the workers are taken in before the client gets its turn again.
const MAX_EVENTS_PER_FLUSH: usize = 32;

/// Everything runs on one thread. The locks are there because tower-lsp wants a server that could
/// be shared, and none is held across a wait.
pub struct Driver {
    state: Mutex<State>,
    client: Client,
    needs_flush: Notify,
    requests: Mutex<WaitingRequests>,
    watcher: WatchThread,
    summarizer: Sender<Vec<SummaryJob>>,
    /// How many commands have their locks, and have yet to reply.
    pub writing_commands: AtomicUsize,
    /// The texts that the last command has left. The next need not wait for them to settle.
    pub last_written: Mutex<Vec<String>>,
}

#[derive(Default)]
struct WaitingRequests {
    last_ticket: Ticket,
    senders: HashMap<Ticket, oneshot::Sender<Option<Arc<Snapshot>>>>,
}

impl Driver {
    pub fn start(client: Client) -> Arc<Self> {
        let (events, from_workers) = unbounded_channel();
        let driver = Arc::new(Self {
            state: Mutex::new(State::new(SystemTime::now())),
            client,
            watcher: WatchThread::spawn(events.clone()),
            summarizer: spawn_summarizer(events),
            needs_flush: Notify::new(),
            requests: Mutex::default(),
            writing_commands: AtomicUsize::new(0),
            last_written: Mutex::default(),
        });
        tokio::spawn(driver.clone().run(from_workers));
        driver
    }

    /// Applies `event` at once. The flush follows when no more input is waiting.
    pub fn apply(&self, event: Event) {
        tracing::debug!("event: {event}");
        self.state.lock().apply(event);
        self.needs_flush.notify_one();
    }

    pub fn read<T>(&self, read: impl FnOnce(&State) -> T) -> T {
        read(&self.state.lock())
    }

    /// Waits until `need` is met, and all that follows from it is published.
    pub async fn wait_for(&self, need: Need) -> Option<Arc<Snapshot>> {
        let (sender, answer) = oneshot::channel();
        let ticket = {
            let mut requests = self.requests.lock();
            requests.last_ticket += 1;
            let ticket = requests.last_ticket;
            requests.senders.insert(ticket, sender);
            ticket
        };
        self.apply(Event::Requested(ticket, need));
        answer.await.ok().flatten()
    }

    /// None for a file that is none of ours.
    pub async fn document(&self, uri: &Url) -> Option<DocumentSnapshot> {
        // The buffer is taken before the wait, since the positions of the request count in this
        // text.
        let open = self.read(|state| {
            state
                .document(uri)
                .map(|open| (open.address.clone(), open.view()))
        });
        let (address, buffer) = match open {
            Some((address, buffer)) => (address, Some(buffer?)),
            None => (from_proto::address(uri)?, None),
        };
        let snapshot = self.wait_for(Need::Snapshot(address.clone())).await?;
        DocumentSnapshot::new(uri.clone(), &address.path, buffer, snapshot)
    }

    pub async fn roots(&self) -> Vec<RootSnapshot> {
        self.wait_for(Need::Flush).await;
        self.read(State::root_snapshots)
    }

    pub async fn show_message(&self, kind: MessageType, message: &str) {
        self.client
            .show_message(kind, format!("DevRites: {}", without_links(message)))
            .await;
    }

    /// Whether the client has carried out `edit`.
    pub async fn apply_edit(&self, edit: WorkspaceEdit) -> bool {
        if !self.read(State::converter).client.applies_edits {
            return false;
        }
        self.client
            .apply_edit(edit)
            .await
            .is_ok_and(|response| response.applied)
    }

    pub async fn show_document(&self, params: lsp_types::ShowDocumentParams) {
        self.client.show_document(params).await.ok();
    }

    async fn run(self: Arc<Self>, mut from_workers: UnboundedReceiver<Event>) {
        let mut events = Vec::new();
        loop {
            tokio::select! {
                () = self.needs_flush.notified() => {}
                _ = from_workers.recv_many(&mut events, MAX_EVENTS_PER_FLUSH) => {}
            }
            let has_worker_events = !events.is_empty();
            for event in events.drain(..) {
                self.apply(event);
            }
            let effects = self.state.lock().flush();
            for effect in effects {
                tracing::debug!("effect: {effect}");
                self.perform(effect).await;
            }
            if has_worker_events {
                tokio::task::yield_now().await;
            }
        }
    }

    /// A request to the client gets a task of its own, since its reply may be long in coming.
    async fn perform(self: &Arc<Self>, effect: Effect) {
        let driver = self.clone();
        match effect {
            Effect::Publish(params) => {
                self.client
                    .publish_diagnostics(params.uri, params.diagnostics, params.version)
                    .await
            }
            Effect::ShowMessage(kind, message) => self.show_message(kind, &message).await,
            Effect::StatusChanged(json) => {
                self.client.send_notification::<StatusChanged>(json).await
            }
            Effect::RefreshLenses => {
                tokio::spawn(async move { driver.client.code_lens_refresh().await });
            }
            Effect::RefreshHints => {
                tokio::spawn(async move { driver.client.inlay_hint_refresh().await });
            }
            Effect::Mirror(uri, edit) => {
                tokio::spawn(async move {
                    if !driver.apply_edit(edit).await {
                        driver.apply(Event::MirrorRefused(uri));
                    }
                });
            }
            Effect::ReportProgress(total) => {
                tokio::spawn(async move { driver.report_progress(total).await });
            }
            Effect::Summarize(jobs) => {
                self.summarizer.send(jobs).ok();
            }
            Effect::Watch(request) => self.watcher.update(request),
            Effect::StartTimer(timer, delay) => {
                tokio::spawn(async move {
                    tokio::time::sleep(delay).await;
                    driver.apply(Event::TimerFired(timer));
                });
            }
            Effect::Answer(ticket, snapshot) => {
                if let Some(sender) = self.requests.lock().senders.remove(&ticket) {
                    // The request may have been cancelled.
                    sender.send(snapshot).ok();
                }
            }
        }
    }

    async fn report_progress(&self, total: usize) {
        let token =
            ProgressToken::String(format!("devrites/load/{}", self.client.next_request_id()));
        let create = WorkDoneProgressCreateParams {
            token: token.clone(),
        };
        if self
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
            self.client.send_notification::<Progress>(params)
        };
        let title = format!("DevRites: reading {}", counted(total, "workspace"));
        send(WorkDoneProgress::Begin(WorkDoneProgressBegin {
            title,
            percentage: Some(0),
            ..Default::default()
        }))
        .await;
        let mut done = std::pin::pin!(self.wait_for(Need::DirtyWorkspaces));
        while tokio::time::timeout(PROGRESS_INTERVAL, &mut done)
            .await
            .is_err()
        {
            let read = total.saturating_sub(self.read(State::dirty_count));
            let percentage = u32::try_from(read * 100 / total.max(1)).ok();
            send(WorkDoneProgress::Report(WorkDoneProgressReport {
                percentage,
                ..Default::default()
            }))
            .await;
        }
        send(WorkDoneProgress::End(Default::default())).await;
    }
}

/// Starts the thread that reads workspaces. It is always the same one, and not any of tokio's pool,
/// because the allocator keeps memory by thread: a new summary can then take the room of the old.
fn spawn_summarizer(events: UnboundedSender<Event>) -> Sender<Vec<SummaryJob>> {
    let (sender, batches) = channel::<Vec<SummaryJob>>();
    std::thread::spawn(move || {
        for jobs in batches {
            let results = jobs.iter().map(SummaryJob::run).collect();
            events.send(Event::Summarized(results)).ok();
        }
    });
    sender
}
