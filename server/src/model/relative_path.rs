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

const MAX_PATH_BYTES: usize = 4096;

/// Says why a manifest may not list `path`, in words that follow "the path". It must mean the same
/// file on every platform.
pub(super) fn validate(path: &str) -> Result<(), &'static str> {
    if path.is_empty() {
        return Err("is empty");
    }
    if path.len() > MAX_PATH_BYTES {
        return Err("is longer than 4096 bytes");
    }
    if path.starts_with('/') || has_drive(path) {
        return Err("is absolute");
    }
    if path.contains('\\') {
        return Err("has a backslash");
    }
    if path.contains(|c: char| c.is_control() || "<>:\"|?*".contains(c)) {
        return Err("has a control character or one of `<>:\"|?*`");
    }
    if path.split('/').any(|part| matches!(part, "" | "." | "..")) {
        return Err("has a part that is empty, `.` or `..`");
    }
    if path.split('/').any(|part| part.ends_with(['.', ' '])) {
        return Err("has a part that ends in a dot or a blank");
    }
    if path.split('/').any(is_windows_device) {
        return Err("has a part that names a device on Windows");
    }
    let first_part = path.split('/').next().unwrap_or(path);
    if first_part.eq_ignore_ascii_case(".git") {
        return Err("lies in .git");
    }
    let is_shared = path == ".devrites/principles.md" || path.starts_with(".devrites/specs/");
    if first_part.eq_ignore_ascii_case(".devrites") && !is_shared {
        return Err("lies in .devrites, and is neither principles.md nor in specs/");
    }
    Ok(())
}

/// Whether `part` is `NUL`, `com1.txt` or the like. The extension makes no difference to Windows.
fn is_windows_device(part: &str) -> bool {
    let stem = part.split('.').next().unwrap_or(part).to_ascii_lowercase();
    match stem.split_at_checked(3) {
        Some(("con" | "prn" | "aux" | "nul", "")) => true,
        Some(("com" | "lpt", number)) => matches!(number.as_bytes(), [b'1'..=b'9']),
        _ => false,
    }
}

/// `path` under Unicode's simple case folding, in which no character becomes two.
pub(super) fn fold_case(path: &str) -> String {
    path.chars().map(fold_char).collect()
}

fn fold_char(character: char) -> char {
    // The dotless i has the capital I, and yet does not fold to i.
    if character == 'ı' {
        return character;
    }
    let upper = only_char(character.to_uppercase()).unwrap_or(character);
    only_char(upper.to_lowercase()).unwrap_or(upper)
}

fn only_char(mut characters: impl ExactSizeIterator<Item = char>) -> Option<char> {
    if characters.len() == 1 {
        characters.next()
    } else {
        None
    }
}
