//! Holding back the work that grows with the number of workspaces until the user stops typing.

use std::time::{Duration, Instant};

use parking_lot::Mutex;

/// Unnoticeable in a small project, and longer than the gap between two keystrokes in a huge one.
const REST_A_WORKSPACE: Duration = Duration::from_millis(1);
const LONGEST_REST: Duration = Duration::from_secs(1);
const LOOK_AGAIN: Duration = Duration::from_millis(40);

/// When the typing counts as over.
#[derive(Default)]
pub struct Typing(Mutex<Option<Instant>>);

impl Typing {
    pub fn note_keystroke(&self, workspaces: usize) {
        let rest = REST_A_WORKSPACE.saturating_mul(u32::try_from(workspaces).unwrap_or(u32::MAX));
        *self.0.lock() = Some(Instant::now() + rest.min(LONGEST_REST));
    }

    /// Waits until the typing is over, or until `is_urgent`.
    pub async fn rest_or(&self, is_urgent: impl Fn() -> bool) {
        let time_left = || {
            self.0
                .lock()
                .and_then(|end| end.checked_duration_since(Instant::now()))
        };
        while let Some(left) = time_left().filter(|_| !is_urgent()) {
            tokio::time::sleep(left.min(LOOK_AGAIN)).await;
        }
    }
}
