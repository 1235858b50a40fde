//! What differs on Windows and macOS. Where Linux can play the other system, the test runs on all.

#[cfg(any(windows, target_os = "macos"))]
mod letter_case;
mod watching;
#[cfg(windows)]
mod windows;
