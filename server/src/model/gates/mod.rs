//! `gates.md`, the ledger of what must be shown to hold, and the table in `test-plan.md` that
//! approves its commands.

mod gate;
mod misspelt;
mod preflight;
mod re2;

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};

pub use gate::{Gate, Standing};
use misspelt::{EMPHASIS, MisspeltGate};
pub use preflight::{Approval, Preflight, directory};

use super::ParseProblem;
use super::attribute::{Attribute, id_flaw};
use crate::markdown::{Examples, unfenced};
use crate::text::{Span, excerpt};

const ABANDON: &str = "ABANDON";

#[derive(Debug, Default)]
pub struct Ledger<'a> {
    pub gates: Vec<Gate<'a>>,
    /// The id on each `ABANDON:` line.
    pub abandoned: Vec<&'a str>,
    /// Empty unless the ledger is malformed.
    pub problems: Vec<ParseProblem<'a>>,
    /// The lines that were meant as gates, and that the engine passes over. Those that matter to it
    /// are flaws too.
    pub unread: Vec<ParseProblem<'a>>,
    /// The first sign that a later engine wrote the file.
    pub later_mark: Option<&'a str>,
}

/// What an attribute would belong to.
#[derive(Clone, Copy, Debug)]
enum Above<'a> {
    Gate,
    /// The line that ended the last gate, if there was one.
    Prose(Option<&'a str>),
    /// The last of the misspelt gates.
    Misspelt,
    /// Nothing, and that is reported.
    Orphan,
}

impl<'a> Ledger<'a> {
    pub fn parse(text: &'a str) -> Self {
        let (mut ledger, mut above, mut misspelt) = (
            Self::default(),
            Above::Prose(None),
            Vec::<MisspeltGate>::new(),
        );
        for line in unfenced(text).filter(|line| !line.trim().is_empty()) {
            if let Some(gate) = Gate::parse(line) {
                ledger.gates.push(gate);
                above = Above::Gate;
                continue;
            }
            let attribute = Attribute::parse(line);
            above = match (attribute, above) {
                (Some(abandon), _) if is_abandon(abandon) => {
                    ledger.abandon(abandon);
                    above
                }
                (Some(attribute), Above::Gate)
                    if attribute.is_indented || gate::is_known(attribute.name) =>
                {
                    ledger.attach(attribute);
                    above
                }
                (Some(attribute), _) if gate::is_known(attribute.name) => {
                    match (above, misspelt.last_mut()) {
                        (Above::Misspelt, Some(gate)) => gate.is_relied_on = true,
                        (Above::Prose(closer), _) => ledger.orphan(attribute, closer),
                        _ => {}
                    }
                    Above::Orphan
                }
                _ => match (MisspeltGate::parse(line), above) {
                    (Some(gate), _) => {
                        misspelt.push(gate);
                        Above::Misspelt
                    }
                    (None, Above::Gate) => Above::Prose(Some(line)),
                    (None, _) => above,
                },
            };
        }
        ledger.cross_check(text, misspelt);
        ledger
    }

    fn attach(&mut self, attribute: Attribute<'a>) {
        self.problems
            .extend((!attribute.is_indented).then(|| attribute.unindented_flaw()));
        self.later_mark = self
            .later_mark
            .or(gate::is_from_later_engine(attribute).then_some(attribute.name));
        self.gates
            .last_mut()
            .into_iter()
            .for_each(|gate| gate.set(attribute));
    }

    fn orphan(&mut self, attribute: Attribute<'a>, closer: Option<&'a str>) {
        self.problems.push(attribute.orphan_flaw("gate", closer));
        self.gates
            .last_mut()
            .into_iter()
            .for_each(|gate| gate.may_lack_attributes = true);
    }

    fn abandon(&mut self, line: Attribute<'a>) {
        let (id, reason) = line
            .value
            .split_once([' ', '\t'])
            .unwrap_or((line.value, ""));
        if line.is_indented {
            let flaw = ParseProblem::new(
                line.name,
                format!("`{ABANDON}:` is indented"),
                "start the line with it",
            );
            self.problems
                .push(flaw.respell(line.line, line.line.trim_start()));
        } else if reason.is_empty() {
            self.problems.push(ParseProblem::new(
                line.place(),
                "a gate is abandoned without a reason",
                "write the id, then why",
            ));
        } else {
            self.abandoned.push(id);
        }
    }

    fn cross_check(&mut self, text: &'a str, mut misspelt: Vec<MisspeltGate<'a>>) {
        let mut places: HashMap<&str, usize> = HashMap::new();
        for (place, gate) in self.gates.iter().enumerate() {
            let first = *places.entry(gate.id).or_insert(place);
            self.problems.extend(id_flaw(
                gate.id,
                (first < place).then(|| self.gates[first].id),
            ));
            self.problems.extend(gate.problems());
        }
        let meant: HashMap<&str, usize> = misspelt
            .iter()
            .enumerate()
            .map(|(place, gate)| (gate.id, place))
            .collect();
        // The engine reads `- [ ] **G1**: held` as a gate, but one that is called `**G1**`.
        let emphasised = self
            .gates
            .iter()
            .filter(|gate| gate.id.starts_with(EMPHASIS));
        let emphasised: HashMap<&str, &str> = emphasised
            .map(|gate| (gate.id.trim_matches(EMPHASIS), gate.id))
            .collect();
        let mut blamed = HashSet::new();
        for &id in &self.abandoned {
            match (places.get(id), meant.get(id)) {
                (Some(&place), _) => self.gates[place].abandoned_at = Some(id),
                (None, Some(&place)) => misspelt[place].is_relied_on = true,
                (None, None) if emphasised.contains_key(id) => {
                    if blamed.insert(id) {
                        self.problems.push(emphasis_flaw(emphasised[id], id));
                    }
                }
                (None, None) => {
                    let flaw = |help| {
                        ParseProblem::new(id, format!("no gate is called `{}`", excerpt(id)), help)
                    };
                    self.problems.push(
                        match id
                            .strip_suffix(':')
                            .filter(|bare| places.contains_key(bare))
                        {
                            Some(bare) => flaw("the colon counts as part of the id, so remove it")
                                .respell(id, bare),
                            None => flaw("name a gate of this file, or remove the line"),
                        },
                    );
                }
            }
        }
        let examples = LazyCell::new(|| Examples::new(text));
        for gate in misspelt {
            let is_known = places.contains_key(gate.id) || emphasised.contains_key(gate.id);
            if gate.is_plain && !is_known && !examples.hold(Span::locate(gate.id, text).start) {
                self.unread.push(gate.flaw.clone());
            }
            if gate.is_relied_on || self.gates.is_empty() {
                self.problems.push(gate.flaw);
            }
        }
        if self.gates.is_empty() && self.problems.is_empty() {
            self.problems.push(ParseProblem::in_file(
                text,
                "there are no gates",
                "write each as `- [ ] AC-001: what must hold`",
            ));
        }
    }
}

fn emphasis_flaw<'a>(written: &'a str, abandoned: &'a str) -> ParseProblem<'a> {
    let bare = excerpt(abandoned);
    let problem = format!(
        "the engine takes the emphasis for part of the id, so it finds no gate {bare} to abandon"
    );
    ParseProblem::new(written, problem, format!("write the id bare, as `{bare}`"))
        .related(abandoned, "abandoned here")
        .respell(written, abandoned)
}

/// At column 0 and without its blank, the word is prose.
fn is_abandon(line: Attribute) -> bool {
    line.name == ABANDON && (line.is_indented || line.line[ABANDON.len()..].starts_with(": "))
}
