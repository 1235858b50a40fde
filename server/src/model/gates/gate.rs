//! One gate, and whether it is met.

use super::evidence::{self, AUTOMATIC_EVIDENCE, RunEvidence};
use super::re2;
use crate::markdown::strip_backticks;
use crate::model::attribute::{Attribute, id_and_title};
use crate::model::digest::Digest;
use crate::model::{ParseProblem, relative_path};

const CHECK: &str = "CHECK";
const EXPECT: &str = "EXPECT";
const CWD: &str = "CWD";
const EVIDENCE: &str = "EVIDENCE";
const INPUTS: &str = "INPUTS";
const RUN: &str = "RUN";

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
    /// The first of its lines that has the form of an attribute, and a name that is new to us.
    unknown_line: Option<&'a str>,
    /// The first attribute below that line. The engines that we know end the gate at the line.
    cut_off: Option<Attribute<'a>>,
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

/// Whether some engine that we know takes this line for an attribute, if only a misplaced one.
pub(super) fn is_known_attribute(attribute: Attribute) -> bool {
    [CHECK, EXPECT, CWD, EVIDENCE].contains(&attribute.name)
        || (attribute.is_indented && [INPUTS, RUN].contains(&attribute.name))
}

/// Whether `attribute` has a name, or a version of evidence, that is new to us.
pub(super) fn is_from_later_engine(attribute: Attribute) -> bool {
    if attribute.name == EVIDENCE
        && let Some(evidence) = attribute.value.strip_prefix(AUTOMATIC_EVIDENCE)
    {
        return evidence.split(';').next() != Some("v1");
    }
    !is_known_attribute(attribute)
}

/// The digest by which evidence and transcripts say what was run.
pub(super) fn definition_digest(check: &str, expect: &str, cwd: &str, inputs: &str) -> String {
    let mut parts = vec!["v1", check, expect, cwd];
    if !inputs.is_empty() {
        parts.extend(["inputs", inputs]);
    }
    Digest::default().raw(parts.join("\0")).hex()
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
            unknown_line: None,
            cut_off: None,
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
            _ => {
                self.unknown_line.get_or_insert(attribute.line);
                return;
            }
        }
        if self.unknown_line.is_some() && attribute.is_indented {
            self.cut_off.get_or_insert(attribute);
        }
    }

    /// What the engines that we know make of a line such as `NOTE: slow` above an attribute.
    pub fn cut_off_problem(&self) -> Option<ParseProblem<'a>> {
        let mut problem = self.cut_off?.orphan_problem("gate", self.unknown_line);
        problem.help =
            "a line that is no known attribute ends the gate, so move that one last".into();
        Some(problem)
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
        self.has_evidence_for("") || self.has_evidence_for(self.inputs)
    }

    /// Whether the evidence comes from an engine that passed over the gate's `INPUTS`.
    pub fn has_evidence_without_inputs(&self) -> bool {
        !self.inputs.is_empty() && self.has_evidence_for("")
    }

    fn has_evidence_for(&self, inputs: &str) -> bool {
        RunEvidence::parse(self.evidence).is_some_and(|run| {
            run.definition == definition_digest(self.check, self.expect, self.cwd, inputs)
        })
    }

    /// The run by which the gate is met. None for a manual gate.
    pub fn successful_run(&self) -> Option<RunEvidence<'a>> {
        if !self.is_runnable() || self.progress() != GateProgress::Met {
            return None;
        }
        RunEvidence::parse(self.evidence)
    }

    /// Whether this is a manual gate whose evidence says nothing of what was seen.
    pub fn has_placeholder_evidence(&self) -> bool {
        !self.is_runnable() && evidence::is_placeholder(self.evidence, self.id, self.title)
    }
}
