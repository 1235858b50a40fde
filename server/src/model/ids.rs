//! Numbered ids such as `AC-001`, with their ranges and shorthand.

use std::fmt;

use super::artifact::{BROWSER_EVIDENCE, EVIDENCE, NOTES, QUESTIONS, SPEC, TASKS, TEST_PLAN};
use crate::text::Span;

/// A kind of id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Family {
    Requirement,
    Criterion,
    EdgeCase,
    Prohibition,
    Invariant,
    Slice,
    Decision,
    Assumption,
    Drift,
    Evidence,
    Note,
    Question,
    Test,
}

/// Each family with its prefix, what it names, and the files that define it.
const FAMILIES: [(Family, &str, &str, &[&str]); Family::COUNT] = [
    (Family::Requirement, "REQ-", "requirement", &[SPEC]),
    (Family::Criterion, "AC-", "acceptance criterion", &[SPEC]),
    (Family::EdgeCase, "EDGE-", "edge case", &[SPEC]),
    (Family::Prohibition, "PROH-", "prohibition", &[SPEC]),
    (Family::Invariant, "INV-", "invariant", &[SPEC]),
    (Family::Slice, "SLICE-", "slice", &[TASKS]),
    (Family::Decision, "DEC-", "decision", &["decisions.md"]),
    (
        Family::Assumption,
        "ASM-",
        "assumption",
        &["assumptions.md"],
    ),
    (Family::Drift, "DRIFT-", "drift entry", &["drift.md"]),
    (
        Family::Evidence,
        "EVID-",
        "evidence",
        &[EVIDENCE, BROWSER_EVIDENCE],
    ),
    (Family::Note, "NOTE-", "note", &[NOTES]),
    (Family::Question, "Q-", "question", &[QUESTIONS]),
    (Family::Test, "T", "test requirement", &[TEST_PLAN]),
];

impl Family {
    pub const COUNT: usize = 13;

    pub fn all() -> impl Iterator<Item = Self> {
        FAMILIES.iter().map(|&(family, ..)| family)
    }

    pub const fn prefix(self) -> &'static str {
        FAMILIES[self as usize].1
    }

    pub const fn noun(self) -> &'static str {
        FAMILIES[self as usize].2
    }

    pub const fn owners(self) -> &'static [&'static str] {
        FAMILIES[self as usize].3
    }
}

/// A numbered id. As in the engine, `SLICE-7` is not `SLICE-007`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id {
    pub family: Family,
    pub digits: u8,
    pub number: u32,
}

impl Id {
    /// The id that `text` starts with, and its length.
    pub fn at_start(text: &str) -> Option<(Self, usize)> {
        let family = Family::all().find(|family| text.starts_with(family.prefix()))?;
        let (id, digits) = Self::numbered(family, &text[family.prefix().len()..])?;
        Some((id, family.prefix().len() + digits))
    }

    /// The id of `family` whose number `text` starts with, and the length of that number.
    fn numbered(family: Family, text: &str) -> Option<(Self, usize)> {
        let digits = text.bytes().take(10).take_while(u8::is_ascii_digit).count();
        let number = text[..digits]
            .parse()
            .ok()
            .filter(|_| !text.as_bytes().get(digits).is_some_and(is_word_byte))?;
        Some((
            Self {
                family,
                digits: digits as u8,
                number,
            },
            digits,
        ))
    }

    /// Whether the id has the three digits that DevRites gives its own.
    pub const fn is_standard(self) -> bool {
        self.digits == 3
    }
}

impl fmt::Display for Id {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(
            formatter,
            "{}{:0digits$}",
            self.family.prefix(),
            self.number,
            digits = self.digits.into()
        )
    }
}

/// One place where an id is written.
#[derive(Clone, Copy, Debug)]
pub struct Mention {
    pub id: Id,
    pub span: Span,
    /// Whether only the number is written, as in the second half of `REQ-002/003`.
    pub is_shorthand: bool,
    /// The start of the range that this id ends, with the offset at which that range starts. Never expanded.
    pub range_from: Option<(Id, usize)>,
}

impl Mention {
    /// Whether `id` lies strictly inside the range that this mention ends.
    pub fn encloses(&self, id: Id) -> bool {
        self.range_from
            .is_some_and(|(first, _)| first < id && id < self.id)
    }

    /// The whole range that this mention ends, or else the mention itself.
    pub fn extent(&self) -> Span {
        self.range_from
            .map_or(self.span, |(_, start)| Span::new(start, self.span.end))
    }
}

const RANGE_MARKS: [&str; 12] = [
    "–",
    "—",
    "...",
    "..",
    "…",
    "-",
    " – ",
    " .. ",
    " … ",
    " to ",
    " through ",
    " thru ",
];

/// Every id in `text` that has a dash after its prefix, in order. Look-alikes such as `OPS-DEC-012` are left out.
pub fn scan(text: &str) -> impl Iterator<Item = Mention> {
    let mut dashes = memchr::memchr_iter(b'-', text.as_bytes());
    let mut previous: Option<Mention> = None;
    std::iter::from_fn(move || {
        let done = previous.map_or(0, |mention| mention.span.end);
        let standalone = || {
            dashes
                .by_ref()
                .filter(|&dash| dash > done)
                .find_map(|dash| around_dash(text, dash))
        };
        previous = Some(
            previous
                .and_then(|mention| continuation(text, mention))
                .or_else(standalone)?,
        );
        previous
    })
}

/// Every test id such as `T1` in `text`. The form is so common that only navigation relies on it.
pub fn scan_tests(text: &str) -> impl Iterator<Item = Mention> {
    let bytes = text.as_bytes();
    let starts = memchr::memchr_iter(b'T', bytes).filter(|&at| match bytes[..at] {
        [.., before, b'-'] => !before.is_ascii_alphabetic(),
        [.., before] => !is_word_byte(&before),
        [] => true,
    });
    starts.filter_map(|start| {
        let (id, digits) = Id::numbered(Family::Test, &text[start + 1..])?;
        Some(Mention {
            id,
            span: Span::new(start, start + 1 + digits),
            is_shorthand: false,
            range_from: None,
        })
    })
}

fn around_dash(text: &str, dash: usize) -> Option<Mention> {
    let bytes = text.as_bytes();
    let start = dash
        - bytes[..dash]
            .iter()
            .rev()
            .take(6)
            .take_while(|byte| byte.is_ascii_uppercase())
            .count();
    let is_glued = match bytes[..start] {
        [.., before, b'-'] => is_word_byte(&before),
        [.., before] => is_word_byte(&before),
        [] => false,
    };
    if start == dash || is_glued {
        return None;
    }
    let (id, length) = Id::at_start(&text[start..])?;
    let mention = Mention {
        id,
        span: Span::new(start, start + length),
        is_shorthand: false,
        range_from: None,
    };
    let goes_on = matches!(bytes[mention.span.end..], [b'-', next, ..] if is_word_byte(&next));
    (!goes_on || continuation(text, mention).is_some()).then_some(mention)
}

/// The id that follows `previous` as the end of a range, or after a slash.
fn continuation(text: &str, previous: Mention) -> Option<Mention> {
    let (Id { family, digits, .. }, after) = (previous.id, &text[previous.span.end..]);
    let mark = ["/"]
        .into_iter()
        .chain(RANGE_MARKS)
        .find(|mark| after.starts_with(mark))?;
    let (start, rest) = (previous.span.end + mark.len(), &after[mark.len()..]);
    // A bare number after a word, as in "AC-001 to 200 users", is no id.
    let shorthand = Id::numbered(family, rest).filter(|_| !mark.starts_with(' '));
    let (id, length) = shorthand
        .or_else(|| Id::at_start(rest))
        .filter(|(id, _)| id.family == family && id.digits == digits)?;
    let range_from =
        (mark != "/" && previous.id < id).then_some((previous.id, previous.span.start));
    let span = Span::new(start, start + length);
    (mark == "/" || range_from.is_some()).then_some(Mention {
        id,
        span,
        is_shorthand: shorthand.is_some(),
        range_from,
    })
}

/// Whether `byte` is a word character to the engine's `\b`.
pub fn is_word_byte(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}
