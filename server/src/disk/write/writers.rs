//! Asking the system whether some program has a file open for writing.

use std::path::Path;

/// Other systems cannot tell.
#[cfg(not(any(target_os = "linux", windows)))]
pub fn has_writer(_path: &Path) -> bool {
    false
}

/// Windows refuses an open that would shut writers out while there is one.
///
/// For that instant no writer can open the file, so ask only about a file that is at rest.
#[cfg(windows)]
pub fn has_writer(path: &Path) -> bool {
    use std::fs::File;
    use std::os::windows::fs::OpenOptionsExt;

    use crate::disk::waiting::is_held_against_reading;

    const FILE_SHARE_READ: u32 = 1;
    const FILE_SHARE_DELETE: u32 = 4;

    File::options()
        .read(true)
        .share_mode(FILE_SHARE_READ | FILE_SHARE_DELETE)
        .open(path)
        .is_err_and(|error| is_held_against_reading(&error))
}

/// Linux refuses a read lease while any process has the file open for writing.
///
/// False where the system cannot tell: on a network mount, or for another user's file.
#[cfg(target_os = "linux")]
#[allow(
    unsafe_code,
    reason = "neither the standard library nor rustix offers leases"
)]
pub fn has_writer(path: &Path) -> bool {
    use std::os::fd::AsRawFd;

    use crate::disk::file::open_regular;

    /// `F_SETSIG`, which libc does not name for every target.
    const SET_SIGNAL: libc::c_int = 10;
    /// NFS, CIFS and SMB2 refuse a lease whenever their server has not granted one, writer or not.
    const NETWORK_FILE_SYSTEMS: [u32; 3] = [0x6969, 0xff53_4d42, 0xfe53_4d42];

    let Some(Ok((file, _))) = open_regular(path) else {
        return false;
    };
    // SAFETY: these commands take one integer and touch no memory, and `file` keeps the descriptor
    // open.
    let control = |command, argument: libc::c_int| unsafe {
        libc::fcntl(file.as_raw_fd(), command, argument)
    };

    // A writer that comes while the lease is held makes Linux signal us. SIGURG is ignored, while
    // SIGIO would kill.
    if control(SET_SIGNAL, libc::SIGURG) != 0 {
        return false;
    }
    if control(libc::F_SETLEASE, libc::F_RDLCK) == 0 {
        control(libc::F_SETLEASE, libc::F_UNLCK);
        return false;
    }
    let is_refused = std::io::Error::last_os_error().kind() == std::io::ErrorKind::WouldBlock;
    is_refused
        && rustix::fs::fstatfs(&file)
            .is_ok_and(|mount| !NETWORK_FILE_SYSTEMS.contains(&(mount.f_type as u32)))
}
