//! The ways in which clients write the start of a Windows path in a URI.
//!
//! A client may compare URIs as text, so a file that it has not opened is named as it names its
//! folders.

use std::path::{Path, PathBuf};

use lsp_types::Url;

#[derive(Clone, Copy, Debug, Default)]
pub struct UriStyle {
    /// `c:` for `C:`.
    has_small_drive: bool,
    /// `C%3A` for `C:`.
    has_escaped_colon: bool,
    /// `file:////server/share` for `file://server/share`.
    has_server_in_path: bool,
}

impl UriStyle {
    pub fn of(uri: &Url) -> Self {
        match drive_of(uri) {
            Some(drive) => Self {
                has_small_drive: drive.starts_with(|letter: char| letter.is_ascii_lowercase()),
                has_escaped_colon: !drive.ends_with(':'),
                has_server_in_path: false,
            },
            None => Self {
                has_server_in_path: has_server_in_path(uri),
                ..Self::default()
            },
        }
    }

    pub fn uri(self, path: &Path) -> Option<Url> {
        let uri = Url::from_file_path(path).ok()?;
        if let Some(drive) = drive_of(&uri) {
            let mut letter = drive[..1].to_owned();
            if self.has_small_drive {
                letter.make_ascii_lowercase();
            }
            let colon = if self.has_escaped_colon { "%3A" } else { ":" };
            let rest = &uri.path()[1 + drive.len()..];
            return Url::parse(&format!("file:///{letter}{colon}{rest}")).ok();
        }
        if self.has_server_in_path && uri.has_host() {
            // The URI writes a host in small letters, and the path has it as the client wrote it.
            let text = path.to_str()?.trim_start_matches('\\');
            let (server, _) = text.split_once('\\')?;
            return Url::parse(&format!("file:///{server}{}", uri.path())).ok();
        }
        Some(uri)
    }
}

/// The path that the `file:` URI spells, in any of the styles.
pub fn file_path(uri: &Url) -> Option<PathBuf> {
    if has_server_in_path(uri) {
        let decoded = percent_encoding::percent_decode_str(uri.path()).decode_utf8();
        return Some(format!("/{}", decoded.ok()?).replace('/', "\\").into());
    }
    uri.to_file_path().ok()
}

/// The URI parser makes three slashes of the four, and the transport puts the fourth back.
fn has_server_in_path(uri: &Url) -> bool {
    cfg!(windows) && !uri.has_host() && drive_of(uri).is_none()
}

fn drive_of(uri: &Url) -> Option<&str> {
    let first = uri.path_segments()?.next()?;
    (!uri.has_host() && is_drive(first)).then_some(first)
}

pub fn is_drive(segment: &str) -> bool {
    let colon = segment.strip_prefix(|letter: char| letter.is_ascii_alphabetic());
    matches!(colon, Some(":" | "%3A" | "%3a"))
}
