//! Lines, and which of them are fenced code.

/// One line. Only LF ends a line, as in the engine.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// The line without its LF or CRLF.
    pub text: &'a str,
    /// The line with its ending.
    pub whole: &'a str,
    /// Whether it is a fence line, or lies between two.
    pub fenced: bool,
    /// Whether that fence belongs to a list item. Such a fence is always closed.
    pub(super) is_in_list_fence: bool,
}

impl<'a> Line<'a> {
    pub fn is_blank(&self) -> bool {
        // The end of a line tells sooner than its start, which is often indented.
        self.text.trim_end().is_empty()
    }

    /// The LF or CRLF; empty on a last line that has none.
    pub fn ending(&self) -> &'a str {
        &self.whole[self.text.len()..]
    }

    /// The text, unless it is fenced code.
    pub fn prose(&self) -> Option<&'a str> {
        if self.fenced { None } else { Some(self.text) }
    }
}

const USUAL_LINE_BYTES: usize = 32;

/// What a scan keeps of a line.
#[derive(Clone, Copy, Debug)]
pub(super) struct LineEnd {
    /// With the ending.
    length: usize,
    ending_length: u8,
    fenced: bool,
    is_in_list_fence: bool,
}

impl LineEnd {
    /// Cuts this line from the start of `rest`.
    #[inline]
    pub fn take_line<'a>(self, rest: &mut &'a str) -> Line<'a> {
        let (whole, after) = rest.split_at(self.length);
        *rest = after;
        Line {
            text: &whole[..self.length - usize::from(self.ending_length)],
            whole,
            fenced: self.fenced,
            is_in_list_fence: self.is_in_list_fence,
        }
    }
}

/// Without `has_fence_marks`, no time is spent on following fences and list items.
pub(super) fn line_ends(text: &str, has_fence_marks: bool) -> Vec<LineEnd> {
    #[cfg(test)]
    WORK.with_borrow_mut(|work| {
        if let Some(work) = work {
            work.scanned.push(text.into());
        }
    });
    // This runs at every keystroke, and a list that grows as it goes is copied many times.
    let mut ends = Vec::with_capacity(text.len() / USUAL_LINE_BYTES + 1);
    for line in Lines::new(text, has_fence_marks) {
        ends.push(LineEnd {
            length: line.whole.len(),
            ending_length: line.ending().len() as u8,
            fenced: line.fenced,
            is_in_list_fence: line.is_in_list_fence,
        });
    }
    ends
}

/// Every line of a fragment, such as what follows the cursor. For a whole file, use its scan.
pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    record_read(text);
    Lines::new(text, true)
}

struct Lines<'a> {
    rest: &'a str,
    has_fence_marks: bool,
    open_fence: Option<Fence<'a>>,
    list_fences: ListFences,
}

impl<'a> Lines<'a> {
    fn new(text: &'a str, has_fence_marks: bool) -> Self {
        Self {
            rest: text,
            has_fence_marks,
            open_fence: None,
            list_fences: ListFences::default(),
        }
    }

    /// Follows the fences through `line`, and marks it if it is in one.
    fn read_fences(&mut self, line: &mut Line<'a>) {
        let was_in_fence = self.open_fence.is_some();
        line.is_in_list_fence = !was_in_fence && self.list_fences.read(line.text, self.rest);
        if !line.is_in_list_fence
            && let Some(fence) = Fence::parse(line.text)
        {
            match self.open_fence {
                Some(opener) if fence.closes(opener) => self.open_fence = None,
                None if fence.can_open() => self.open_fence = Some(fence),
                _ => {}
            }
        }
        line.fenced = was_in_fence || line.is_in_list_fence || self.open_fence.is_some();
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Line<'a>> {
        if self.rest.is_empty() {
            return None;
        }
        let length = match memchr::memchr(b'\n', self.rest.as_bytes()) {
            Some(newline) => newline + 1,
            None => self.rest.len(),
        };
        let (whole, rest) = self.rest.split_at(length);
        self.rest = rest;
        let ending_length = match whole.as_bytes() {
            [.., b'\r', b'\n'] => 2,
            [.., b'\r' | b'\n'] => 1,
            _ => 0,
        };
        let mut line = Line {
            text: &whole[..length - ending_length],
            whole,
            fenced: false,
            is_in_list_fence: false,
        };
        if self.has_fence_marks {
            self.read_fences(&mut line);
        }
        Some(line)
    }
}

/// The text of every line of a fragment outside fenced code.
pub fn unfenced(text: &str) -> impl Iterator<Item = &str> {
    lines(text).filter_map(|line| line.prose())
}

/// How many bytes of spaces and tabs start `line`.
pub fn indent(line: &str) -> usize {
    line.bytes()
        .take_while(|byte| matches!(byte, b' ' | b'\t'))
        .count()
}

const MAX_FENCE_INDENT: usize = 3;
const MIN_FENCE_LENGTH: usize = 3;

/// A line that starts with three or more backticks or tildes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fence<'a> {
    /// The backticks or tildes.
    pub marks: &'a str,
    /// What follows them, such as the name of a language.
    pub info: &'a str,
}

impl<'a> Fence<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let spaces = line
            .bytes()
            .take(MAX_FENCE_INDENT)
            .take_while(|&byte| byte == b' ')
            .count();
        let Some(&mark @ (b'`' | b'~')) = line.as_bytes().get(spaces) else {
            return None;
        };
        let rest = &line[spaces..];
        let length = rest.bytes().take_while(|&byte| byte == mark).count();
        if length < MIN_FENCE_LENGTH {
            return None;
        }
        let (marks, info) = rest.split_at(length);
        Some(Self { marks, info })
    }

    /// Whether this line can start a code block. If more backticks follow, it is a code span.
    pub fn can_open(self) -> bool {
        !(self.marks.starts_with('`') && self.info.contains('`'))
    }

    /// Whether this line ends the code block that `opener` started.
    pub fn closes(self, opener: Self) -> bool {
        self.marks.starts_with(opener.marks) && self.info.trim_matches([' ', '\t']).is_empty()
    }
}

/// Follows the list items of a text, one line after the other. In an item, a fence stands too far
/// in to count as an ordinary one:
///
/// ````markdown
/// 1. ```sh
///    cargo test
///    ```
/// ````
#[derive(Default)]
struct ListFences {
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

/// What the scanner was asked to do.
#[cfg(test)]
#[derive(Default)]
pub struct Work {
    /// Each text that was cut into lines for a scan.
    pub scanned: Vec<String>,
    /// Each text, or fragment, that a reader went through.
    pub read: Vec<String>,
}

#[cfg(test)]
thread_local! {
    /// Filled only while a test has put a value here.
    pub static WORK: std::cell::RefCell<Option<Work>> = const { std::cell::RefCell::new(None) };
}

/// Lets a unit test see what a check reads. In the product it is nothing.
pub(super) fn record_read(_text: &str) {
    #[cfg(test)]
    WORK.with_borrow_mut(|work| {
        if let Some(work) = work {
            work.read.push(_text.into());
        }
    });
}
