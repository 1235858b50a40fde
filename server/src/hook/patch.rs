//! Codex's patch format: hunks that are found by their text, since they have no line numbers.

/// What a patch does to one file.
pub struct FilePatch<'a> {
    pub path: &'a str,
    pub action: Action,
    pub moved_to: Option<&'a str>,
    body: Vec<&'a str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Add,
    Delete,
    Update,
}

#[derive(Default)]
struct Hunk<'a> {
    /// The text after `@@`: a line that stands somewhere above the hunk.
    anchor: Option<&'a str>,
    old: Vec<&'a str>,
    new: Vec<&'a str>,
    is_at_end: bool,
}

/// The search for a hunk compares at most this many lines. Past that, the patch is not replayed.
const MAX_COMPARISONS: usize = 20_000_000;

pub const BEGIN: &str = "*** Begin Patch";

const HEADERS: [(&str, Action); 3] = [
    ("*** Add File: ", Action::Add),
    ("*** Delete File: ", Action::Delete),
    ("*** Update File: ", Action::Update),
];

/// None if `patch` is not a whole patch. Codex takes one inside a shell's here-document too, and
/// passes over what comes before the first file, such as `*** Environment ID:`.
pub fn parse(patch: &str) -> Option<Vec<FilePatch<'_>>> {
    let (_, rest) = patch.split_once(BEGIN)?;
    let (inside, _) = rest.rsplit_once("*** End Patch")?;
    let mut files: Vec<FilePatch> = Vec::new();
    for line in inside.trim_end_matches([' ', '\t']).lines() {
        // In an update, a header with a blank before it is a line of context.
        let is_in_update = files.last().is_some_and(|it| it.action == Action::Update);
        let header = if is_in_update {
            line
        } else {
            line.trim_start()
        };
        if let Some(file) = FilePatch::from_header(header) {
            files.push(file);
        } else if let Some(path) = line.strip_prefix("*** Move to: ") {
            files.last_mut()?.moved_to = Some(path.trim());
        } else if let Some(file) = files.last_mut() {
            file.body.push(line);
        }
    }
    Some(files)
}

impl<'a> FilePatch<'a> {
    fn from_header(line: &'a str) -> Option<Self> {
        HEADERS.into_iter().find_map(|(header, action)| {
            Some(Self {
                path: line.strip_prefix(header)?.trim(),
                action,
                moved_to: None,
                body: Vec::new(),
            })
        })
    }

    /// The text of a file that the patch adds.
    pub fn added_text(&self) -> Option<String> {
        let mut text = String::new();
        for line in &self.body {
            if !line.is_empty() {
                text.push_str(line.strip_prefix('+')?);
                text.push('\n');
            }
        }
        Some(text)
    }

    /// `text` with the hunks applied. None if one of them is not found.
    pub fn updated_text(&self, text: &str) -> Option<String> {
        let lines: Vec<&str> = text.lines().collect();
        let mut finder = Finder {
            lines: &lines,
            comparisons: 0,
        };
        let mut result: Vec<&str> = Vec::new();
        let mut appended = Vec::new();
        // The first line that is not in the result yet, and the first at which a hunk may start.
        let (mut copied, mut next) = (0, 0);
        for mut hunk in self.hunks()? {
            if let Some(anchor) = hunk.anchor {
                next = finder.find(&[anchor], next)? + 1;
            }
            // Codex puts a hunk that only adds at the end of the file, whatever its anchor.
            if hunk.old.is_empty() {
                appended.extend(hunk.new);
                continue;
            }
            let start = finder.find_hunk(&mut hunk, next)?;
            result.extend(&lines[copied..start]);
            result.extend(hunk.new);
            copied = start + hunk.old.len();
            next = copied;
        }
        result.extend(&lines[copied..]);
        result.extend(appended);
        Some(result.join("\n") + "\n")
    }

    fn hunks(&self) -> Option<Vec<Hunk<'a>>> {
        // The first hunk may leave out its `@@`.
        let mut hunks = vec![Hunk::default()];
        for &line in &self.body {
            if let Some(anchor) = line.strip_prefix("@@") {
                let anchor = Some(anchor.trim()).filter(|anchor| !anchor.is_empty());
                hunks.push(Hunk {
                    anchor,
                    ..Hunk::default()
                });
                continue;
            }
            let hunk = hunks.last_mut()?;
            if line.trim_end() == "*** End of File" {
                hunk.is_at_end = true;
            } else if let Some(removed) = line.strip_prefix('-') {
                hunk.old.push(removed);
            } else if let Some(added) = line.strip_prefix('+') {
                hunk.new.push(added);
            } else {
                let context = if line.is_empty() {
                    line
                } else {
                    line.strip_prefix(' ')?
                };
                hunk.old.push(context);
                hunk.new.push(context);
            }
        }
        Some(hunks)
    }
}

struct Finder<'a> {
    lines: &'a [&'a str],
    comparisons: usize,
}

impl Finder<'_> {
    /// Where the old lines of `hunk` start. A blank line at its end may stand for the file's last
    /// line break, and is then taken out of the hunk.
    fn find_hunk(&mut self, hunk: &mut Hunk, from: usize) -> Option<usize> {
        let found = self.find_old_lines(hunk, from);
        if found.is_some() || hunk.old.len() < 2 || hunk.old.last() != Some(&"") {
            return found;
        }
        hunk.old.pop();
        hunk.new.pop_if(|line| line.is_empty());
        self.find_old_lines(hunk, from)
    }

    fn find_old_lines(&mut self, hunk: &Hunk, mut from: usize) -> Option<usize> {
        if hunk.is_at_end {
            from = from.max(self.lines.len().saturating_sub(hunk.old.len()));
        }
        self.find(&hunk.old, from)
    }

    /// Codex takes the first exact match, then one that differs in blanks, and then one that
    /// differs in the style of its dashes and quotes.
    fn find(&mut self, wanted: &[&str], from: usize) -> Option<usize> {
        let comparisons: [fn(&str, &str) -> bool; 4] = [
            |line, wanted| line == wanted,
            |line, wanted| line.trim_end() == wanted.trim_end(),
            |line, wanted| line.trim() == wanted.trim(),
            |line, wanted| in_plain_marks(line.trim()).eq(in_plain_marks(wanted.trim())),
        ];
        for is_same in comparisons {
            for (offset, window) in self.lines.get(from..)?.windows(wanted.len()).enumerate() {
                let pairs = window.iter().zip(wanted);
                let equal = pairs
                    .take_while(|(line, wanted)| is_same(line, wanted))
                    .count();
                if equal == wanted.len() {
                    return Some(from + offset);
                }
                self.comparisons += equal + 1;
                if self.comparisons > MAX_COMPARISONS {
                    return None;
                }
            }
        }
        None
    }
}

/// The characters of `text`, with those of ASCII for typographic dashes, quotes and blanks.
pub fn in_plain_marks(text: &str) -> impl Iterator<Item = char> {
    text.chars().map(|character| match character {
        '\u{2010}'..='\u{2015}' | '\u{2212}' => '-',
        '\u{2018}'..='\u{201b}' => '\'',
        '\u{201c}'..='\u{201f}' => '"',
        '\u{a0}' | '\u{2002}'..='\u{200a}' | '\u{202f}' | '\u{205f}' | '\u{3000}' => ' ',
        other => other,
    })
}
