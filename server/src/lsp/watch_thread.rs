//! The thread that owns the watcher, and turns what it sees into events.

use std::collections::BTreeSet;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use tokio::sync::mpsc::UnboundedSender;

use super::state::{Event, WatchChange, WatchRequest};
use crate::disk::{Change, Watcher, wait_for_renames};

/// How long changes are collected before they are reported. It is long enough for a writer to
/// finish one file. It counts from the first change, so that a file which never stops changing
/// holds nothing up.
const DEBOUNCE: Duration = Duration::from_millis(15);

enum Input {
    Update(WatchRequest),
    Seen(Change),
}

pub struct WatchThread(Sender<Input>);

impl WatchThread {
    pub fn spawn(events: UnboundedSender<Event>) -> Self {
        let (sender, inputs) = channel();
        let from_watcher = sender.clone();
        let watcher = Watcher::new(move |change| {
            from_watcher.send(Input::Seen(change)).ok();
        });
        std::thread::spawn(move || run(watcher, &inputs, &events));
        Self(sender)
    }

    /// Changes what is watched. Once that is done, the `request` comes back in an event.
    pub fn update(&self, request: WatchRequest) {
        self.0.send(Input::Update(request)).ok();
    }
}

fn run(mut watcher: Watcher, inputs: &Receiver<Input>, events: &UnboundedSender<Event>) {
    let mut staged = BTreeSet::new();
    while let Ok(first) = inputs.recv() {
        let is_change = matches!(first, Input::Seen(_));
        let mut batch = vec![first];
        if is_change {
            std::thread::sleep(DEBOUNCE);
            batch.extend(inputs.try_iter());
        }
        let mut paths = BTreeSet::new();
        for input in batch {
            let event = match input {
                Input::Seen(Change::At(path)) => {
                    if watcher.was_asked_for(&path) {
                        paths.insert(path);
                    }
                    continue;
                }
                Input::Seen(Change::Staged(path)) => {
                    staged.insert(path);
                    continue;
                }
                Input::Seen(Change::Turn(folder)) => Event::TurnChanged(folder),
                Input::Seen(Change::Unknown) => {
                    watcher.watch_turns();
                    watcher.commit();
                    Event::ChangesLost
                }
                Input::Seen(Change::Failed(_)) if watcher.is_polling() => continue,
                Input::Seen(Change::Failed(cause)) => {
                    watcher.fall_back_to_polling();
                    Event::WatchingFailed(cause)
                }
                Input::Update(request) => {
                    update(&mut watcher, &request.changes);
                    Event::Watching(request)
                }
            };
            events.send(event).ok();
        }
        if !paths.is_empty() {
            wait_for_renames(std::mem::take(&mut staged));
            watcher.catch_up();
            events.send(Event::PathsChanged(paths)).ok();
        }
    }
}

fn update(watcher: &mut Watcher, changes: &[WatchChange]) {
    for change in changes {
        match change {
            WatchChange::Root(root) => {
                watcher.watch_turns();
                watcher.watch(root, true);
            }
            WatchChange::Folder(folder) => watcher.watch(folder, false),
            WatchChange::Stop(folder) => watcher.unwatch(folder),
        }
    }
    watcher.commit();
}
