//! The lines that open and close fenced code.

pub(super) const MAX_FENCE_INDENT: usize = 3;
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
