//! On Windows, a program that has a file open can keep others from reading or replacing it. Virus
//! scanners, indexers and editors do so all the time, each for a moment.

use std::io;
use std::time::Duration;

const ERROR_ACCESS_DENIED: i32 = 5;
const ERROR_SHARING_VIOLATION: i32 = 32;

/// How long a rename waits for such a program.
pub(super) const RENAME_PATIENCE: Duration = Duration::from_secs(2);
/// How long a read does. It is short, since a check may read thousands of files.
pub(super) const READ_PATIENCE: Duration = Duration::from_millis(300);

pub(super) fn is_held_against_reading(error: &io::Error) -> bool {
    cfg!(windows) && error.raw_os_error() == Some(ERROR_SHARING_VIOLATION)
}

/// A target that is open gives the same error as one that is read-only, so this may be either.
pub(super) fn may_be_held_against_renaming(error: &io::Error) -> bool {
    let code = error.raw_os_error();
    cfg!(windows) && matches!(code, Some(ERROR_ACCESS_DENIED | ERROR_SHARING_VIOLATION))
}
