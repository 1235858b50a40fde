//! A change to a file as a unified diff, for `--diff` and `--dry-run`.

use std::ops::Range;
use std::path::Path;

use super::style::{BOLD, CYAN, GREEN, PLAIN, RED, paint};
use crate::markdown::diff_lines;
use crate::text::escape_controls;
use crate::workspace::layout;

/// How many unchanged lines stand around a change.
const CONTEXT: usize = 3;

/// How the file at `path` changes. Its name is given from the folder `here`.
pub fn render(path: &Path, here: &Path, before: &str, after: &str) -> String {
    if before == after {
        return String::new();
    }
    let name = escape_controls(&layout::relative(path, here)).into_owned();
    let patch = format!("--- {name}\n+++ {name}\n{}", unified(before, after));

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

fn unified(before: &str, after: &str) -> String {
    let old: Vec<&str> = before.split_inclusive('\n').collect();
    let new: Vec<&str> = after.split_inclusive('\n').collect();
    let hunks = diff_lines(&old, &new);
    let mut patch = String::new();
    for group in hunks.chunk_by(|hunk, next| next.old.start - hunk.old.end <= 2 * CONTEXT) {
        let (first, last) = (&group[0], &group[group.len() - 1]);
        let above = CONTEXT.min(first.old.start);
        let below = CONTEXT.min(old.len() - last.old.end);
        patch += &format!(
            "@@ -{} +{} @@\n",
            position(first.old.start - above..last.old.end + below),
            position(first.new.start - above..last.new.end + below)
        );
        let mut shown_to = first.old.start - above;
        for hunk in group {
            add_lines(&mut patch, ' ', &old[shown_to..hunk.old.start]);
            add_lines(&mut patch, '-', &old[hunk.old.clone()]);
            add_lines(&mut patch, '+', &new[hunk.new.clone()]);
            shown_to = hunk.old.end;
        }
        add_lines(&mut patch, ' ', &old[shown_to..shown_to + below]);
    }
    patch
}

/// `lines` as a hunk's header gives them. An empty range is named after the line before it.
fn position(lines: Range<usize>) -> String {
    match lines.len() {
        0 => format!("{},0", lines.start),
        1 => (lines.start + 1).to_string(),
        count => format!("{},{count}", lines.start + 1),
    }
}

fn add_lines(patch: &mut String, sign: char, lines: &[&str]) {
    for line in lines {
        patch.push(sign);
        patch.push_str(line);
        if !line.ends_with('\n') {
            patch.push_str("\n\\ No newline at end of file\n");
        }
    }
}
