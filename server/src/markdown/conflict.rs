//! The markers that Git leaves in a file that it could not merge.

use memchr::memmem;

use super::lines::unfenced;
use crate::text::strip_bom;

/// The length of a marker, unless `conflict-marker-size` asks for longer ones.
const MARKER_LENGTH: usize = 7;

/// A line such as `<<<<<<< HEAD`.
struct Marker<'a> {
    sign: char,
    length: usize,
    label: &'a str,
}

/// The first marker line of each conflict outside fenced code, in order.
///
/// A conflict of which some markers were already deleted counts too. A heading's underline, a deep quote and an empty
/// table row look like markers, so none of those counts alone.
pub fn conflict_markers(text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    if !may_have_markers(text) {
        return found;
    }
    // Whether the last conflict that was found still lacks its `>>>>>>>`.
    let mut is_open = false;
    // A longer run of `<` may be an ornament, so it waits for a run of `>` of the same length.
    let mut long_opener: Option<(&str, usize)> = None;
    // The last `=======` that belongs to no conflict so far.
    let mut separator = None;
    let mut previous = "";
    for line in unfenced(strip_bom(text)) {
        let follows_quote = previous.starts_with('>');
        previous = line;
        let Some(Marker {
            sign,
            length,
            label,
        }) = Marker::parse(line)
        else {
            continue;
        };
        let line = line.trim_end();
        if length > MARKER_LENGTH {
            if sign == '<' && !is_open && !label.is_empty() {
                long_opener = Some((line, length));
            } else if sign == '>'
                && let Some((opener, _)) = long_opener.take_if(|(_, opened)| *opened == length)
            {
                found.push(opener);
                separator = None;
            }
            continue;
        }
        match sign {
            '<' => {
                found.push(line);
                (is_open, long_opener) = (true, None);
            }
            '|' if !is_open && !label.is_empty() && !label.ends_with('|') => {
                found.push(line);
                (is_open, long_opener) = (true, None);
            }
            '=' if !is_open && label.is_empty() => separator = Some(line),
            '>' => {
                let may_be_branch = !label.is_empty() && !label.contains(' ') && !follows_quote;
                if !is_open && (is_git_label(label) || (may_be_branch && separator.is_some())) {
                    found.push(separator.unwrap_or(line));
                }
                (is_open, long_opener, separator) = (false, None, None);
            }
            _ => {}
        }
    }
    found
}

fn may_have_markers(text: &str) -> bool {
    ["<<<<<<<", ">>>>>>>", "||||||| "]
        .iter()
        .any(|run| memmem::find(text.as_bytes(), run.as_bytes()).is_some())
}

/// Whether Git wrote `label`, and no person who quotes: `HEAD`, `origin/main`, `1a2b3c4 (Subject)` and the like.
fn is_git_label(label: &str) -> bool {
    let commit = label
        .strip_prefix("parent of ")
        .unwrap_or(label)
        .split(' ')
        .next()
        .unwrap_or_default();
    let is_commit = commit.len() >= 7 && commit.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_reference = label.contains('/') && !label.contains([' ', ':']);
    is_commit
        || is_reference
        || matches!(
            label,
            "HEAD" | "main" | "master" | "theirs" | "Stashed changes"
        )
}

impl<'a> Marker<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let sign = line
            .chars()
            .next()
            .filter(|sign| matches!(sign, '<' | '|' | '=' | '>'))?;
        let rest = line.trim_start_matches(sign);
        let length = line.len() - rest.len();
        if length < MARKER_LENGTH || !(rest.is_empty() || rest.starts_with([' ', '\t'])) {
            return None;
        }
        Some(Self {
            sign,
            length,
            label: rest.trim(),
        })
    }
}
