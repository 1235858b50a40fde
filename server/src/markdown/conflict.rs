//! The markers that Git leaves in a file that it could not merge.

use super::Scan;
use crate::text::contains_any;

/// The length of a marker, unless `conflict-marker-size` asks for longer ones.
const MARKER_LENGTH: usize = 7;

/// A line such as `<<<<<<< HEAD`.
struct Marker<'a> {
    line: &'a str,
    sign: char,
    length: usize,
    label: &'a str,
}

/// The first marker line of each conflict outside fenced code, in order.
///
/// A conflict of which some markers were already deleted counts too. A heading's underline, a deep
/// quote and an empty table row look like markers, so none of those counts alone.
pub fn conflict_markers<'a>(scan: &Scan<'a>) -> Vec<&'a str> {
    if !contains_any(scan.text(), &["<<<<<<<", ">>>>>>>", "||||||| "]) {
        return Vec::new();
    }
    let mut scanner = ConflictScanner::default();
    let mut follows_quote = false;
    for line in scan.without_bom().unfenced() {
        match Marker::parse(line) {
            Some(marker) if marker.length > MARKER_LENGTH => scanner.read_long_marker(marker),
            Some(marker) => scanner.read_marker(&marker, follows_quote),
            None => {}
        }
        follows_quote = line.starts_with('>');
    }
    scanner.found
}

#[derive(Default)]
struct ConflictScanner<'a> {
    found: Vec<&'a str>,
    /// Whether the last conflict that was found still lacks its `>>>>>>>`.
    is_open: bool,
    /// A longer run of `<` may be an ornament, so it waits for a run of `>` of the same length.
    long_opener: Option<Marker<'a>>,
    /// The last `=======` that belongs to no conflict so far.
    separator: Option<&'a str>,
}

impl<'a> ConflictScanner<'a> {
    fn read_marker(&mut self, marker: &Marker<'a>, follows_quote: bool) {
        let label = marker.label;
        match marker.sign {
            '<' => self.open(marker),
            '|' if !self.is_open && !label.is_empty() && !label.ends_with('|') => self.open(marker),
            '=' if !self.is_open && label.is_empty() => self.separator = Some(marker.line),
            '>' => self.close(marker, follows_quote),
            _ => {}
        }
    }

    fn open(&mut self, marker: &Marker<'a>) {
        self.found.push(marker.line);
        self.is_open = true;
        self.long_opener = None;
    }

    fn close(&mut self, marker: &Marker<'a>, follows_quote: bool) {
        let label = marker.label;
        let may_be_branch = !label.is_empty() && !label.contains(' ') && !follows_quote;
        let ends_conflict = is_git_label(label) || (may_be_branch && self.separator.is_some());
        if ends_conflict && !self.is_open {
            self.found.push(self.separator.unwrap_or(marker.line));
        }
        self.is_open = false;
        self.long_opener = None;
        self.separator = None;
    }

    fn read_long_marker(&mut self, marker: Marker<'a>) {
        if marker.sign == '<' && !self.is_open && !marker.label.is_empty() {
            self.long_opener = Some(marker);
        } else if marker.sign == '>'
            && let Some(opener) = &self.long_opener
            && opener.length == marker.length
        {
            self.found.push(opener.line);
            self.long_opener = None;
            self.separator = None;
        }
    }
}

/// Whether Git wrote `label`, and no person who quotes: `HEAD`, `origin/main`, `1a2b3c4 (Subject)`
/// and the like.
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
            line: line.trim_end(),
            sign,
            length,
            label: rest.trim(),
        })
    }
}
