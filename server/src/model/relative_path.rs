//! Paths as they are written in a file. They are judged as text, alike on every platform.

/// Whether `path` starts with a drive, as `C:` does.
pub fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic())
}

/// Whether `path` is absolute or has a `..` segment.
pub fn may_escape(path: &str) -> bool {
    let is_absolute = path.starts_with('/')
        || path.starts_with("\\\\")
        || (has_drive(path) && path[2..].starts_with(['/', '\\']));
    is_absolute || path.split(['/', '\\']).any(|segment| segment == "..")
}

/// `path` without empty and `.` segments, and with each `..` applied where it can be.
pub fn cleaned(path: &str) -> String {
    let mut segments: Vec<&str> = Vec::new();
    for segment in path.split('/') {
        match segment {
            "" | "." => {}
            ".." if segments.last().is_some_and(|last| *last != "..") => {
                segments.pop();
            }
            _ => segments.push(segment),
        }
    }
    let joined = segments.join("/");
    if path.starts_with('/') {
        format!("/{joined}")
    } else if joined.is_empty() {
        ".".into()
    } else {
        joined
    }
}

/// The path that a link's `target` names, unless it is a URL, absolute, a mere fragment or a
/// placeholder.
pub fn from_link_target(target: &str) -> Option<String> {
    let path = target.split(['#', '?']).next()?;
    let is_absolute = path.starts_with(['/', '~']) || path.contains([':', '\\']);
    let is_placeholder = path == "..." || path.contains(['<', '{', '$', '*', '…']);
    if path.is_empty() || is_absolute || is_placeholder {
        return None;
    }
    let decoded = percent_encoding::percent_decode_str(path)
        .decode_utf8()
        .ok()?;
    Some(decoded.into_owned())
}
