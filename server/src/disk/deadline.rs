//! The one limit on all the waiting of a resolve: for the locks, and for other writers.

use std::time::{Duration, Instant};

pub(super) const WAIT_TIMEOUT: Duration = Duration::from_secs(5);
const RETRY_AFTER: Duration = Duration::from_millis(3);

#[derive(Clone, Copy, Debug)]
pub struct Deadline(Instant);

impl Deadline {
    pub fn from_now() -> Self {
        Self::after(WAIT_TIMEOUT)
    }

    pub(super) fn after(timeout: Duration) -> Self {
        Self(Instant::now() + timeout)
    }

    pub(super) fn has_passed(self) -> bool {
        Instant::now() >= self.0
    }

    /// Sleeps between two tries.
    pub(super) fn pause() {
        std::thread::sleep(RETRY_AFTER);
    }
}
