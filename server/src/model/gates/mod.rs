//! `gates.md`, the ledger of what must be shown to hold, and the table in `test-plan.md` that approves its commands.

mod gate;
mod preflight;
mod re2;

use std::collections::HashMap;

pub use gate::{Gate, Standing};
pub use preflight::{Approval, Preflight, directory};

use super::ParseProblem;
use super::attribute::{Attribute, id_and_title, id_flaw};
use crate::markdown::{list_item, unfenced, unwrap_markup};
use crate::text::{excerpt, strip_bom};

const ABANDON: &str = "ABANDON";

#[derive(Debug, Default)]
pub struct Ledger<'a> {
    pub gates: Vec<Gate<'a>>,
    /// The id on each `ABANDON:` line.
    pub abandoned: Vec<&'a str>,
    /// Empty unless the ledger is malformed.
    pub flaws: Vec<ParseProblem<'a>>,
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

/// A line that was meant as a gate. The engine takes it for prose, which matters only if something relies on it.
struct Misspelt<'a> {
    id: &'a str,
    flaw: ParseProblem<'a>,
    is_relied_on: bool,
}

impl<'a> Ledger<'a> {
    pub fn parse(text: &'a str) -> Self {
        let (mut ledger, mut above, mut misspelt) = (Self::default(), Above::Prose(None), Vec::<Misspelt>::new());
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
                (Some(attribute), Above::Gate) if attribute.is_indented || gate::is_known(attribute.name) => {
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
                _ => match (Misspelt::parse(line), above) {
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
        self.flaws.extend((!attribute.is_indented).then(|| attribute.unindented_flaw()));
        self.later_mark = self.later_mark.or(gate::is_from_later_engine(attribute).then_some(attribute.name));
        self.gates.last_mut().into_iter().for_each(|gate| gate.set(attribute));
    }

    fn orphan(&mut self, attribute: Attribute<'a>, closer: Option<&'a str>) {
        self.flaws.push(attribute.orphan_flaw("gate", closer));
        self.gates.last_mut().into_iter().for_each(|gate| gate.may_lack_attributes = true);
    }

    fn abandon(&mut self, line: Attribute<'a>) {
        let (id, reason) = line.value.split_once([' ', '\t']).unwrap_or((line.value, ""));
        if line.is_indented {
            let flaw = ParseProblem::new(line.name, format!("`{ABANDON}:` is indented"), "start the line with it");
            self.flaws.push(flaw.respell(line.line, line.line.trim_start()));
        } else if reason.is_empty() {
            self.flaws.push(ParseProblem::new(
                line.place(),
                "a gate is abandoned without a reason",
                "write the id, then why",
            ));
        } else {
            self.abandoned.push(id);
        }
    }

    fn cross_check(&mut self, text: &'a str, mut misspelt: Vec<Misspelt<'a>>) {
        let mut places: HashMap<&str, usize> = HashMap::new();
        for (place, gate) in self.gates.iter().enumerate() {
            let first = *places.entry(gate.id).or_insert(place);
            self.flaws.extend(id_flaw(gate.id, (first < place).then(|| self.gates[first].id)));
            self.flaws.extend(gate.flaws());
        }
        let meant: HashMap<&str, usize> = misspelt.iter().enumerate().map(|(place, gate)| (gate.id, place)).collect();
        for &id in &self.abandoned {
            match (places.get(id), meant.get(id)) {
                (Some(&place), _) => self.gates[place].abandoned_at = Some(id),
                (None, Some(&place)) => misspelt[place].is_relied_on = true,
                (None, None) => {
                    let flaw = |help| ParseProblem::new(id, format!("no gate is called `{}`", excerpt(id)), help);
                    self.flaws.push(match id.strip_suffix(':').filter(|bare| places.contains_key(bare)) {
                        Some(bare) => flaw("the colon counts as part of the id, so remove it").respell(id, bare),
                        None => flaw("name a gate of this file, or remove the line"),
                    });
                }
            }
        }
        let reported = misspelt.into_iter().filter(|gate| gate.is_relied_on || self.gates.is_empty());
        self.flaws.extend(reported.map(|gate| gate.flaw));
        if self.gates.is_empty() && self.flaws.is_empty() {
            self.flaws.push(ParseProblem::in_file(
                text,
                "there are no gates",
                "write each as `- [ ] AC-001: what must hold`",
            ));
        }
    }
}

/// At column 0 and without its blank, the word is prose.
fn is_abandon(line: Attribute) -> bool {
    line.name == ABANDON && (line.is_indented || line.line[ABANDON.len()..].starts_with(": "))
}

impl<'a> Misspelt<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let visible = strip_bom(line);
        let item = list_item(visible)?;
        let item = ["[]", "[ ]", "[x]", "[X]"].iter().find_map(|mark| item.strip_prefix(mark)).unwrap_or(item);
        let lead = &visible[..visible.len() - item.len()];
        let (id, title) = id_and_title(item.trim_start()).filter(|_| lead.contains('['))?;
        let (id, tick) = (unwrap_markup(id), if lead.contains(['x', 'X']) { 'x' } else { ' ' });
        let cause = "a gate is `- [ ] `, its id, a colon and a blank";
        let flaw = ParseProblem::near_miss(line, "a gate", cause, format!("- [{tick}] {id}: {}", title.trim_start()));
        Some(Self { id, flaw, is_relied_on: false })
    }
}
