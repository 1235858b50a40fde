//! A change to a file as a unified diff, for `--diff` and `--dry-run`.

use std::path::Path;

use diffy::DiffOptions;

use super::style::{BOLD, CYAN, GREEN, PLAIN, RED, paint};
use crate::text::escape_controls;
use crate::workspace::layout;

/// How the file at `path` changes. Its name is given from the folder `here`.
pub fn render(path: &Path, here: &Path, before: &str, after: &str) -> String {
    if before == after {
        return String::new();
    }
    let name = escape_controls(&layout::relative(path, here)).into_owned();
    let patch = DiffOptions::new()
        .set_original_filename(name.clone())
        .set_modified_filename(name)
        .create_patch(before, after)
        .to_string();

    let mut text = String::new();
    for (index, line) in patch.split_inclusive('\n').enumerate() {
        let style = match line.as_bytes()[0] {
            _ if index < 2 => BOLD,
            b'@' => CYAN,
            b'-' => RED,
            b'+' => GREEN,
            _ => PLAIN,
        };
        // Tabs and line endings are not escaped, so that `patch` can apply the diff.
        let content = line.strip_suffix('\n').unwrap_or(line);
        let content = content.strip_suffix('\r').unwrap_or(content);
        let parts: Vec<String> = content.split('\t').map(|it| paint(style, it)).collect();
        text += &parts.join("\t");
        text += &line[content.len()..];
    }
    text
}
