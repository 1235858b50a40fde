//! The engine's digests, and the lines on which reviews record them.

use sha2::{Digest as _, Sha256};

use super::ParseProblem;
use crate::markdown::{Mask, Scan};

const HEX_LENGTH: usize = 64;

/// A SHA-256 that is being made.
#[derive(Default)]
pub struct Digest(Sha256);

impl Digest {
    pub fn raw(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        self.0.update(bytes);
        self
    }

    pub fn length(&mut self, length: u64) -> &mut Self {
        self.raw(length.to_be_bytes())
    }

    /// Adds `bytes` after their length.
    pub fn field(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        self.length(bytes.as_ref().len() as u64).raw(bytes)
    }

    /// The digest of what was added, in lower-case hex. The next digest starts empty.
    pub fn hex(&mut self) -> String {
        const HEX_DIGITS: &[u8; 16] = b"0123456789abcdef";
        let mut hex = String::with_capacity(HEX_LENGTH);
        for byte in self.0.finalize_reset() {
            hex.push(HEX_DIGITS[usize::from(byte >> 4)].into());
            hex.push(HEX_DIGITS[usize::from(byte & 0xf)].into());
        }
        hex
    }
}

impl std::io::Write for Digest {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.raw(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

pub fn is_digest(text: &str) -> bool {
    text.len() == HEX_LENGTH
        && text
            .bytes()
            .all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

/// One kind of line that records a digest.
#[derive(Debug)]
pub struct DigestLine {
    label: &'static str,
    /// What a line must contain to count as one.
    marker: &'static str,
    mask: Mask,
    /// How to get the line written, as the help of a finding.
    pub remedy: &'static str,
}

pub const READINESS: DigestLine = DigestLine {
    label: "Readiness inputs SHA-256",
    marker: "Readiness inputs SHA-256: ",
    mask: Mask::Fences,
    remedy: "run /rite-vet",
};

pub const CANDIDATE: DigestLine = DigestLine {
    label: "Candidate SHA-256",
    marker: "Candidate SHA-256:",
    mask: Mask::Nothing,
    remedy: "prove, review and seal the present files, from /rite-prove on",
};

impl DigestLine {
    /// The digest that a file records on its one such line.
    pub fn find<'a>(&self, scan: &Scan<'a>) -> Result<&'a str, Box<ParseProblem<'a>>> {
        let mut marked = scan
            .outside(self.mask)
            .filter(|line| line.contains(self.marker));
        let Some(line) = marked.next() else {
            return Err(self.missing_line_problem(scan).into());
        };
        if let Some(second) = marked.next() {
            return Err(self.duplicate_problem(line, second).into());
        }
        if let Some(after_label) = line.strip_prefix(self.label)
            && let Some(digest) = after_label.strip_prefix(": ")
            && is_digest(digest)
        {
            return Ok(digest);
        }
        Err(self.malformed_line_problem(line).into())
    }

    /// Whether `text` may hold such a line, however it is spelt.
    pub fn is_mentioned_in(&self, text: &str) -> bool {
        let words = self.label.trim_end_matches(" SHA-256").to_lowercase();
        let text = text.to_lowercase();
        text.lines()
            .any(|line| line.contains(&words) && line.contains("sha"))
    }

    fn missing_line_problem<'a>(&self, scan: &Scan<'a>) -> ParseProblem<'a> {
        for line in scan.outside(self.mask) {
            if let Some(problem) = self.near_miss(line) {
                return problem;
            }
        }
        let message = format!("there is no `{}:` line", self.label);
        ParseProblem::in_file(scan.text(), message, self.remedy)
    }

    fn duplicate_problem<'a>(&self, first: &'a str, second: &'a str) -> ParseProblem<'a> {
        let message = format!("`{}` is recorded twice", self.label);
        let help = if self.mask == Mask::Nothing {
            "keep one; a line in fenced code counts too"
        } else {
            "keep one"
        };
        ParseProblem::new(second, message, help).related(first, "first here")
    }

    fn malformed_line_problem<'a>(&self, line: &'a str) -> ParseProblem<'a> {
        if let Some(problem) = self.near_miss(line) {
            return problem;
        }
        let message = format!("the `{}` line holds no digest", self.label);
        ParseProblem::new(line.trim(), message, self.remedy)
    }

    /// The problem of a `line` that has the label and a digest, but in another form. Its fix keeps
    /// the digest that was recorded, so it fakes no review.
    fn near_miss<'a>(&self, line: &'a str) -> Option<ParseProblem<'a>> {
        let mut words = line.split(|c: char| !c.is_ascii_alphanumeric());
        let digest = words.find(|word| is_digest(word))?;
        if !line
            .to_ascii_lowercase()
            .contains(&self.label.to_ascii_lowercase())
        {
            return None;
        }
        let cause = "the line must hold the label and the digest, and nothing else";
        let respelt = format!("{}: {digest}", self.label);
        Some(ParseProblem::near_miss(
            line,
            "the recorded digest",
            cause,
            respelt,
        ))
    }
}
