//! Waiting for other programs, up to a deadline.
//!
//! On Windows, a program that has a file open can keep others from reading or replacing it. Virus
//! scanners, indexers and editors do so all the time, each for a moment.

use std::fs::{self, ReadDir};
use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

/// The one limit on all the waiting of a resolve: for the locks, and for other writers.
pub const WAIT_TIMEOUT: Duration = Duration::from_secs(5);
const RETRY_AFTER: Duration = Duration::from_millis(3);

#[derive(Clone, Copy, Debug)]
pub struct Deadline(Instant);

impl Deadline {
    pub fn from_now() -> Self {
        Self::after(WAIT_TIMEOUT)
    }

    pub fn after(timeout: Duration) -> Self {
        Self(Instant::now() + timeout)
    }

    pub fn has_passed(self) -> bool {
        Instant::now() >= self.0
    }

    /// Sleeps between two tries.
    pub fn pause() {
        std::thread::sleep(RETRY_AFTER);
    }
}

const ERROR_ACCESS_DENIED: i32 = 5;
const ERROR_SHARING_VIOLATION: i32 = 32;

/// How long a rename waits for such a program.
pub const RENAME_TIMEOUT: Duration = Duration::from_secs(2);
/// How long a read does. It is short, since a check may read thousands of files.
const READ_TIMEOUT: Duration = Duration::from_millis(300);

/// Calls `open`, and again for a while if another program keeps it from reading.
pub fn open_patiently<T>(open: impl Fn() -> io::Result<T>) -> io::Result<T> {
    let mut deadline = None;
    loop {
        match open() {
            Err(error) if is_held_against_reading(&error) => {
                let deadline = deadline.get_or_insert_with(|| Deadline::after(READ_TIMEOUT));
                if deadline.has_passed() {
                    return Err(error);
                }
                Deadline::pause();
            }
            outcome => return outcome,
        }
    }
}

/// Lists a folder. A program that deletes or renames one holds it for a moment.
pub fn read_dir_patiently(folder: &Path) -> io::Result<ReadDir> {
    open_patiently(|| fs::read_dir(folder))
}

pub fn is_held_against_reading(error: &io::Error) -> bool {
    cfg!(windows) && error.raw_os_error() == Some(ERROR_SHARING_VIOLATION)
}

/// A target that is open gives the same error as one that is read-only, so this may be either.
pub fn may_be_held_against_renaming(error: &io::Error) -> bool {
    let code = error.raw_os_error();
    cfg!(windows) && matches!(code, Some(ERROR_ACCESS_DENIED | ERROR_SHARING_VIOLATION))
}
