//! Whether the engine, which is written in Go, can compile a pattern.
//!
//! Rust's regex syntax will not do: Go takes `\Q..\E` and a literal `a{`, and refuses `(?x)` and
//! counts over 1000.

use crate::model::ids::is_word_byte;
use crate::text::{is_unpadded_number, split_while};

const MAX_REPEATS: u64 = 1000;
const POSIX_CLASSES: [&str; 14] = [
    "alnum", "alpha", "ascii", "blank", "cntrl", "digit", "graph", "lower", "print", "punct",
    "space", "upper", "word", "xdigit",
];

const UNKNOWN_GROUP: &str =
    "`(?` may only set the flags `imsU` or name a group; there is no look-around";
const UNKNOWN_ESCAPE: &str = "an escape is unknown; there are no back-references";
const UNKNOWN_UNICODE_CLASS: &str = "a `\\p` class is unknown";

/// The error says why the pattern does not compile.
type Result<T> = std::result::Result<T, &'static str>;

/// The pattern of an `EXPECT:` value shaped `/pattern/flags`.
pub fn pattern_of(expect: &str) -> Option<&str> {
    expect
        .strip_prefix('/')?
        .trim_end_matches(['i', 'm', 's'])
        .strip_suffix('/')
}

/// Says why `pattern` does not compile.
pub fn validate(pattern: &str) -> Result<()> {
    let mut parser = Parser {
        rest: pattern,
        may_have_posix_class: true,
        open_groups: Vec::new(),
        last_item: None,
    };
    parser.parse()
}

/// Go multiplies nested counts, so `(a{40}){40}` is over its limit. Each group and item therefore
/// carries how often its most repeated part is repeated.
struct Parser<'a> {
    rest: &'a str,
    /// False once no `:]` is left. Without it, `[[:[:[:...` would take quadratic time.
    may_have_posix_class: bool,
    /// The highest count so far in each open group.
    open_groups: Vec<u64>,
    /// The count of the item just read. None where nothing can be repeated, as after `(` or `|`.
    last_item: Option<u64>,
}

impl<'a> Parser<'a> {
    fn parse(&mut self) -> Result<()> {
        let mut follows_repetition = false;
        while let Some(character) = self.next_char() {
            let count = match character {
                '*' | '+' | '?' => Some(1),
                '{' => self.parse_count()?,
                _ => None,
            };
            match count {
                Some(_) if follows_repetition => return Err("one repetition follows another"),
                Some(count) => self.repeat_last_item(count)?,
                None => self.parse_item(character)?,
            }
            if let Some(highest) = self.open_groups.last_mut()
                && let Some(count) = self.last_item
            {
                *highest = count.max(*highest);
            }
            follows_repetition = count.is_some();
        }
        if !self.open_groups.is_empty() {
            return Err("a `(` is not closed");
        }
        Ok(())
    }

    fn repeat_last_item(&mut self, count: u64) -> Result<()> {
        // The `?` of a lazy repetition such as `a*?` is no second repetition.
        self.eat("?");
        let total = self.last_item.ok_or("a repetition has nothing before it")? * count;
        if total > MAX_REPEATS {
            return Err("something is repeated more than 1000 times");
        }
        self.last_item = Some(total);
        Ok(())
    }

    fn parse_item(&mut self, first: char) -> Result<()> {
        match first {
            '(' => {
                if self.parse_group_start()? {
                    self.open_groups.push(1);
                    self.last_item = None;
                }
            }
            ')' => self.last_item = Some(self.open_groups.pop().ok_or("a `)` closes nothing")?),
            '|' => self.last_item = None,
            '[' => {
                self.parse_class()?;
                self.last_item = Some(1);
            }
            '\\' => {
                self.parse_escape()?;
                self.last_item = Some(1);
            }
            _ => self.last_item = Some(1),
        }
        Ok(())
    }

    /// Reads `n}`, `n,}` or `n,m}`, and gives the larger number. After anything else the `{` is a
    /// plain character.
    fn parse_count(&mut self) -> Result<Option<u64>> {
        let (numbers, after) = split_while(self.rest, |c| c.is_ascii_digit() || c == ',');
        let Some(after_brace) = after.strip_prefix('}') else {
            return Ok(None);
        };
        let (min, max) = match numbers.split_once(',') {
            None => (numbers, numbers),
            Some((min, "")) => (min, min),
            Some(both) => both,
        };
        let (Some(min), Some(max)) = (repeat_number(min), repeat_number(max)) else {
            return Ok(None);
        };
        if min > max {
            return Err("a repeat count runs backwards");
        }
        self.rest = after_brace;
        Ok(Some(max))
    }

    /// Reads what follows a `(`. False for one that only sets flags, as in `(?i)`.
    fn parse_group_start(&mut self) -> Result<bool> {
        if self.eat("?P<") || self.eat("?<") {
            let name = self.take_until(">").ok_or(UNKNOWN_GROUP)?;
            if name.is_empty() || !name.as_bytes().iter().all(is_word_byte) {
                return Err(UNKNOWN_GROUP);
            }
            return Ok(true);
        }
        if !self.eat("?") {
            return Ok(true);
        }
        self.take_flags();
        if self.eat("-") && self.take_flags().is_empty() {
            return Err(UNKNOWN_GROUP);
        }
        match self.next_char() {
            Some(':') => Ok(true),
            Some(')') => Ok(false),
            _ => Err(UNKNOWN_GROUP),
        }
    }

    /// Reads what follows a `[`. A `]` that comes first is a member.
    fn parse_class(&mut self) -> Result<()> {
        self.eat("^");
        loop {
            if !self.parse_named_class()? {
                self.parse_range()?;
            }
            if self.eat("]") {
                return Ok(());
            }
        }
    }

    /// Reads `a` or `a-z` inside a class.
    fn parse_range(&mut self) -> Result<()> {
        let low = self.parse_class_member()?;
        if self.rest.starts_with("-]") || !self.eat("-") {
            return Ok(());
        }
        let high = self.parse_class_member()?;
        if high < low {
            return Err("a range in a class runs backwards");
        }
        Ok(())
    }

    fn parse_class_member(&mut self) -> Result<u32> {
        match self.next_char() {
            None => Err("a `[` is not closed"),
            Some('\\') => self.parse_escaped_char(),
            Some(character) => Ok(character.into()),
        }
    }

    /// Reads `[:alpha:]`, `\d` or the like inside a class, if that is what follows.
    fn parse_named_class(&mut self) -> Result<bool> {
        if self.may_have_posix_class
            && let Some(inside) = self.rest.strip_prefix("[:")
        {
            let Some((name, after)) = inside.split_once(":]") else {
                self.may_have_posix_class = false;
                return Ok(false);
            };
            if !POSIX_CLASSES.contains(&name.strip_prefix('^').unwrap_or(name)) {
                return Err("a `[:class:]` is unknown");
            }
            self.rest = after;
            return Ok(true);
        }
        let start = self.rest;
        if self.eat("\\") && self.parse_escaped_class()? {
            return Ok(true);
        }
        self.rest = start;
        Ok(false)
    }

    /// Reads what follows a backslash outside a class.
    fn parse_escape(&mut self) -> Result<()> {
        if self.eat("Q") {
            // Quoted text without a `\E` runs to the end of the pattern.
            if self.take_until("\\E").is_none() {
                self.rest = "";
            }
            return Ok(());
        }
        let is_anchor = self.eat_one_of(&['A', 'b', 'B', 'z']);
        if !is_anchor && !self.parse_escaped_class()? {
            self.parse_escaped_char()?;
        }
        Ok(())
    }

    /// Reads the `d` of `\d`, or the `p{Greek}` of `\p{Greek}`, if that is what follows.
    fn parse_escaped_class(&mut self) -> Result<bool> {
        if !self.eat_one_of(&['p', 'P']) {
            return Ok(self.eat_one_of(&['d', 'D', 's', 'S', 'w', 'W']));
        }
        let name = if self.eat("{") {
            self.take_until("}").map(String::from)
        } else {
            self.next_char().map(String::from)
        };
        match name {
            Some(name) if is_unicode_class(&name) => Ok(true),
            _ => Err(UNKNOWN_UNICODE_CLASS),
        }
    }

    /// Reads what follows the backslash of `\n`, `\.`, `\101` or `\x41`, and gives its code point.
    fn parse_escaped_char(&mut self) -> Result<u32> {
        let octal_digits = self
            .rest
            .bytes()
            .take(3)
            .take_while(|byte| matches!(byte, b'0'..=b'7'))
            .count();
        // A single digit other than 0 would be a back-reference.
        if octal_digits > 1 || self.rest.starts_with('0') {
            let (digits, after) = self.rest.split_at(octal_digits);
            self.rest = after;
            return code_point(digits, 8);
        }
        match self.next_char().ok_or("it ends in a backslash")? {
            'x' => self.parse_hex_escape(),
            'a' => Ok(0x07),
            't' => Ok(0x09),
            'n' => Ok(0x0a),
            'v' => Ok(0x0b),
            'f' => Ok(0x0c),
            'r' => Ok(0x0d),
            other if other.is_ascii() && !other.is_ascii_alphanumeric() => Ok(other.into()),
            _ => Err(UNKNOWN_ESCAPE),
        }
    }

    /// Reads the `41` of `\x41`, or the `{1F600}` of `\x{1F600}`.
    fn parse_hex_escape(&mut self) -> Result<u32> {
        if self.eat("{") {
            return code_point(self.take_until("}").ok_or(UNKNOWN_ESCAPE)?, 16);
        }
        let (digits, after) = self.rest.split_at_checked(2).ok_or(UNKNOWN_ESCAPE)?;
        self.rest = after;
        code_point(digits, 16)
    }

    fn next_char(&mut self) -> Option<char> {
        let character = self.rest.chars().next()?;
        self.rest = &self.rest[character.len_utf8()..];
        Some(character)
    }

    /// Skips `text` if it comes next, and says whether it did.
    fn eat(&mut self, text: &str) -> bool {
        let Some(after) = self.rest.strip_prefix(text) else {
            return false;
        };
        self.rest = after;
        true
    }

    fn eat_one_of(&mut self, characters: &[char]) -> bool {
        let Some(after) = self.rest.strip_prefix(characters) else {
            return false;
        };
        self.rest = after;
        true
    }

    /// The text before the next `end`. Both are skipped.
    fn take_until(&mut self, end: &str) -> Option<&'a str> {
        let (inside, after) = self.rest.split_once(end)?;
        self.rest = after;
        Some(inside)
    }

    fn take_flags(&mut self) -> &'a str {
        let (flags, after) = split_while(self.rest, |c| matches!(c, 'i' | 'm' | 's' | 'U'));
        self.rest = after;
        flags
    }
}

/// A number in braces. It is capped just above the limit, so that products cannot overflow.
fn repeat_number(text: &str) -> Option<u64> {
    if !is_unpadded_number(text) {
        return None;
    }
    Some(text.parse().unwrap_or(u64::MAX).min(MAX_REPEATS + 1))
}

/// Go knows general categories (`gc`) and scripts (`sc`), and no other Unicode property.
fn is_unicode_class(name: &str) -> bool {
    if name.contains(['=', ':']) {
        return false;
    }
    let name = name.trim_start_matches('^');
    ["gc", "sc"]
        .iter()
        .any(|property| regex_syntax::parse(&format!("\\p{{{property}={name}}}")).is_ok())
}

fn code_point(digits: &str, radix: u32) -> Result<u32> {
    match u32::from_str_radix(digits, radix) {
        // Rust takes a sign before the digits, and Go does not.
        Ok(code) if code <= u32::from(char::MAX) && !digits.starts_with('+') => Ok(code),
        _ => Err(UNKNOWN_ESCAPE),
    }
}
