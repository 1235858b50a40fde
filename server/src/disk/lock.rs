//! The workspace lock that the engine takes too: `flock` on `.lock`.

use std::fs::{File, OpenOptions, TryLockError};
use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use super::read::no_surprises;

pub(super) const LOCK_FILE: &str = ".lock";
pub(super) const LOCK_TIMEOUT: Duration = Duration::from_secs(5);
const RETRY_AFTER: Duration = Duration::from_millis(3);

/// Takes the lock, which is held until the file is dropped. None if another process still holds it after a wait.
pub(super) fn lock(folder: &Path) -> io::Result<Option<File>> {
    let open =
        |write| no_surprises(OpenOptions::new().read(true).write(write).create(write)).open(folder.join(LOCK_FILE));
    // Another user, such as an agent in a container, may own the file. Reading it is enough for a lock.
    let file = open(true).or_else(|error| open(false).map_err(|_| error))?;
    let deadline = Instant::now() + LOCK_TIMEOUT;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(Some(file)),
            Err(TryLockError::Error(error)) => return Err(error),
            Err(TryLockError::WouldBlock) if Instant::now() >= deadline => return Ok(None),
            Err(TryLockError::WouldBlock) => std::thread::sleep(RETRY_AFTER),
        }
    }
}
