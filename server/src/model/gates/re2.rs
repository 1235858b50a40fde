//! Whether the engine, which is written in Go, can compile a pattern.
//!
//! Rust's regex syntax will not do: Go takes `\Q..\E` and a literal `a{`, and refuses `(?x)` and
//! counts over 1000.

use crate::model::ids::is_word_byte;

const MAX_REPEATS: u64 = 1000;
const POSIX_CLASSES: [&str; 14] = [
    "alnum", "alpha", "ascii", "blank", "cntrl", "digit", "graph", "lower", "print", "punct",
    "space", "upper", "word", "xdigit",
];

type Checked<T = ()> = Result<T, &'static str>;

/// The pattern of an `EXPECT:` value shaped `/pattern/flags`.
pub fn pattern_of(expect: &str) -> Option<&str> {
    expect
        .strip_prefix('/')?
        .trim_end_matches(['i', 'm', 's'])
        .strip_suffix('/')
}

/// Says why `pattern` does not compile.
pub fn validate(pattern: &str) -> Checked {
    let mut reader = Reader {
        rest: pattern,
        may_name_a_class: true,
    };
    // How often the innermost part is repeated: at most, in each open group, and in the item just
    // read.
    let (mut groups, mut last): (Vec<u64>, Option<u64>) = (Vec::new(), None);
    let mut follows_repeat = false;
    while let Some(character) = reader.next() {
        let count = match character {
            '*' | '+' | '?' => Some(1),
            '{' => reader.count()?,
            _ => None,
        };
        last = match (character, count) {
            (_, Some(_)) if follows_repeat => return Err("one repetition follows another"),
            (_, Some(count)) => {
                reader.eat("?");
                Some(last.ok_or("a repetition has nothing before it")? * count)
            }
            ('(', _) if !reader.opens_group()? => last,
            ('(', _) => {
                groups.push(1);
                None
            }
            (')', _) => Some(groups.pop().ok_or("a `)` closes nothing")?),
            ('|', _) => None,
            ('[', _) => reader.class().map(|()| Some(1))?,
            ('\\', _) => reader.escape_outside_class().map(|()| Some(1))?,
            _ => Some(1),
        };
        if last > Some(MAX_REPEATS) {
            return Err("something is repeated more than 1000 times");
        }
        groups
            .last_mut()
            .into_iter()
            .for_each(|most| *most = last.unwrap_or(1).max(*most));
        follows_repeat = count.is_some();
    }
    if groups.is_empty() {
        Ok(())
    } else {
        Err("a `(` is not closed")
    }
}

struct Reader<'a> {
    rest: &'a str,
    /// False once no `:]` is left, so that it is looked for only once.
    may_name_a_class: bool,
}

impl<'a> Reader<'a> {
    fn next(&mut self) -> Option<char> {
        let character = self.rest.chars().next()?;
        self.rest = &self.rest[character.len_utf8()..];
        Some(character)
    }

    fn eat(&mut self, text: &str) -> bool {
        self.rest
            .strip_prefix(text)
            .map(|rest| self.rest = rest)
            .is_some()
    }

    fn until(&mut self, end: &str) -> Option<&'a str> {
        let inside;
        (inside, self.rest) = self.rest.split_once(end)?;
        Some(inside)
    }

    /// The larger number of `n}`, `n,}` or `n,m}`. After anything else the `{` is a plain
    /// character.
    fn count(&mut self) -> Checked<Option<u64>> {
        let after = self
            .rest
            .trim_start_matches(|c: char| c.is_ascii_digit() || c == ',');
        let inside = &self.rest[..self.rest.len() - after.len()];
        let (least, most) = inside.split_once(',').unwrap_or((inside, inside));
        let number = |text: &str| {
            let is_plain = crate::model::is_digits(text) && (text == "0" || !text.starts_with('0'));
            is_plain.then(|| text.parse().unwrap_or(u64::MAX).min(MAX_REPEATS + 1))
        };
        let most = if most.is_empty() { least } else { most };
        let (Some(least), Some(most), Some(rest)) =
            (number(least), number(most), after.strip_prefix('}'))
        else {
            return Ok(None);
        };
        self.rest = rest;
        if least <= most {
            Ok(Some(most))
        } else {
            Err("a repeat count runs backwards")
        }
    }

    /// Reads what follows a `(`. False for one that only sets flags.
    fn opens_group(&mut self) -> Checked<bool> {
        const UNKNOWN: &str =
            "`(?` may only set the flags `imsU` or name a group; there is no look-around";
        if self.eat("?P<") || self.eat("?<") {
            let name = self
                .until(">")
                .filter(|name| !name.is_empty() && name.as_bytes().iter().all(is_word_byte));
            return name.map(|_| true).ok_or(UNKNOWN);
        }
        if !self.eat("?") {
            return Ok(true);
        }
        let skip_flags = |text: &'a str| text.trim_start_matches(['i', 'm', 's', 'U']);
        self.rest = skip_flags(self.rest);
        if self.eat("-") {
            self.rest = Some(skip_flags(self.rest))
                .filter(|rest| rest.len() < self.rest.len())
                .ok_or(UNKNOWN)?;
        }
        self.next()
            .filter(|end| matches!(end, ':' | ')'))
            .map(|end| end == ':')
            .ok_or(UNKNOWN)
    }

    fn class(&mut self) -> Checked {
        self.eat("^");
        loop {
            if !self.named_class()? {
                let low = self.class_member()?;
                if !self.rest.starts_with("-]") && self.eat("-") && self.class_member()? < low {
                    return Err("a range in a class runs backwards");
                }
            }
            if self.eat("]") {
                return Ok(());
            }
        }
    }

    fn named_class(&mut self) -> Checked<bool> {
        if let Some(inside) = self
            .rest
            .strip_prefix("[:")
            .filter(|_| self.may_name_a_class)
        {
            self.may_name_a_class = inside.contains(":]");
            if self.may_name_a_class {
                self.rest = inside;
                let name = self
                    .until(":]")
                    .map(|name| name.strip_prefix('^').unwrap_or(name));
                return name
                    .filter(|name| POSIX_CLASSES.contains(name))
                    .map(|_| true)
                    .ok_or("a `[:class:]` is unknown");
            }
        }
        let Some(rest) = self.rest.strip_prefix('\\') else {
            return Ok(false);
        };
        let mut escaped = Reader { rest, ..*self };
        let is_class = escaped.escaped_class()?;
        self.rest = if is_class { escaped.rest } else { self.rest };
        Ok(is_class)
    }

    fn class_member(&mut self) -> Checked<u32> {
        match self.next().ok_or("a `[` is not closed")? {
            '\\' => self.escaped_character(),
            character => Ok(character.into()),
        }
    }

    fn escape_outside_class(&mut self) -> Checked {
        if self.eat("Q") {
            self.rest = self.rest.split_once("\\E").map_or("", |(_, rest)| rest);
        } else if !["A", "b", "B", "z"].iter().any(|anchor| self.eat(anchor))
            && !self.escaped_class()?
        {
            self.escaped_character()?;
        }
        Ok(())
    }

    /// Reads the `d` of `\d`, or the `p{Greek}` of `\p{Greek}`, if that is what follows.
    fn escaped_class(&mut self) -> Checked<bool> {
        if !self.eat("p") && !self.eat("P") {
            return Ok(["d", "D", "s", "S", "w", "W"]
                .iter()
                .any(|class| self.eat(class)));
        }
        let name = if self.eat("{") {
            self.until("}").map(String::from)
        } else {
            self.next().map(String::from)
        };
        // Go knows general categories and scripts, and no other property.
        let parses = |kind, name: &str| {
            regex_syntax::parse(&format!("\\p{{{kind}={}}}", name.trim_start_matches('^'))).is_ok()
        };
        let is_known = |name: &str| parses("gc", name) || parses("sc", name);
        name.filter(|name| !name.contains(['=', ':']) && is_known(name))
            .map(|_| true)
            .ok_or("a `\\p` class is unknown")
    }

    fn escaped_character(&mut self) -> Checked<u32> {
        const UNKNOWN: &str = "an escape is unknown; there are no back-references";
        let start = self.rest;
        let octal = start
            .bytes()
            .take(3)
            .take_while(|byte| matches!(byte, b'0'..=b'7'))
            .count();
        let (digits, radix) = match self.next().ok_or("it ends in a backslash")? {
            first if first == '0' || octal > 1 => {
                self.rest = &start[octal..];
                (Some(&start[..octal]), 8)
            }
            'x' if self.eat("{") => (self.until("}"), 16),
            'x' => (self.rest.get(..2).filter(|digits| self.eat(digits)), 16),
            other if other.is_ascii() && !other.is_ascii_alphanumeric() => return Ok(other.into()),
            other => {
                return (7..)
                    .zip("a_tnvfr".chars())
                    .find(|&(_, name)| name == other)
                    .map(|(code, _)| code)
                    .ok_or(UNKNOWN);
            }
        };
        let code = digits
            .filter(|digits| !digits.starts_with('+'))
            .and_then(|digits| u32::from_str_radix(digits, radix).ok());
        code.filter(|&code| code <= char::MAX.into()).ok_or(UNKNOWN)
    }
}
