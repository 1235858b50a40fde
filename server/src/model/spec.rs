//! A spec: its acceptance criteria, and its Requirement blocks with their deltas.

use super::ids::is_word_byte;
use crate::markdown::{Heading, lines, section_title, unwrap_markup};
use crate::text::{between, strip_bom, strip_prefix_any_case};

#[derive(Debug)]
pub struct Spec<'a> {
    /// Each id that the engine finds under `## Acceptance criteria`, with repeats.
    pub criteria: Vec<&'a str>,
    pub requirements: Vec<Requirement<'a>>,
}

/// What a block does to its capability's spec.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Change {
    #[default]
    Added,
    Modified,
    Removed,
}

/// The heading that a block stands under.
#[derive(Clone, Copy, Debug, Default)]
pub struct Delta<'a> {
    pub change: Change,
    /// None for the capability that is called like the workspace.
    pub capability: Option<&'a str>,
}

/// A heading, with the unfenced lines down to the next that is no deeper.
#[derive(Debug)]
pub struct Block<'a> {
    pub heading: &'a str,
    pub name: &'a str,
    pub text: &'a str,
}

#[derive(Debug)]
pub struct Requirement<'a> {
    pub block: Block<'a>,
    pub delta: Delta<'a>,
    pub scenarios: Vec<Block<'a>>,
    /// A scenario heading of another level than 4, in or right after the block.
    pub misplaced_scenario: Option<Block<'a>>,
}

impl<'a> Spec<'a> {
    pub fn parse(text: &'a str) -> Self {
        Self { criteria: criteria(text), requirements: requirements(strip_bom(text)) }
    }
}

/// Every `AC-` with three digits in `text`, even inside a longer word, with its offset.
pub fn criterion_substrings(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let found = memchr::memmem::find_iter(text.as_bytes(), "AC-").filter_map(|at| Some((at, text.get(at..at + 6)?)));
    found.filter(|(_, id)| super::is_digits(&id[3..]))
}

fn criteria(text: &str) -> Vec<&str> {
    let is_heading =
        |line: &str| section_title(line.trim()).is_some_and(|title| title.eq_ignore_ascii_case("acceptance criteria"));
    let section = text.split_inclusive('\n').skip_while(|line| !is_heading(line)).skip(1);
    let whole_ids = |line| {
        let is_in_word = move |at: usize| str::as_bytes(line).get(at).is_some_and(is_word_byte);
        criterion_substrings(line)
            .filter(move |&(at, id)| !is_in_word(at.wrapping_sub(1)) && !is_in_word(at + id.len()))
    };
    section.take_while(|line| section_title(line).is_none()).flat_map(whole_ids).map(|(_, id)| id).collect()
}

fn requirements(text: &str) -> Vec<Requirement<'_>> {
    let (mut found, mut delta) = (Vec::<Requirement>::new(), Delta::default());
    let (mut in_requirement, mut in_scenario, mut in_comment) = (false, false, false);
    for line in lines(text) {
        in_comment |= !line.fenced && line.text.trim_start().starts_with("<!--");
        let heading = line.prose().filter(|_| !in_comment).and_then(Heading::parse);
        in_comment = in_comment && !line.text.contains("-->");
        if let Some(heading) = heading {
            let (scenario, open) =
                (Block::titled("Scenario", line.text, heading), found.last_mut().filter(|_| in_requirement));
            in_scenario = if heading.level == 4 { scenario.is_some() } else { in_scenario && heading.level > 4 };
            match open {
                Some(open) if heading.level == 4 => open.scenarios.extend(scenario),
                Some(open) => open.misplaced_scenario = open.misplaced_scenario.take().or(scenario),
                None => {}
            }
            if heading.level <= 2 {
                delta = Delta::parse(heading.title).unwrap_or_default();
            }
            if heading.level <= 3 {
                let block = Block::titled("Requirement", line.text, heading).filter(|_| heading.level == 3);
                in_requirement = block.is_some();
                found.extend(block.map(|block| Requirement {
                    block,
                    delta,
                    scenarios: Vec::new(),
                    misplaced_scenario: None,
                }));
            }
        }
        if let Some(open) = found.last_mut().filter(|_| in_requirement && !line.is_blank()) {
            let blocks = open.scenarios.last_mut().filter(|_| in_scenario).into_iter().chain([&mut open.block]);
            blocks.for_each(|block| block.text = between(text, block.heading, line.text));
        }
    }
    found
}

impl<'a> Block<'a> {
    /// The block that starts on `line`, if its title is `word`, a colon and a name.
    fn titled(word: &str, line: &'a str, heading: Heading<'a>) -> Option<Self> {
        let name = strip_prefix_any_case(heading.title, word)?.trim_start().strip_prefix(':')?.trim();
        Some(Self { heading: line, name, text: line })
    }

    /// The name, or the heading if there is none to point at.
    pub fn place(&self) -> &'a str {
        if self.name.is_empty() { self.heading.trim() } else { self.name }
    }

    /// The words outside fenced code.
    pub fn words(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        crate::markdown::unfenced(self.text).flat_map(|line| line.split(|c: char| !c.is_alphanumeric()))
    }

    /// Whether two blocks say the same, whatever their layout and ticks.
    pub fn says_the_same_as(&self, other: &Block) -> bool {
        fn content<'a>(block: &Block<'a>) -> impl Iterator<Item = &'a str> {
            let items = block.text.lines().skip(1).map(|line| crate::markdown::list_item(line).unwrap_or(line));
            items.flat_map(str::split_whitespace)
        }
        content(self).eq(content(other))
    }
}

impl<'a> Delta<'a> {
    fn parse(title: &'a str) -> Option<Self> {
        let changes = [("ADDED", Change::Added), ("MODIFIED", Change::Modified), ("REMOVED", Change::Removed)];
        let (rest, change) =
            changes.into_iter().find_map(|(word, change)| Some((strip_prefix_any_case(title, word)?, change)))?;
        let rest = strip_prefix_any_case(rest.trim_start(), "Requirements")?;
        let named = strip_prefix_any_case(rest.trim_start_matches([' ', '\t', '—', '–', '-']), "capability:");
        Some(Self { change, capability: named.map(|name| unwrap_markup(name.trim())).filter(|name| !name.is_empty()) })
    }
}
