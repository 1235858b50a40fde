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
        text.starts_with('|').then(|| Self {
            text: text.trim_end(),
        })
    }

    /// The row on `line`, if it has a pipe but does not start with one. Only its table can tell it from prose.
    pub fn without_border(line: &'a str) -> Option<Self> {
        (line.contains('|') && Self::parse_lenient(line).is_none())
            .then(|| Self { text: line.trim() })
    }

    /// The row with a pipe at each end.
    pub fn with_border(&self) -> String {
        let opener = if self.text.starts_with('|') { "" } else { "| " };
        format!(
            "{opener}{}{}",
            self.text,
            if self.is_closed() { "" } else { " |" }
        )
    }

    pub fn is_closed(&self) -> bool {
        self.text.len() > 1 && self.text.ends_with('|') && !self.text.ends_with("\\|")
    }

    /// The untrimmed cells, in which `\|` is a literal pipe.
    pub fn cells(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let mut rest = self.inside();
        std::iter::from_fn(move || {
            if rest.is_empty() {
                return None;
            }
            let pipe =
                memchr::memchr_iter(b'|', rest.as_bytes()).find(|&at| !rest[..at].ends_with('\\'));
            let cell = &rest[..pipe.unwrap_or(rest.len())];
            rest = &rest[pipe.map_or(rest.len(), |at| at + 1)..];
            Some(cell)
        })
    }

    /// The untrimmed cells between every two pipes, for the readers of the engine that know no escape.
    pub fn raw_cells(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.inside().split_terminator('|')
    }

    fn inside(&self) -> &'a str {
        self.text.strip_prefix('|').unwrap_or(self.text)
    }

    /// Whether this is the row of dashes under a header.
    pub fn is_delimiter(&self) -> bool {
        let is_dashes = |cell: &str| {
            let cell = cell.trim_matches([' ', '\t']);
            let cell = cell.strip_prefix(':').unwrap_or(cell);
            let cell = cell.strip_suffix(':').unwrap_or(cell);
            !cell.is_empty() && cell.bytes().all(|byte| byte == b'-')
        };
        self.text.len() > 1 && self.cells().all(is_dashes)
    }
}
