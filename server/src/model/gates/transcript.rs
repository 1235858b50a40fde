//! The log that a current engine keeps of a run, and what it must say.

use std::collections::{BTreeMap, HashMap};

use memchr::memmem;

use super::evidence::transcript_folder;
use super::gate::{Gate, definition_digest};
use super::preflight::Approval;
use crate::markdown::strip_backticks;
use crate::model::digest::{Digest, is_digest};
use crate::model::time;
use crate::text::{excerpt, is_digits};

const FIRST_LINE: &str = "DEVRITES-GATE-TRANSCRIPT v2";
const START_OF_OUTPUT: &str = "\n--- OUTPUT ---\n";
const END_OF_OUTPUT: &str = "\n--- END OUTPUT ---\n";
const LAST_LINE: &str = "TRANSCRIPT_SHA256: ";
/// How the engine's stand-in for a secret starts.
const REDACTED: &str = "[REDACTED:";
const MAX_OUTPUT_BYTES: usize = 1 << 20;

const DEFINITION: &str = "DEFINITION_SHA256";
const OUTPUT_DIGEST: &str = "OUTPUT_SHA256";
const OUTPUT_BYTES: &str = "OUTPUT_BYTES";
const INPUTS_DIGEST: &str = "INPUTS_SHA256";
const EXPECT: &str = "EXPECT";
/// The keys that quote the gate, and so may have had a secret taken out.
const TEXT_KEYS: [&str; 6] = ["GATE", "TITLE", "COMMAND", EXPECT, "CWD", "INPUTS"];

/// A run that must have left a transcript.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct GateRun {
    /// Where its logs are, from the workspace's folder.
    pub folder: String,
    /// The values that each of these keys may have.
    expected: BTreeMap<&'static str, Vec<String>>,
}

impl GateRun {
    /// None unless `gate` is met by a run.
    pub fn of_gate(gate: &Gate) -> Option<Self> {
        let evidence = gate.successful_run()?;
        let mut run = Self::new(gate.id, gate.title, gate.check, gate.cwd, gate.inputs);
        run.allow(EXPECT, gate.expect);
        run.allow(DEFINITION, evidence.definition);
        run.allow(OUTPUT_DIGEST, evidence.output_digest);
        run.allow(OUTPUT_BYTES, evidence.output_bytes);
        run.allow(INPUTS_DIGEST, evidence.inputs_digest.unwrap_or("none"));
        Some(run)
    }

    /// The dry run of a preflight `row`. It has no evidence, so any output will do.
    pub fn of_dry_run(row: &Approval) -> Self {
        let mut run = Self::new(&row.run_id(), row.gate, &row.command, &row.directory, "");
        // The engine takes the backticks off this cell. Which ones, in "`ok` twice", is not known.
        let cell = row.expected.as_str();
        let without_pair = strip_backticks(cell).unwrap_or(cell);
        for text in [without_pair, cell.trim_matches('`'), &cell.replace('`', "")] {
            let expect = format!("exit 0 (Expected: {})", or_default(text.trim(), "unstated"));
            run.allow(EXPECT, &expect);
            let digest = definition_digest(&row.command, &expect, &row.directory, "");
            run.allow(DEFINITION, &digest);
        }
        run
    }

    fn new(id: &str, title: &str, command: &str, cwd: &str, inputs: &str) -> Self {
        let mut run = Self {
            folder: transcript_folder(id),
            expected: BTreeMap::new(),
        };
        run.allow("GATE", id);
        run.allow("TITLE", title);
        run.allow("COMMAND", command);
        run.allow("CWD", or_default(cwd, "."));
        run.allow("INPUTS", or_default(inputs, "none"));
        run.allow("EXIT", "0");
        run
    }

    fn allow(&mut self, key: &'static str, value: &str) {
        let words: Vec<&str> = value.split_whitespace().collect();
        self.expected.entry(key).or_default().push(words.join(" "));
    }

    /// Whether a log that begins with `start` may be of this run. A gate has a log for each attempt,
    /// and this spares reading them all.
    pub fn may_be_in(&self, start: &[u8]) -> bool {
        let is_there = |digest: &String| memmem::find(start, digest.as_bytes()).is_some();
        let has = |key| {
            self.expected
                .get(key)
                .is_none_or(|it| it.iter().any(is_there))
        };
        records_pass(start) && has(DEFINITION) && has(OUTPUT_DIGEST)
    }

    /// Whether `log` is a whole transcript of this run. The error continues a sentence that starts
    /// with the log's name.
    pub fn verify(&self, log: &[u8]) -> Result<(), String> {
        let (header, rest) = split_header(log).ok_or("has no `--- OUTPUT ---` line")?;
        let header = String::from_utf8_lossy(header);
        let header = Header::parse(&header)?;
        for (key, allowed) in &self.expected {
            let value = header.get(key)?;
            let is_redacted = TEXT_KEYS.contains(key) && value.contains(REDACTED);
            if !is_redacted && !allowed.iter().any(|allowed| allowed == value) {
                let [value, wanted] = [value, &allowed[0]].map(excerpt);
                return Err(format!("has the {key} `{value}`, and not `{wanted}`"));
            }
        }
        header.check_forms()?;
        let output = intact_output(log, rest).ok_or("was changed or cut off after the run")?;
        header.check_output(output)
    }
}

fn or_default<'a>(value: &'a str, default: &'a str) -> &'a str {
    if value.is_empty() { default } else { value }
}

/// Whether the log that begins with `start` has a pass before its output, which could hold any line.
pub fn records_pass(start: &[u8]) -> bool {
    let end = memmem::find(start, START_OF_OUTPUT.trim().as_bytes()).unwrap_or(start.len());
    memmem::find(&start[..end], b"\nRESULT: pass\n").is_some()
}

/// What stands before the output, and all from the output on.
fn split_header(log: &[u8]) -> Option<(&[u8], &[u8])> {
    let end = memmem::find(log, START_OF_OUTPUT.as_bytes())?;
    Some((&log[..end], &log[end + START_OF_OUTPUT.len()..]))
}

/// The output with which `rest` starts, if `log` ends in its mark and the digest of all before.
fn intact_output<'a>(log: &[u8], rest: &'a [u8]) -> Option<&'a [u8]> {
    let last_line = memchr::memrchr(b'\n', log.strip_suffix(b"\n")?)? + 1;
    let digest = Digest::default().raw(&log[..last_line]).hex();
    rest.strip_suffix(format!("{END_OF_OUTPUT}{LAST_LINE}{digest}\n").as_bytes())
}

struct Header<'a>(HashMap<&'a str, &'a str>);

impl<'a> Header<'a> {
    fn parse(text: &'a str) -> Result<Self, String> {
        let mut lines = text.split('\n');
        if lines.next() != Some(FIRST_LINE) {
            return Err(format!("does not start with `{FIRST_LINE}`"));
        }
        let mut values = HashMap::new();
        for line in lines {
            let Some((key, value)) = line.split_once(": ") else {
                return Err(format!("has `{}` in its header", excerpt(line)));
            };
            if values.insert(key, value).is_some() {
                return Err(format!("has {} twice", excerpt(key)));
            }
        }
        Ok(Self(values))
    }

    fn get(&self, key: &str) -> Result<&'a str, String> {
        let value = self.0.get(key).copied();
        value.ok_or_else(|| format!("has no {key}"))
    }

    fn parsed<T>(&self, key: &str, parse: impl Fn(&str) -> Option<T>) -> Result<T, String> {
        let value = self.get(key)?;
        parse(value).ok_or_else(|| format!("has the invalid {key} `{}`", excerpt(value)))
    }

    fn require(&self, key: &str, is_valid: impl Fn(&str) -> bool) -> Result<(), String> {
        self.parsed(key, |value| is_valid(value).then_some(()))
    }

    /// Checks the values that only have to be well formed.
    fn check_forms(&self) -> Result<(), String> {
        self.require("RESULT", |value| value == "pass")?;
        self.require("ATTEMPT", |value| parse_count(value) >= Some(1))?;
        self.require("CANDIDATE_BEFORE", |value| !value.trim().is_empty())?;
        self.require("CANDIDATE_AFTER", |value| !value.trim().is_empty())?;
        self.require(OUTPUT_DIGEST, is_digest)?;
        self.require(INPUTS_DIGEST, |value| value == "none" || is_digest(value))?;
        if self.parsed("ENDED", time::parse_exact)? < self.parsed("STARTED", time::parse_exact)? {
            return Err("ended before it started".into());
        }
        Ok(())
    }

    fn check_output(&self, output: &[u8]) -> Result<(), String> {
        let size = self.parsed(OUTPUT_BYTES, parse_count)?;
        let redactions = self.parsed("REDACTIONS", parse_count)?;
        let is_as_recorded = if self.parsed("TRUNCATED", |value| value.parse().ok())? {
            output.len() == MAX_OUTPUT_BYTES
        } else if output.len() > MAX_OUTPUT_BYTES {
            false
        } else {
            redactions > 0
                || (output.len() == size
                    && Digest::default().raw(output).hex() == self.get(OUTPUT_DIGEST)?)
        };
        if !is_as_recorded {
            return Err("has another output than its header records".into());
        }
        Ok(())
    }
}

fn parse_count(text: &str) -> Option<usize> {
    is_digits(text).then(|| text.parse().ok())?
}
