//! Fenced code in a list item, where the fence stands too far in to count as an ordinary one.
//!
//! ````markdown
//! 1. ```sh
//!    cargo test
//!    ```
//! ````

use super::fence::{Fence, MAX_FENCE_INDENT};

/// Follows the list items of a text, one line after the other.
#[derive(Default)]
pub(super) struct ListFences {
    /// Whether the last line at column 0 started a list item.
    is_in_item: bool,
    /// How many more lines belong to the fence that is open.
    lines_left: usize,
}

impl ListFences {
    /// Whether `line` is part of such a fence. `below` is all the text after it.
    pub fn read(&mut self, line: &str, below: &str) -> bool {
        if self.lines_left > 0 {
            self.lines_left -= 1;
            return true;
        }
        let content = match line.as_bytes() {
            [] => return false,
            [b' ', ..] if self.is_in_item && count_spaces(line) > MAX_FENCE_INDENT => line,
            [b' ' | b'\t', ..] => return false,
            [b'-' | b'*' | b'+', b' ', ..] => &line[1..],
            [b'1'..=b'9', b'.', b' ', ..] => &line[2..],
            _ => {
                self.is_in_item = false;
                return false;
            }
        };
        self.is_in_item = true;
        let content = &content[count_spaces(content)..];
        let Some(opener) = Fence::parse(content).filter(|fence| fence.can_open()) else {
            return false;
        };
        let column = line.len() - content.len();
        let Some(line_count) = lines_to_closer(opener, column, below) else {
            // If each later fence of this item searched again, the time would be quadratic.
            self.is_in_item = false;
            return false;
        };
        self.lines_left = line_count;
        true
    }
}

/// How many lines of `below` it takes to close `opener`. The closing line must stand at the same
/// `column`, and nothing before it further left.
fn lines_to_closer(opener: Fence, column: usize, below: &str) -> Option<usize> {
    for (index, line) in below.lines().enumerate() {
        if line.trim().is_empty() {
            continue;
        }
        let spaces = count_spaces(line);
        if spaces < column {
            return None;
        }
        if spaces == column
            && let Some(fence) = Fence::parse(line[column..].trim_end())
            && fence.closes(opener)
        {
            return Some(index + 1);
        }
    }
    None
}

fn count_spaces(line: &str) -> usize {
    line.bytes().take_while(|&byte| byte == b' ').count()
}
