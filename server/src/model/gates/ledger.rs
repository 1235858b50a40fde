//! Reading `gates.md`.

use std::collections::{HashMap, HashSet};

use super::gate::{self, Gate};
use super::misspelt::MisspeltGate;
use crate::markdown::{MARKUP_CHARS, Scan};
use crate::model::ParseProblem;
use crate::model::attribute::{Attribute, id_problem};
use crate::text::excerpt;

const ABANDON: &str = "ABANDON";

#[derive(Debug, Default)]
pub struct Ledger<'a> {
    pub gates: Vec<Gate<'a>>,
    /// The id on each `ABANDON:` line.
    pub abandoned: Vec<&'a str>,
    /// Empty unless the ledger is malformed.
    pub problems: Vec<ParseProblem<'a>>,
    /// The lines that were meant as gates, and that the engine passes over. Those that make the
    /// ledger malformed are in `problems` too.
    pub unread: Vec<ParseProblem<'a>>,
    /// The name of the first attribute that is new to us, or whose evidence is.
    pub unknown_attribute: Option<&'a str>,
}

impl<'a> Ledger<'a> {
    /// Reads a text that is no document, such as one that is about to be written.
    pub fn parse(text: &'a str) -> Self {
        Self::read(&Scan::new(text))
    }

    pub fn read(scan: &Scan<'a>) -> Self {
        let mut reader = LedgerReader::default();
        for line in scan.unfenced() {
            if !line.trim().is_empty() {
                reader.read_line(line);
            }
        }
        reader.finish(scan)
    }
}

/// What the next attribute would belong to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Parent {
    /// The last of the gates.
    Gate,
    /// The last of the misspelt gates.
    MisspeltGate,
    #[default]
    Missing,
    /// Nothing, but an attribute above has been reported for that already.
    Reported,
}

#[derive(Default)]
struct LedgerReader<'a> {
    ledger: Ledger<'a>,
    misspelt: Vec<MisspeltGate<'a>>,
    parent: Parent,
    /// The line of prose that ended the last gate.
    ending_line: Option<&'a str>,
    /// The index of the first gate with each id.
    index_by_id: HashMap<&'a str, usize>,
    /// Each id that has emphasis, by its bare form. The engine reads `- [ ] **G1**: held` as a
    /// gate, but one that is called `**G1**`.
    emphasised_ids: HashMap<&'a str, &'a str>,
}

impl<'a> LedgerReader<'a> {
    fn read_line(&mut self, line: &'a str) {
        if let Some(gate) = Gate::parse(line) {
            self.ledger.gates.push(gate);
            self.parent = Parent::Gate;
            return;
        }
        let Some(attribute) = Attribute::parse(line) else {
            return self.read_prose(line);
        };
        let is_known = gate::is_known_attribute(attribute);
        if is_abandon(attribute) {
            self.read_abandon(attribute);
        } else if self.parent == Parent::Gate && (attribute.is_indented || is_known) {
            self.read_attribute(attribute);
        } else if is_known {
            self.read_orphan(attribute);
        } else {
            self.read_prose(line);
        }
    }

    fn read_prose(&mut self, line: &'a str) {
        if let Some(gate) = MisspeltGate::parse(line) {
            self.misspelt.push(gate);
            self.parent = Parent::MisspeltGate;
        } else if self.parent == Parent::Gate {
            self.parent = Parent::Missing;
            self.ending_line = Some(line);
        }
    }

    fn read_attribute(&mut self, attribute: Attribute<'a>) {
        if !attribute.is_indented {
            self.ledger.problems.push(attribute.unindented_problem());
        }
        if self.ledger.unknown_attribute.is_none() && gate::is_from_later_engine(attribute) {
            self.ledger.unknown_attribute = Some(attribute.name);
        }
        if let Some(gate) = self.ledger.gates.last_mut() {
            gate.set(attribute);
        }
    }

    /// Takes an attribute that the engine gives to no gate.
    fn read_orphan(&mut self, attribute: Attribute<'a>) {
        match self.parent {
            Parent::MisspeltGate => {
                if let Some(gate) = self.misspelt.last_mut() {
                    gate.is_relied_on = true;
                }
            }
            Parent::Missing => {
                self.ledger
                    .problems
                    .push(attribute.orphan_problem("gate", self.ending_line));
                if let Some(gate) = self.ledger.gates.last_mut() {
                    gate.may_lack_attributes = true;
                }
            }
            Parent::Gate | Parent::Reported => {}
        }
        self.parent = Parent::Reported;
    }

    fn read_abandon(&mut self, attribute: Attribute<'a>) {
        if attribute.is_indented {
            let message = format!("`{ABANDON}:` is indented");
            let problem = ParseProblem::new(attribute.name, message, "start the line with it")
                .respell(attribute.line, attribute.line.trim_start());
            self.ledger.problems.push(problem);
        } else if let Some((id, _reason)) = attribute.value.split_once([' ', '\t']) {
            self.ledger.abandoned.push(id);
        } else {
            let message = "a gate is abandoned without a reason";
            self.ledger.problems.push(ParseProblem::new(
                attribute.place(),
                message,
                "write the id, then why",
            ));
        }
    }

    fn finish(mut self, scan: &Scan<'a>) -> Ledger<'a> {
        self.check_gates();
        self.resolve_abandoned();
        self.report_misspelt_gates(scan);
        if self.ledger.gates.is_empty() && self.ledger.problems.is_empty() {
            let help = "write each as `- [ ] AC-001: what must hold`";
            self.ledger.problems.push(ParseProblem::in_file(
                scan.text(),
                "there are no gates",
                help,
            ));
        }
        self.ledger
    }

    /// Reports what is wrong with each gate, and indexes the ids.
    fn check_gates(&mut self) {
        let gates = &self.ledger.gates;
        for (index, gate) in gates.iter().enumerate() {
            let earlier = self.index_by_id.get(gate.id).map(|&first| gates[first].id);
            if earlier.is_none() {
                self.index_by_id.insert(gate.id, index);
            }
            if gate.id.starts_with(MARKUP_CHARS) {
                self.emphasised_ids
                    .insert(gate.id.trim_matches(MARKUP_CHARS), gate.id);
            }
            if let Some(problem) = id_problem(gate.id, earlier) {
                self.ledger.problems.push(problem);
            }
            self.ledger.problems.extend(gate.problems());
        }
    }

    /// Finds the gate that each `ABANDON:` line names.
    fn resolve_abandoned(&mut self) {
        let mut misspelt_by_id = HashMap::new();
        for (index, gate) in self.misspelt.iter().enumerate() {
            misspelt_by_id.insert(gate.id, index);
        }
        let mut reported = HashSet::new();
        for &id in &self.ledger.abandoned {
            if let Some(&index) = self.index_by_id.get(id) {
                self.ledger.gates[index].abandoned_at = Some(id);
            } else if let Some(&index) = misspelt_by_id.get(id) {
                self.misspelt[index].is_relied_on = true;
            } else if let Some(written) = self.emphasised_ids.get(id) {
                if reported.insert(id) {
                    self.ledger.problems.push(emphasis_problem(written, id));
                }
            } else {
                self.ledger.problems.push(self.unknown_gate_problem(id));
            }
        }
    }

    fn unknown_gate_problem(&self, id: &'a str) -> ParseProblem<'a> {
        let message = format!("no gate is called `{}`", excerpt(id));
        if let Some(bare) = id.strip_suffix(':')
            && self.index_by_id.contains_key(bare)
        {
            let help = "the colon counts as part of the id, so remove it";
            return ParseProblem::new(id, message, help).respell(id, bare);
        }
        ParseProblem::new(id, message, "name a gate of this file, or remove the line")
    }

    fn report_misspelt_gates(&mut self, scan: &Scan<'a>) {
        for gate in &self.misspelt {
            let is_defined =
                self.index_by_id.contains_key(gate.id) || self.emphasised_ids.contains_key(gate.id);
            let is_example = scan.is_example(gate.id);
            if gate.is_unambiguous && !is_defined && !is_example {
                self.ledger.unread.push(gate.problem.clone());
            }
            if gate.is_relied_on || self.ledger.gates.is_empty() {
                self.ledger.problems.push(gate.problem.clone());
            }
        }
    }
}

fn emphasis_problem<'a>(written: &'a str, abandoned: &'a str) -> ParseProblem<'a> {
    let bare = excerpt(abandoned);
    let message = format!(
        "the engine takes the emphasis for part of the id, so it finds no gate {bare} to abandon"
    );
    ParseProblem::new(written, message, format!("write the id bare, as `{bare}`"))
        .related(abandoned, "abandoned here")
        .respell(written, abandoned)
}

/// At column 0 the engine wants a blank after the colon, so `ABANDON:G1` there is prose.
fn is_abandon(attribute: Attribute) -> bool {
    attribute.name == ABANDON
        && (attribute.is_indented || attribute.line[ABANDON.len()..].starts_with(": "))
}
