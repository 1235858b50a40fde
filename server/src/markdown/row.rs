//! Table rows.

/// A line of cells with `|` between them.
#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    /// The line, trimmed.
    pub text: &'a str,
}

impl<'a> Row<'a> {
    /// The row on `line`, if it starts and ends with a pipe, as the engine requires.
    pub fn parse(line: &'a str) -> Option<Self> {
        Self::parse_lenient(line).filter(|row| row.text.len() > 1 && row.text.ends_with('|'))
    }

    /// The row on `line`, with or without its closing pipe.
    pub fn parse_lenient(line: &'a str) -> Option<Self> {
        let text = line.trim_start();
        if !text.starts_with('|') {
            return None;
        }
        Some(Self {
            text: text.trim_end(),
        })
    }

    /// The row on `line`, if it has a pipe but does not start with one. Only its table can tell it
    /// from prose.
    pub fn without_border(line: &'a str) -> Option<Self> {
        if !line.contains('|') || Self::parse_lenient(line).is_some() {
            return None;
        }
        Some(Self { text: line.trim() })
    }

    /// The row with a pipe at each end.
    pub fn with_border(&self) -> String {
        let opener = if self.text.starts_with('|') { "" } else { "| " };
        let closer = if self.is_closed() { "" } else { " |" };
        format!("{opener}{}{closer}", self.text)
    }

    pub fn is_closed(&self) -> bool {
        self.text.len() > 1 && self.text.ends_with('|') && !self.text.ends_with("\\|")
    }

    /// The untrimmed cells, in which `\|` is a literal pipe.
    pub fn cells(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let mut rest = self.after_first_pipe();
        std::iter::from_fn(move || {
            if rest.is_empty() {
                return None;
            }
            let (cell, after) = split_first_cell(rest);
            rest = after;
            Some(cell)
        })
    }

    /// The untrimmed cells between every two pipes, for the readers of the engine that know no
    /// escape.
    pub fn raw_cells(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.after_first_pipe().split_terminator('|')
    }

    fn after_first_pipe(&self) -> &'a str {
        self.text.strip_prefix('|').unwrap_or(self.text)
    }

    /// Whether this is the row of dashes under a header.
    pub fn is_delimiter(&self) -> bool {
        self.text.len() > 1 && self.cells().all(is_delimiter_cell)
    }
}

/// The text before and after the first pipe that is not escaped.
fn split_first_cell(text: &str) -> (&str, &str) {
    for pipe in memchr::memchr_iter(b'|', text.as_bytes()) {
        if !text[..pipe].ends_with('\\') {
            return (&text[..pipe], &text[pipe + 1..]);
        }
    }
    (text, "")
}

/// Whether `cell` is `---`, `:--:` or the like.
fn is_delimiter_cell(cell: &str) -> bool {
    let cell = cell.trim_matches([' ', '\t']);
    let cell = cell.strip_prefix(':').unwrap_or(cell);
    let cell = cell.strip_suffix(':').unwrap_or(cell);
    !cell.is_empty() && cell.bytes().all(|byte| byte == b'-')
}
