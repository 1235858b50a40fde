//! Merging the unsaved edits of a buffer with what has been written to its file meanwhile.
//!
//! Each `##` section is merged by itself. A merge of the whole file could take the `answer:` of one
//! question for that of another, and would find an answer on the last line to overlap with the
//! question that the agent appends after it.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::markdown::{Field, Hunk, Row, diff_lines, section_title};
use crate::model::question_id::{has_question_prefix, id_in_title};
use crate::model::questions::is_placeholder;
use crate::text::{line_ending, strip_bom};

/// What to keep where the buffer and the disk have changed the same lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OnOverlap {
    KeepBuffer,
    /// The disk's lines come last, since of a repeated field the last counts.
    KeepBoth,
}

#[derive(Debug)]
pub struct Merged<'a> {
    /// With the BOM and the line endings of the disk's text.
    pub text: String,
    /// Each line of the disk that overlaps with an edit. Where the disk has removed the edited
    /// lines, it is the first of those.
    pub overlaps: Vec<&'a str>,
}

/// Merges `buffer` with `disk`. `bases` are the texts from which its edits may have started, the
/// likeliest first. With none, any line that only one of the two has is kept.
pub fn merge<'a>(
    bases: &[&'a str],
    buffer: &'a str,
    disk: &'a str,
    on_overlap: OnOverlap,
) -> Merged<'a> {
    let buffer_lines = lines_of(buffer);
    let disk_lines = lines_of(disk);
    let base_lines = nearest_base(bases, &buffer_lines);
    let mut merger = Merger {
        on_overlap,
        lines: Vec::new(),
        overlaps: Vec::new(),
    };
    if base_lines.as_ref() == Some(&disk_lines) {
        merger.lines = buffer_lines;
    } else {
        merger.merge_sections(base_lines.as_deref(), &buffer_lines, &disk_lines);
    }
    Merged {
        text: in_format_of(&merger.lines, disk),
        overlaps: merger.overlaps,
    }
}

pub fn lines_of(text: &str) -> Vec<&str> {
    strip_bom(text).lines().collect()
}

/// The lines of the base that `buffer` differs least from. After Ctrl+Z has undone a reload, that is
/// the text from before the reload, and what the reload brought in is then no edit of the user's.
fn nearest_base<'a>(bases: &[&'a str], buffer: &[&str]) -> Option<Vec<&'a str>> {
    let mut nearest = None;
    let mut least = usize::MAX;
    for base in bases {
        let lines = lines_of(base);
        let mut distance = 0;
        for hunk in diff_lines(&lines, buffer) {
            let (old, new) = (&lines[hunk.old], &buffer[hunk.new]);
            distance += old.len() + new.len();
            // An edited line counts once. A note typed where the agent's last log line was is none.
            for (old, new) in old.iter().zip(new) {
                distance -= usize::from(key_of(old) == key_of(new) || only_adds_words(old, new));
            }
        }
        if distance < least {
            (nearest, least) = (Some(lines), distance);
        }
    }
    nearest
}

/// A question's id or another title, and how many sections before it have the same.
type SectionKey<'a> = (&'a str, usize);

/// The sections of a file, in order. The blank lines before a heading belong to it, so that to
/// append a section changes no other.
fn sections<'s, 'a>(lines: &'s [&'a str]) -> Vec<(SectionKey<'a>, &'s [&'a str])> {
    let mut sections = Vec::new();
    let mut counts = HashMap::from([("", 1)]);
    let mut key = ("", 0);
    let mut start = 0;
    let mut end_of_text = 0;
    for (number, line) in lines.iter().enumerate() {
        if let Some(title) = section_title(line) {
            sections.push((key, &lines[start..end_of_text]));
            start = end_of_text;
            let id = id_in_title(title);
            let name = if has_question_prefix(id) { id } else { title };
            let count = counts.entry(name).or_default();
            key = (name, *count);
            *count += 1;
        }
        if !line.trim().is_empty() {
            end_of_text = number + 1;
        }
    }
    sections.push((key, &lines[start..]));
    sections
}

struct Merger<'a> {
    on_overlap: OnOverlap,
    lines: Vec<&'a str>,
    overlaps: Vec<&'a str>,
}

impl<'a> Merger<'a> {
    fn merge_sections(&mut self, base: Option<&[&'a str]>, buffer: &[&'a str], disk: &[&'a str]) {
        let in_base: HashMap<_, _> = base.map(sections).into_iter().flatten().collect();
        let buffer_sections = sections(buffer);
        let in_buffer: HashMap<_, _> = buffer_sections.iter().copied().collect();
        let disk_sections = sections(disk);
        let on_disk: HashSet<SectionKey> = disk_sections.iter().map(|&(key, _)| key).collect();

        // A section that only the buffer has follows the one that it follows there.
        let mut followers: HashMap<SectionKey, Vec<_>> = HashMap::new();
        let mut leader = ("", 0);
        for &(key, lines) in &buffer_sections {
            if on_disk.contains(&key) {
                leader = key;
            } else {
                followers.entry(leader).or_default().push((key, lines));
            }
        }

        for (key, disk_lines) in disk_sections {
            match (in_base.get(&key), in_buffer.get(&key)) {
                (Some(base), Some(buffer)) => self.merge_lines(base, buffer, disk_lines),
                (None, Some(buffer)) => self.merge_without_base(buffer, disk_lines),
                (None, None) => self.lines.extend(disk_lines),
                (Some(base), None) if is_same_text(base, disk_lines) => {}
                (Some(_), None) => self.add_overlap(&[], disk_lines),
            }
            for (key, buffer_lines) in followers.remove(&key).unwrap_or_default() {
                match in_base.get(&key) {
                    None => self.lines.extend(buffer_lines),
                    Some(base) if is_same_text(base, buffer_lines) => {}
                    Some(_) => self.add_overlap(buffer_lines, &[]),
                }
            }
        }
    }

    /// The three-way merge of one section. Changes to neighbouring lines do not overlap.
    fn merge_lines(&mut self, base: &[&'a str], buffer: &[&'a str], disk: &[&'a str]) {
        if is_merged_by_hand(base, buffer, disk) {
            self.lines.extend(buffer);
            return;
        }
        let mut edits = Changes::new(base, buffer);
        let mut writes = Changes::new(base, disk);
        let mut merged_to = 0;
        while let Some(mut range) = first_range(&edits, &writes) {
            self.lines.extend(&base[merged_to..range.start]);
            let (buffer_start, disk_start) = (edits.moved(range.start), writes.moved(range.start));
            // Taking a hunk widens the range, which may then reach the next one of the other side.
            while edits.take_within(&mut range) || writes.take_within(&mut range) {}
            let in_base = &base[range.clone()];
            let in_buffer = &buffer[buffer_start..edits.moved(range.end)];
            let on_disk = &disk[disk_start..writes.moved(range.end)];
            if in_buffer == in_base || in_buffer == on_disk {
                self.lines.extend(on_disk);
            } else if on_disk == in_base {
                self.lines.extend(in_buffer);
            } else if in_base.is_empty() && !share_a_key(in_buffer, on_disk) {
                // Both have added lines at one place, as at the end of the log.
                self.lines.extend(in_buffer);
                self.lines.extend(on_disk);
            } else {
                self.add_overlap(in_buffer, on_disk);
            }
            merged_to = range.end;
        }
        self.lines.extend(&base[merged_to..]);
    }

    /// A buffer may come with its edits, as after a window reload. A line that only the disk has may
    /// then be the agent's, so it stays, and a line is replaced only if it loses no word.
    fn merge_without_base(&mut self, buffer: &[&'a str], disk: &[&'a str]) {
        let mut merged_to = 0;
        for hunk in diff_lines(disk, buffer) {
            self.lines.extend(&disk[merged_to..hunk.old.start]);
            merged_to = hunk.old.end;
            let (mut on_disk, mut in_buffer) = (&disk[hunk.old], &buffer[hunk.new]);
            while let ([old, ..], [new, ..]) = (on_disk, in_buffer)
                && only_adds_words(old, new)
            {
                self.lines.push(new);
                (on_disk, in_buffer) = (&on_disk[1..], &in_buffer[1..]);
            }
            if first_text(on_disk).is_none() || first_text(in_buffer).is_none() {
                self.lines.extend(in_buffer);
                self.lines.extend(on_disk);
            } else {
                self.add_overlap(in_buffer, on_disk);
            }
        }
        self.lines.extend(&disk[merged_to..]);
    }

    fn add_overlap(&mut self, in_buffer: &[&'a str], on_disk: &[&'a str]) {
        if first_text(on_disk).is_some() {
            self.overlaps.extend(text_lines(on_disk));
        } else {
            self.overlaps.extend(first_text(in_buffer));
        }
        self.lines.extend(in_buffer);
        if self.on_overlap == OnOverlap::KeepBoth {
            self.lines.extend(on_disk);
        }
    }
}

/// The hunks that lead from the base to one side, which are taken in order.
struct Changes {
    hunks: Vec<Hunk>,
    taken: usize,
}

impl Changes {
    fn new(base: &[&str], side: &[&str]) -> Self {
        Self {
            hunks: diff_lines(base, side),
            taken: 0,
        }
    }

    /// The lines of the base that the next hunk replaces.
    fn next_range(&self) -> Option<Range<usize>> {
        Some(self.hunks.get(self.taken)?.old.clone())
    }

    /// Takes the next hunk if it lies in `range` or reaches into it, and widens `range` to hold it.
    fn take_within(&mut self, range: &mut Range<usize>) -> bool {
        let Some(next) = self.next_range() else {
            return false;
        };
        if next != *range && next.start >= range.end {
            return false;
        }
        range.end = range.end.max(next.end);
        self.taken += 1;
        true
    }

    /// Where the base's line `number` is on this side. It follows all the hunks taken so far.
    fn moved(&self, number: usize) -> usize {
        match self.hunks[..self.taken].last() {
            Some(last) => last.new.end + (number - last.old.end),
            None => number,
        }
    }
}

fn first_range(left: &Changes, right: &Changes) -> Option<Range<usize>> {
    let ranges = left.next_range().into_iter().chain(right.next_range());
    ranges.min_by_key(|range| (range.start, range.end))
}

fn text_lines<'a>(lines: &[&'a str]) -> impl Iterator<Item = &'a str> {
    lines.iter().copied().filter(|line| !line.trim().is_empty())
}

fn first_text<'a>(lines: &[&'a str]) -> Option<&'a str> {
    text_lines(lines).next()
}

fn is_same_text(left: &[&str], right: &[&str]) -> bool {
    text_lines(left).eq(text_lines(right))
}

/// Whether `buffer` has every line that the disk has gained, and none that it has lost.
fn is_merged_by_hand(base: &[&str], buffer: &[&str], disk: &[&str]) -> bool {
    let mut counts: HashMap<&str, [usize; 3]> = HashMap::new();
    for (index, lines) in [base, buffer, disk].into_iter().enumerate() {
        for line in text_lines(lines) {
            counts.entry(line).or_default()[index] += 1;
        }
    }
    let mut has_gained = false;
    for [in_base, in_buffer, on_disk] in counts.into_values() {
        let lacks_added_line = on_disk > in_base && in_buffer < on_disk;
        let keeps_removed_line = on_disk < in_base && in_buffer > on_disk;
        if lacks_added_line || keeps_removed_line {
            return false;
        }
        has_gained |= on_disk > in_base;
    }
    has_gained
}

/// Whether both sides add the same line, or the same field, as when each adds an `answer:`.
fn share_a_key(left: &[&str], right: &[&str]) -> bool {
    let keys: HashSet<&str> = text_lines(left).map(key_of).collect();
    text_lines(right).any(|line| keys.contains(key_of(line)))
}

/// The key of a field, the first cell of a row, or else the whole line.
fn key_of(line: &str) -> &str {
    if let Some(cell) = Row::parse(line).and_then(|row| row.cells().next()) {
        return cell.trim();
    }
    match Field::parse(line) {
        Some(field) if !field.key.contains(' ') && line.contains(": ") => field.key,
        _ => line,
    }
}

/// Whether the line `new` has all the words of the line `old`, in order.
fn only_adds_words(old: &str, new: &str) -> bool {
    fn words(line: &str) -> impl Iterator<Item = &str> {
        line.split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty())
    }
    let kept = match Field::parse(old) {
        Some(field) if field.key == "answer" && is_placeholder(field.value) => field.key,
        _ => old,
    };
    let mut new_words = words(new);
    words(kept).count() < words(new).count()
        && words(kept).next().is_some()
        && words(kept).all(|word| new_words.any(|other| other == word))
}

/// The text of `lines`, with the BOM of `disk`. A line that `disk` has too keeps its ending.
pub fn in_format_of(lines: &[&str], disk: &str) -> String {
    let body = strip_bom(disk);
    let newline = line_ending(body);
    let is_ended = body.is_empty() || body.ends_with('\n');
    let ended = format!("{body}{}", if is_ended { "" } else { newline });
    let disk_lines: Vec<&str> = ended.split_inclusive('\n').collect();

    let mut text = String::from(&disk[..disk.len() - body.len()]);
    let mut copied_to = 0;
    for hunk in diff_lines(&lines_of(disk), lines) {
        text.extend(disk_lines[copied_to..hunk.old.start].iter().copied());
        for line in &lines[hunk.new] {
            text.push_str(line);
            text.push_str(newline);
        }
        copied_to = hunk.old.end;
    }
    text.extend(disk_lines[copied_to..].iter().copied());
    if !is_ended && text.ends_with(newline) {
        text.truncate(text.len() - newline.len());
    }
    text
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const BASE: &str = "## q-1\nstatus: open\nanswer:\n\n## q-2\nstatus: open\nanswer:\n";
    const APPENDED: &str = "\n## q-3\nstatus: open\nanswer:\n";

    #[track_caller]
    fn merged(bases: &[&str], buffer: &str, disk: &str) -> String {
        let merged = merge(bases, buffer, disk, OnOverlap::KeepBuffer);
        assert_eq!(merged.overlaps, [""; 0]);
        merged.text
    }

    #[test]
    fn an_answer_on_the_last_line_and_an_appended_question_are_both_kept() {
        let typed = format!("{} Yes\n", BASE.trim_end());
        let disk = format!("{BASE}{APPENDED}");
        for bases in [&[BASE][..], &[]] {
            assert_eq!(merged(bases, &typed, &disk), format!("{typed}{APPENDED}"));
        }
    }

    #[test]
    fn an_answer_stays_with_its_question_when_the_others_move() {
        let typed = format!("{} Yes\n", BASE.trim_end());
        let disk = format!("## q-2\nstatus: open\nanswer:\n{APPENDED}");
        let expected = format!("## q-2\nstatus: open\nanswer: Yes\n{APPENDED}");
        assert_eq!(merged(&[BASE], &typed, &disk), expected);
    }

    #[test]
    fn an_undone_reload_is_no_edit() {
        let disk = format!("{BASE}{APPENDED}");
        assert_eq!(merged(&[&disk, BASE], BASE, &disk), disk);
    }

    #[test]
    fn a_note_and_the_agents_log_line_at_the_same_place_are_both_kept() {
        let before = "## Log\n- 2026-03-04 build: began\n";
        let typed = format!("{before}- Ask Ann\n");
        let logged = "- 2026-03-05 build: tests red\n";
        let disk = format!("{before}{logged}");
        for bases in [&[&disk, before][..], &[before]] {
            assert_eq!(merged(bases, &typed, &disk), format!("{typed}{logged}"));
        }
    }

    #[test]
    fn lines_that_were_copied_by_hand_are_there_once() {
        let disk = format!("{BASE}{APPENDED}");
        let copied = format!("{} Yes\n{APPENDED}", BASE.trim_end());
        assert_eq!(merged(&[BASE], &copied, &disk), copied);
    }

    #[test]
    fn the_disk_keeps_its_bom_its_mixed_endings_and_its_unended_last_line() {
        let disk = "\u{feff}a\r\nb\nc";
        assert_eq!(
            merged(&[disk], "a\nnew\nb\nc\n", disk),
            "\u{feff}a\r\nnew\r\nb\nc"
        );
    }

    #[test]
    fn an_overlap_names_the_disks_line_and_spares_its_other_changes() {
        let buffer = BASE.replacen("answer:", "answer: Yes", 1);
        let disk = BASE.replacen("answer:", "answer: No", 1) + APPENDED;
        for bases in [&[BASE][..], &[]] {
            let mine = merge(bases, &buffer, &disk, OnOverlap::KeepBuffer);
            assert_eq!(mine.overlaps, ["answer: No"]);
            assert_eq!(mine.text, format!("{buffer}{APPENDED}"));
            let both = merge(bases, &buffer, &disk, OnOverlap::KeepBoth);
            assert!(both.text.contains("answer: Yes\nanswer: No\n"));
        }
    }

    /// `base` after some lines are added, replaced or removed. Each new line starts with `mark`.
    fn changed(base: &[String], changes: &[(usize, u8)], mark: &str) -> String {
        let mut lines = base.to_vec();
        for (index, &(place, kind)) in changes.iter().enumerate() {
            let at = place % (lines.len() + 1);
            match kind {
                0 => lines.insert(at, format!("{mark}{index}")),
                1 => lines.insert(at, format!("## {mark}{index}")),
                2 if at < lines.len() => lines[at] = format!("{mark}{index}"),
                _ if at < lines.len() => drop(lines.remove(at)),
                _ => {}
            }
        }
        lines.join("\n") + "\n"
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 2000,
            rng_seed: RngSeed::Fixed(16),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn no_new_line_of_either_side_is_lost_unless_an_overlap_says_so(
            base in prop::collection::vec("(## q-[12])|(answer:)|(status: open)|", 0..12),
            edits in prop::collection::vec((0..40_usize, 0..4_u8), 0..4),
            writes in prop::collection::vec((0..40_usize, 0..4_u8), 0..4),
            knows_base: bool,
        ) {
            let buffer = changed(&base, &edits, "mine");
            let disk = changed(&base, &writes, "theirs");
            let base = changed(&base, &[], "");
            let bases = if knows_base { vec![base.as_str()] } else { Vec::new() };
            for on_overlap in [OnOverlap::KeepBuffer, OnOverlap::KeepBoth] {
                let merged = merge(&bases, &buffer, &disk, on_overlap);
                let has = |line: &str| merged.text.lines().any(|kept| kept == line);
                for line in buffer.lines().filter(|line| line.contains("mine")) {
                    prop_assert!(has(line), "{line} is lost: {merged:?}");
                }
                for line in disk.lines().filter(|line| line.contains("theirs")) {
                    let is_named =
                        on_overlap == OnOverlap::KeepBuffer && merged.overlaps.contains(&line);
                    prop_assert!(has(line) || is_named, "{line} is lost: {merged:?}");
                }
            }
        }
    }
}
