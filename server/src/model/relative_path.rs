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
    for segment in path
        .split('/')
        .filter(|segment| !matches!(*segment, "" | "."))
    {
        if segment != ".." || segments.pop_if(|last| *last != "..").is_none() {
            segments.push(segment);
        }
    }
    match (path.starts_with('/'), segments.join("/")) {
        (true, joined) => format!("/{joined}"),
        (false, joined) if joined.is_empty() => ".".into(),
        (false, joined) => joined,
    }
}

/// The path that a link's `target` names, unless it is a URL, absolute, a mere fragment or a
/// placeholder.
pub fn of_link(target: &str) -> Option<String> {
    let path = target
        .split(['#', '?'])
        .next()
        .filter(|path| !path.is_empty() && !path.starts_with(['/', '~']))?;
    let decoded = percent_encoding::percent_decode_str(path)
        .decode_utf8()
        .ok()?;
    (!path.contains([':', '<', '{', '$', '*', '\\', '…']) && path != "...").then(|| decoded.into())
}
