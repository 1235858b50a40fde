//! The engine's digests, and the lines on which reviews record them.

use sha2::{Digest as _, Sha256};

use super::ParseProblem;
use crate::markdown::Line;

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

    pub fn hex(&mut self) -> String {
        let nibbles = self
            .0
            .finalize_reset()
            .into_iter()
            .flat_map(|byte| [byte >> 4, byte & 0xf]);
        nibbles
            .filter_map(|nibble| char::from_digit(nibble.into(), 16))
            .collect()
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
    counts_in_fences: bool,
    /// What writes it.
    pub remedy: &'static str,
}

pub const READINESS: DigestLine = DigestLine {
    label: "Readiness inputs SHA-256",
    marker: "Readiness inputs SHA-256: ",
    counts_in_fences: false,
    remedy: "run /rite-vet",
};

pub const CANDIDATE: DigestLine = DigestLine {
    label: "Candidate SHA-256",
    marker: "Candidate SHA-256:",
    counts_in_fences: true,
    remedy: "prove, review and seal the present files, from /rite-prove on",
};

impl DigestLine {
    /// The digest that `text` records on its one such line.
    pub fn find<'a>(&self, text: &'a str) -> Result<&'a str, Box<ParseProblem<'a>>> {
        let label = self.label;
        let lines =
            || crate::markdown::lines(text).filter(|line| self.counts_in_fences || !line.fenced);
        let mut marked = lines().filter(|line| line.text.contains(self.marker));
        let flaw = match (marked.next(), marked.next()) {
            (Some(first), Some(second)) => {
                let help = if self.counts_in_fences {
                    "keep one; a line in fenced code counts too"
                } else {
                    "keep one"
                };
                ParseProblem::new(second.text, format!("`{label}` is recorded twice"), help)
                    .related(first.text, "first here")
            }
            (Some(line), None) => match line
                .text
                .strip_prefix(label)
                .and_then(|rest| rest.strip_prefix(": "))
            {
                Some(digest) if is_digest(digest) => return Ok(digest),
                _ => self.near_miss(line).unwrap_or_else(|| {
                    ParseProblem::new(
                        line.text.trim(),
                        format!("the `{label}` line holds no digest"),
                        self.remedy,
                    )
                }),
            },
            (None, _) => lines()
                .find_map(|line| self.near_miss(line))
                .unwrap_or_else(|| {
                    ParseProblem::in_file(text, format!("there is no `{label}:` line"), self.remedy)
                }),
        };
        Err(flaw.into())
    }

    /// Respelling keeps the digest that was recorded, so it fakes no review.
    fn near_miss<'a>(&self, line: Line<'a>) -> Option<ParseProblem<'a>> {
        let digest = line
            .text
            .split(|c: char| !c.is_ascii_alphanumeric())
            .find(|word| is_digest(word))?;
        let cause = "the line must hold the label and the digest, and nothing else";
        let is_meant = line
            .text
            .to_ascii_lowercase()
            .contains(&self.label.to_ascii_lowercase());
        is_meant.then(|| {
            ParseProblem::near_miss(
                line.text,
                "the recorded digest",
                cause,
                format!("{}: {digest}", self.label),
            )
        })
    }
}
