//! Asking the system whether some program has a file open for writing. Only Linux can tell.

use std::fs::File;

/// False where the system cannot tell: on another system, on a network mount, or for another user's
/// file.
#[cfg(not(target_os = "linux"))]
pub(super) fn has_writer(_file: &File) -> bool {
    false
}

/// Linux refuses a read lease while any process has the file open for writing. `file` must be open
/// for reading only.
///
/// False where the system cannot tell: on a network mount, or for another user's file.
#[cfg(target_os = "linux")]
#[allow(
    unsafe_code,
    reason = "neither the standard library nor rustix offers leases"
)]
pub(super) fn has_writer(file: &File) -> bool {
    use std::os::fd::AsRawFd;

    /// `F_SETSIG`, which libc does not name for every target.
    const SET_SIGNAL: libc::c_int = 10;
    /// NFS, CIFS and SMB2 refuse a lease whenever their server has not granted one, writer or not.
    const NETWORK_FILE_SYSTEMS: [u32; 3] = [0x6969, 0xff53_4d42, 0xfe53_4d42];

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
        && rustix::fs::fstatfs(file)
            .is_ok_and(|mount| !NETWORK_FILE_SYSTEMS.contains(&(mount.f_type as u32)))
}
