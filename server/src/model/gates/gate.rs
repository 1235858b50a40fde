//! One gate, and whether it is met.

use super::re2;
use crate::markdown::strip_backticks;
use crate::model::attribute::{Attribute, id_and_title};
use crate::model::digest::{Digest, is_digest};
use crate::model::{ParseProblem, is_digits, relative_path};

const CHECK: &str = "CHECK";
const EXPECT: &str = "EXPECT";
const CWD: &str = "CWD";
const EVIDENCE: &str = "EVIDENCE";
const INPUTS: &str = "INPUTS";
const RUN: &str = "RUN";

/// How the evidence starts that the engine writes after it has run a gate.
const AUTOMATIC_EVIDENCE: &str = "automatic-evidence=";
/// What precedes the digest of the `INPUTS` files in that evidence.
const INPUTS_DIGEST: &str = "; inputs=";

/// A gate with its attributes. A value is empty if its attribute is absent.
#[derive(Clone, Debug)]
pub struct Gate<'a> {
    pub id: &'a str,
    pub title: &'a str,
    pub is_ticked: bool,
    pub check: &'a str,
    pub expect: &'a str,
    pub cwd: &'a str,
    pub evidence: &'a str,
    /// The project files on which the evidence depends. Only newer engines know it.
    pub inputs: &'a str,
    /// Who runs the gate. Only newer engines know it.
    pub run: &'a str,
    /// The id on the line that abandons it.
    pub abandoned_at: Option<&'a str>,
    /// Whether attributes that belong to no gate follow it.
    pub(super) may_lack_attributes: bool,
}

/// How far a gate has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GateProgress {
    Met,
    Unticked,
    /// A manual gate is ticked, and does not say why.
    WithoutEvidence,
    /// A runnable gate is ticked, and its evidence is not the engine's.
    NotRun,
    /// The engine wrote the evidence, but for another definition or in another form.
    Outdated,
}

/// Whether every engine knows the attribute `name`.
pub(super) fn is_known_attribute(name: &str) -> bool {
    [CHECK, EXPECT, CWD, EVIDENCE].contains(&name)
}

/// Whether `attribute` has a name, or a version of evidence, that is new to us.
pub(super) fn is_from_later_engine(attribute: Attribute) -> bool {
    if attribute.name == EVIDENCE
        && let Some(evidence) = attribute.value.strip_prefix(AUTOMATIC_EVIDENCE)
    {
        return evidence.split(';').next() != Some("v1");
    }
    !is_known_attribute(attribute.name) && ![INPUTS, RUN].contains(&attribute.name)
}

impl<'a> Gate<'a> {
    /// The gate on a line such as `- [x] G1: The tests pass`.
    pub(super) fn parse(line: &'a str) -> Option<Self> {
        let (checkbox, item) = line.trim_ascii_start().split_at_checked("- [ ] ".len())?;
        let is_ticked = match checkbox {
            "- [ ] " => false,
            "- [x] " | "- [X] " => true,
            _ => return None,
        };
        let (id, title) = id_and_title(item)?;
        // Even an empty value must be a slice of the file, so that it has a place.
        let absent = &id[id.len()..];
        Some(Self {
            id,
            title: title.strip_prefix(' ')?.trim(),
            is_ticked,
            check: absent,
            expect: absent,
            cwd: absent,
            evidence: absent,
            inputs: absent,
            run: absent,
            abandoned_at: None,
            may_lack_attributes: false,
        })
    }

    pub(super) fn set(&mut self, attribute: Attribute<'a>) {
        let value = attribute.value;
        match attribute.name {
            CHECK => self.check = strip_backticks(value).unwrap_or(value),
            EXPECT => self.expect = value,
            CWD => self.cwd = value,
            EVIDENCE => self.evidence = value,
            INPUTS => self.inputs = value,
            RUN => self.run = value,
            _ => {}
        }
    }

    pub const fn is_runnable(&self) -> bool {
        !self.check.is_empty() && !self.expect.is_empty()
    }

    /// Whether the gate says what its writer meant, so that it is worth judging.
    pub fn is_whole(&self) -> bool {
        !self.may_lack_attributes && self.problems().is_empty()
    }

    pub(super) fn problems(&self) -> Vec<ParseProblem<'a>> {
        let mut problems = Vec::new();
        if self.check.is_empty() != self.expect.is_empty() && !self.may_lack_attributes {
            problems.push(self.missing_attribute_problem());
        }
        if let Some(pattern) = re2::pattern_of(self.expect)
            && let Err(cause) = re2::validate(pattern)
        {
            let message = format!("the pattern is not valid RE2: {cause}");
            let help = "mend it, or remove the outer slashes to expect plain text";
            problems.push(ParseProblem::new(self.expect, message, help));
        }
        if relative_path::may_escape(self.cwd) {
            let message = format!("`{CWD}:` may lead out of the project");
            let help = "write a relative path without `..`";
            problems.push(ParseProblem::new(self.cwd, message, help));
        }
        problems
    }

    fn missing_attribute_problem(&self) -> ParseProblem<'a> {
        let (present, missing) = if self.check.is_empty() {
            (EXPECT, CHECK)
        } else {
            (CHECK, EXPECT)
        };
        let message = format!("the gate has `{present}:` but no `{missing}:`");
        let help = format!("add `{missing}:`, or remove `{present}:` to make it a manual gate");
        ParseProblem::new(self.id, message, help)
    }

    pub fn progress(&self) -> GateProgress {
        if !self.is_ticked {
            return GateProgress::Unticked;
        }
        if !self.is_runnable() {
            return match self.evidence {
                "" | "pending" => GateProgress::WithoutEvidence,
                _ => GateProgress::Met,
            };
        }
        if !self.evidence.starts_with(AUTOMATIC_EVIDENCE) {
            GateProgress::NotRun
        } else if self.has_current_evidence() {
            GateProgress::Met
        } else {
            GateProgress::Outdated
        }
    }

    /// Whether the evidence records a successful run of the gate as it is defined now. An older
    /// engine ignores `INPUTS`, so its evidence counts too.
    fn has_current_evidence(&self) -> bool {
        let definition = ["v1", self.check, self.expect, self.cwd].join("\0");
        if self.has_evidence_for(&definition) {
            return true;
        }
        !self.inputs.is_empty()
            && self.has_evidence_for(&format!("{definition}\0inputs\0{}", self.inputs))
    }

    /// Whether the evidence holds only while the files under `INPUTS` stay the same.
    pub fn is_bound_to_inputs(&self) -> bool {
        self.is_runnable() && !self.inputs.is_empty() && self.evidence.contains(INPUTS_DIGEST)
    }

    fn has_evidence_for(&self, definition: &str) -> bool {
        let digest = Digest::default().raw(definition).hex();
        let start =
            format!("{AUTOMATIC_EVIDENCE}v1; def={digest}; exit=0; expect=matched; output-sha256=");
        let Some(rest) = self.evidence.strip_prefix(&start) else {
            return false;
        };
        let Some((output_digest, rest)) = rest.split_once("; output-bytes=") else {
            return false;
        };
        let Some((rest, time)) = rest.split_once("; at=") else {
            return false;
        };
        let output_bytes = match rest.split_once(INPUTS_DIGEST) {
            Some((output_bytes, inputs_digest)) if is_digest(inputs_digest) => output_bytes,
            _ => rest,
        };
        is_digest(output_digest)
            && is_digits(output_bytes)
            && !time.is_empty()
            && !time.contains(char::is_whitespace)
    }
}
