//! Which paths a manifest may list. They must mean the same file on every platform.

use crate::model::relative_path::has_drive;
use crate::text::strip_prefix_any_case;

const MAX_PATH_BYTES: usize = 4096;

/// Why `path` is rejected. It reads on from "the path".
pub fn fault(path: &str) -> Option<&'static str> {
    let has_part = |is_bad: fn(&str) -> bool| path.split('/').any(is_bad);
    let starts_in = |folder: &str| {
        path.split('/')
            .next()
            .is_some_and(|first| first.eq_ignore_ascii_case(folder))
    };
    let is_shared = path == ".devrites/principles.md" || path.starts_with(".devrites/specs/");
    let problems = [
        (path.is_empty(), "is empty"),
        (path.len() > MAX_PATH_BYTES, "is longer than 4096 bytes"),
        (path.starts_with('/') || has_drive(path), "is absolute"),
        (path.contains('\\'), "has a backslash"),
        (
            path.contains(|c: char| c.is_control() || "<>:\"|?*".contains(c)),
            "has a control character or one of `<>:\"|?*`",
        ),
        (
            has_part(|part| matches!(part, "" | "." | "..")),
            "has a part that is empty, `.` or `..`",
        ),
        (
            has_part(|part| part.ends_with(['.', ' '])),
            "has a part that ends in a dot or a blank",
        ),
        (
            has_part(is_device),
            "has a part that names a device on Windows",
        ),
        (starts_in(".git"), "lies in .git"),
        (
            starts_in(".devrites") && !is_shared,
            "lies in .devrites, and is neither principles.md nor in specs/",
        ),
    ];
    problems
        .into_iter()
        .find(|&(applies, _)| applies)
        .map(|(_, fault)| fault)
}

fn is_device(part: &str) -> bool {
    let stem = part.split('.').next().unwrap_or(part);
    let after = |name| strip_prefix_any_case(stem, name).map(str::as_bytes);
    ["con", "prn", "aux", "nul"]
        .into_iter()
        .any(|name| after(name) == Some(b""))
        || ["com", "lpt"]
            .into_iter()
            .any(|name| matches!(after(name), Some([b'1'..=b'9'])))
}

/// `path` under Unicode's simple case folding, in which no character becomes two.
pub fn folded(path: &str) -> String {
    fn single(mut mapped: impl ExactSizeIterator<Item = char>, original: char) -> char {
        if mapped.len() == 1 {
            mapped.next().unwrap_or(original)
        } else {
            original
        }
    }
    // The dotless i has the capital I, and yet does not fold to i.
    let upper = path.chars().map(|c| {
        if c == 'ı' {
            c
        } else {
            single(c.to_uppercase(), c)
        }
    });
    upper.map(|c| single(c.to_lowercase(), c)).collect()
}
