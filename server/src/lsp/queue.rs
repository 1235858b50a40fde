//! A queue of work in which asking twice is asking once. This is what coalesces a burst.

use std::collections::BTreeSet;
use std::sync::Arc;

use tokio::sync::watch::Sender;

/// Whether somebody is waiting for a job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Priority {
    Urgent,
    Background,
}

struct Jobs<T> {
    urgent: BTreeSet<T>,
    background: BTreeSet<T>,
    holds: usize,
}

impl<T> Jobs<T> {
    fn len(&self) -> usize {
        self.urgent.len() + self.background.len()
    }
}

/// Jobs of one priority come out in their own order. Any thread may push.
pub struct Queue<T>(Arc<Sender<Jobs<T>>>);

/// Keeps a queue from counting as idle, while a job runs or more may come.
pub struct Hold<T>(Arc<Sender<Jobs<T>>>);

impl<T> Default for Queue<T> {
    fn default() -> Self {
        Self(
            Sender::new(Jobs {
                urgent: BTreeSet::new(),
                background: BTreeSet::new(),
                holds: 0,
            })
            .into(),
        )
    }
}

impl<T: Ord> Queue<T> {
    pub fn push(&self, job: T, priority: Priority) {
        self.0.send_modify(|jobs| {
            if priority == Priority::Urgent || jobs.urgent.contains(&job) {
                jobs.background.remove(&job);
                jobs.urgent.insert(job);
            } else {
                jobs.background.insert(job);
            }
        });
    }

    /// Waits for work, and takes one urgent job, or else up to `most` others.
    pub async fn take(&self, most: usize) -> (Vec<T>, Priority, Hold<T>) {
        self.until(|jobs| jobs.len() > 0).await;
        let hold = self.hold();
        let mut taken = (Vec::new(), Priority::Background);
        self.0.send_modify(|jobs| match jobs.urgent.pop_first() {
            Some(job) => taken = (vec![job], Priority::Urgent),
            None => taken
                .0
                .extend(std::iter::from_fn(|| jobs.background.pop_first()).take(most)),
        });
        (taken.0, taken.1, hold)
    }

    pub fn hold(&self) -> Hold<T> {
        self.0.send_modify(|jobs| jobs.holds += 1);
        Hold(self.0.clone())
    }

    pub fn waiting(&self) -> usize {
        self.0.borrow().len()
    }

    pub fn is_idle(&self) -> bool {
        self.0.borrow().holds == 0 && self.waiting() == 0
    }

    /// Waits until `is_done`, which is asked again after each job, or until there is nothing more to wait for.
    pub async fn idle_or(&self, is_done: impl Fn() -> bool) {
        let mut changes = self.0.subscribe();
        while !self.is_idle() && !is_done() {
            changes.changed().await.ok();
        }
    }

    pub async fn idle(&self) {
        self.idle_or(|| false).await;
    }

    async fn until(&self, holds: impl FnMut(&Jobs<T>) -> bool) {
        self.0.subscribe().wait_for(holds).await.ok();
    }
}

impl<T> Drop for Hold<T> {
    fn drop(&mut self) {
        self.0.send_modify(|jobs| jobs.holds -= 1);
    }
}
