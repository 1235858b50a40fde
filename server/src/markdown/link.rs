//! Inline links.

use super::Scan;
use super::inline::outside_code;
use super::lines::lines;
use crate::text::find;

/// The target of each `[text](target)` outside code and comments.
pub fn link_targets<'a>(scan: &Scan<'a>) -> Vec<&'a str> {
    let mut targets = Vec::new();
    for line in lines_containing(scan.text(), "](") {
        for prose in outside_code(line) {
            collect_targets(prose, &mut targets);
        }
    }
    targets.retain(|target| !scan.is_example(target));
    targets
}

/// The text of each line that has `needle`, fenced or not. The other lines cost next to nothing.
fn lines_containing<'a>(text: &'a str, needle: &str) -> Vec<&'a str> {
    let mut found = Vec::new();
    let mut rest = text;
    while let Some(offset) = find(rest, needle) {
        let start = rest[..offset].rfind('\n').map_or(0, |newline| newline + 1);
        let Some(line) = lines(&rest[start..]).next() else {
            break;
        };
        found.push(line.text);
        rest = &rest[start + line.whole.len()..];
    }
    found
}

fn collect_targets<'a>(prose: &'a str, targets: &mut Vec<&'a str>) {
    let mut pieces = prose.split("](");
    let mut before = pieces.next().unwrap_or_default();
    for after in pieces {
        if !is_index_or_escaped(before)
            && let Some(target) = target_at_start(after)
        {
            targets.push(target);
        }
        before = after;
    }
}

/// Whether the last `[` of `text` starts no link, as in `list[0](x)` and `\[a](b)`.
fn is_index_or_escaped(text: &str) -> bool {
    let Some((before_bracket, _)) = text.rsplit_once('[') else {
        return false;
    };
    before_bracket.ends_with(|c: char| c.is_alphanumeric() || c == '\\')
}

/// The target in `target)`, `target "title")` or `<target>`.
fn target_at_start(text: &str) -> Option<&str> {
    if let Some(bracketed) = text.strip_prefix('<') {
        let (target, _) = bracketed.split_once('>')?;
        return Some(target);
    }
    let (inside, _) = text.split_once(')')?;
    let mut target = inside.trim();
    if let Some((first_word, title)) = target.split_once(' ') {
        if !title.trim_start().starts_with(['"', '\'']) {
            return None;
        }
        target = first_word;
    }
    if target.contains('(') {
        None
    } else {
        Some(target)
    }
}
