//! Comparing two versions of a file, line by line.

use std::hash::Hash;
use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

use super::section_title;

/// The lines `old` of one version are the lines `new` of the other. Either may be empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hunk {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

/// Where the lines `old` and `new` differ, in order.
pub fn diff_lines(old: &[&str], new: &[&str]) -> Vec<Hunk> {
    // A line such as `status: open` recurs in every section, and a diff of thousands of them takes
    // quadratic time. Together with its section's title it is nearly unique.
    let mut hunks = Vec::new();
    for coarse in diff(with_titles(old), with_titles(new)) {
        // Under a title that was changed, the lines may still be the same.
        let (old_start, new_start) = (coarse.old.start, coarse.new.start);
        for fine in diff(old[coarse.old].to_vec(), new[coarse.new].to_vec()) {
            hunks.push(Hunk {
                old: old_start + fine.old.start..old_start + fine.old.end,
                new: new_start + fine.new.start..new_start + fine.new.end,
            });
        }
    }
    hunks
}

/// Each line with the first word of the `##` heading above it.
fn with_titles<'a>(lines: &[&'a str]) -> Vec<(&'a str, &'a str)> {
    let mut titled = Vec::with_capacity(lines.len());
    let mut word = "";
    for &line in lines {
        if let Some(title) = section_title(line) {
            let first_word = title.split_whitespace().next().unwrap_or_default();
            // It is hashed again for each line.
            word = &first_word[..first_word.floor_char_boundary(64)];
        }
        titled.push((word, line));
    }
    titled
}

fn diff<T: Eq + Hash + Default>(old: Vec<T>, new: Vec<T>) -> Vec<Hunk> {
    let mut input = InternedInput::default();
    input.update_before(old.into_iter());
    input.update_after(new.into_iter());
    let mut difference = Diff::compute(Algorithm::Myers, &input);
    difference.postprocess_no_heuristic(&input);
    let mut hunks = Vec::new();
    for hunk in difference.hunks() {
        hunks.push(Hunk {
            old: hunk.before.start as usize..hunk.before.end as usize,
            new: hunk.after.start as usize..hunk.after.end as usize,
        });
    }
    hunks
}
