//! The work that is waiting or running. To ask for a task twice is to ask once.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::lsp::jobs::JobNumber;
use crate::lsp::scope::CheckScope;

/// Enough that a slow workspace holds up no other, and few enough to keep the memory small.
const MAX_URGENT_JOBS: usize = 4;
/// How many background jobs share one trip to a thread.
const BATCH_SIZE: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Task {
    FindRoots,
    /// Tell the watcher of the pending changes.
    Watch,
    Load(CheckScope),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    /// Somebody may be waiting: the user, or an agent that has paused.
    Urgent,
    /// Background jobs run one at a time, so that they never take every core.
    Background,
}

/// The number of the outside event from which a task follows, perhaps through other tasks.
///
/// A request waits only for tasks with its own cause or an earlier one. That ends even while some
/// file never stops changing.
pub type Cause = u64;

#[derive(Clone, Debug)]
pub struct RunningTask {
    pub task: Task,
    pub cause: Cause,
    priority: Priority,
    /// Whether a later job for the same task has finished first, so that this one's result is old.
    pub is_overtaken: bool,
}

#[derive(Default)]
pub struct TaskQueue {
    waiting: HashMap<Task, (Priority, Cause)>,
    /// The same tasks in the order in which they start.
    urgent: BTreeSet<(Cause, Task)>,
    background: BTreeSet<(Cause, Task)>,
    running: BTreeMap<JobNumber, RunningTask>,
    next_number: JobNumber,
}

impl TaskQueue {
    pub fn push(&mut self, task: Task, mut priority: Priority, mut cause: Cause) {
        if let Some((old_priority, old_cause)) = self.waiting.remove(&task) {
            self.lane(old_priority).remove(&(old_cause, task.clone()));
            priority = priority.min(old_priority);
            cause = cause.min(old_cause);
        }
        self.lane(priority).insert((cause, task.clone()));
        self.waiting.insert(task, (priority, cause));
    }

    fn lane(&mut self, priority: Priority) -> &mut BTreeSet<(Cause, Task)> {
        match priority {
            Priority::Urgent => &mut self.urgent,
            Priority::Background => &mut self.background,
        }
    }

    /// Every job from this number on reads the disk after the present moment.
    pub fn next_number(&self) -> JobNumber {
        self.next_number
    }

    /// Starts the urgent tasks for which there is room, of those that `can_start`.
    pub fn start_urgent(&mut self, can_start: impl Fn(&Task) -> bool) -> Vec<(JobNumber, Task)> {
        let running: Vec<&Task> = self.running_with(Priority::Urgent).collect();
        let room = MAX_URGENT_JOBS.saturating_sub(running.len());
        let mut ready = Vec::new();
        for (cause, task) in &self.urgent {
            if ready.len() == room {
                break;
            }
            if !running.contains(&task) && can_start(task) {
                ready.push((*cause, task.clone()));
            }
        }
        self.start(ready, Priority::Urgent)
    }

    /// Starts the next batch of background tasks, once the last one is done.
    pub fn start_background(
        &mut self,
        can_start: impl Fn(&Task) -> bool,
    ) -> Vec<(JobNumber, Task)> {
        if self.running_with(Priority::Background).next().is_some() {
            return Vec::new();
        }
        let mut ready = Vec::new();
        for (cause, task) in &self.background {
            if ready.len() == BATCH_SIZE {
                break;
            }
            if can_start(task) {
                ready.push((*cause, task.clone()));
            }
        }
        self.start(ready, Priority::Background)
    }

    fn running_with(&self, priority: Priority) -> impl Iterator<Item = &Task> {
        self.running
            .values()
            .filter(move |running| running.priority == priority)
            .map(|running| &running.task)
    }

    fn start(&mut self, entries: Vec<(Cause, Task)>, priority: Priority) -> Vec<(JobNumber, Task)> {
        let mut started = Vec::new();
        for entry in entries {
            self.lane(priority).remove(&entry);
            let (cause, task) = entry;
            self.waiting.remove(&task);
            started.push((self.next_number, task.clone()));
            let running = RunningTask {
                task,
                cause,
                priority,
                is_overtaken: false,
            };
            self.running.insert(self.next_number, running);
            self.next_number += 1;
        }
        started
    }

    pub fn finish(&mut self, number: JobNumber) -> Option<RunningTask> {
        let mut finished = self.running.remove(&number)?;
        // This job has done the work of the earlier ones for its task, so it takes on their cause.
        let overtaken_cause = self.overtake(&finished.task, number);
        finished.cause = finished.cause.min(overtaken_cause);
        Some(finished)
    }

    /// Marks the jobs for `task` before `number` as old, and gives the earliest of their causes.
    pub fn overtake(&mut self, task: &Task, number: JobNumber) -> Cause {
        let mut earliest = Cause::MAX;
        for (_, running) in self.running.range_mut(..number) {
            if running.task == *task {
                running.is_overtaken = true;
                earliest = earliest.min(running.cause);
            }
        }
        earliest
    }

    pub fn has_waiting_urgent_up_to(&self, cause: Cause) -> bool {
        self.urgent
            .first()
            .is_some_and(|(first, _)| *first <= cause)
    }

    pub fn is_running(&self, task: &Task) -> bool {
        self.running.values().any(|running| running.task == *task)
    }

    pub fn waiting_count(&self) -> usize {
        self.waiting.len()
    }

    /// Whether a task with this cause or an earlier one is unfinished, of those that `matter`.
    pub fn has_work_up_to(&self, cause: Cause, matters: impl Fn(&Task) -> bool) -> bool {
        for running in self.running.values() {
            if running.cause <= cause && !running.is_overtaken && matters(&running.task) {
                return true;
            }
        }
        for lane in [&self.urgent, &self.background] {
            for (task_cause, task) in lane {
                // A lane is sorted by cause.
                if *task_cause > cause {
                    break;
                }
                if matters(task) {
                    return true;
                }
            }
        }
        false
    }
}
