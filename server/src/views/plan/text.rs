//! A plan and a trace as lines of text. The shell paints them, and an editor also makes links of
//! their ids.

use serde::Serialize;
use textwrap::core::display_width;

use super::lanes::{self, Row};
use super::slices::{Plan, PlannedSlice, SliceState};
use super::sources::Reference;
use super::trace::{Criterion, Proof, Trace};
use crate::text::{escape_controls, excerpt, listed, wrap_to};
use crate::workspace::Location;

/// The columns of the longest state or proof, and of the gap after it.
const WORD_WIDTH: usize = 10;

/// What a piece of text means, from which a front end chooses its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Tone {
    Plain,
    Strong,
    Faint,
    Good,
    Active,
    Warning,
    Bad,
}

/// A part of a line. It has no control characters.
#[derive(Clone, Debug)]
pub struct Piece {
    pub text: String,
    pub tone: Tone,
    /// The place that it stands for.
    pub at: Option<Location>,
}

impl Piece {
    fn new(tone: Tone, text: impl AsRef<str>) -> Self {
        Self {
            text: escape_controls(text.as_ref()).into(),
            tone,
            at: None,
        }
    }

    fn link(tone: Tone, reference: &Reference) -> Self {
        Self::new(tone, excerpt(&reference.id)).leading_to(&reference.at)
    }

    fn leading_to(mut self, at: &Location) -> Self {
        self.at = Some(at.clone());
        self
    }
}

pub type Line = Vec<Piece>;

/// `name` is what to call the workspace.
pub fn plan_lines(plan: &Plan, name: &str, width: usize) -> Vec<Line> {
    let mut page = Page::new(name, &plan.summary(), &plan.problems, width);
    if plan.slices.is_empty() {
        return page.lines;
    }
    page.lines.push(Line::new());
    let (rows, lanes_width) = lanes::draw(&plan.slices).unwrap_or_else(|| {
        let note = "Too many slices branch off side by side to draw their lines.";
        page.add(&[], &[], vec![Piece::new(Tone::Faint, note)]);
        page.lines.push(Line::new());
        ((0..plan.slices.len()).map(row_without_lines).collect(), 1)
    });
    let id_width = id_width(plan.slices.iter().map(|slice| &slice.name));
    for row in rows {
        let slice = &plan.slices[row.slice];
        let tone = state_tone(slice.state);
        let rest = lanes_width - display_width(&row.before_mark) - 1;
        let mut lead = vec![
            Piece::new(Tone::Faint, &row.before_mark),
            Piece::new(tone, slice.state.mark().to_string()),
            Piece::new(Tone::Faint, format!("{:rest$} ", row.after_mark)),
        ];
        lead.extend(id_and_word(
            &slice.name,
            id_width,
            tone,
            slice.state.as_str(),
        ));
        let columns = line_width(&lead);
        let margin = Piece::new(Tone::Faint, format!("{:columns$}", row.below));
        let margin = [margin.leading_to(&slice.name.at)];
        page.add(&lead, &margin, vec![Piece::new(Tone::Plain, &slice.title)]);
        page.add(&margin, &margin, slice_details(slice));
        if !slice.questions.is_empty() {
            page.add(
                &margin,
                &margin,
                list(Tone::Warning, "open:", &slice.questions),
            );
        }
    }
    page.lines
}

fn row_without_lines(slice: usize) -> Row {
    Row {
        slice,
        before_mark: String::new(),
        after_mark: String::new(),
        below: String::new(),
    }
}

fn slice_details(slice: &PlannedSlice) -> Line {
    let mut facts = Vec::new();
    if !slice.satisfies.is_empty() {
        facts.push(format!("for {}", listed(&slice.satisfies)));
    }
    let needs = slice.depends_on.iter().chain(&slice.workspace_dependencies);
    let needs = listed(needs);
    if !needs.is_empty() {
        facts.push(format!("after {needs}"));
    }
    let mut line = vec![Piece::new(Tone::Faint, facts.join("; "))];
    if slice.cycle_through.is_some() {
        line.push(Piece::new(Tone::Bad, " (a cycle)"));
    }
    line
}

pub fn trace_lines(trace: &Trace, name: &str, width: usize) -> Vec<Line> {
    let mut page = Page::new(name, &trace.counts().describe(), &trace.problems, width);
    if trace.criteria.is_empty() {
        return page.lines;
    }
    page.lines.push(Line::new());
    let id_width = id_width(trace.criteria.iter().map(|criterion| &criterion.name));
    for criterion in &trace.criteria {
        let (proof, name) = (criterion.proof, &criterion.name);
        let tone = proof_tone(proof);
        let mut lead = vec![Piece::new(tone, format!("{} ", proof.mark()))];
        lead.extend(id_and_word(name, id_width, tone, proof.as_str()));
        let margin = Piece::new(Tone::Plain, " ".repeat(line_width(&lead)));
        let margin = [margin.leading_to(&name.at)];
        page.add(
            &lead,
            &margin,
            vec![Piece::new(Tone::Plain, &criterion.text)],
        );
        page.add(&margin, &margin, criterion_details(criterion));
    }
    page.lines.push(Line::new());
    for proof in Proof::ALL {
        if trace.criteria.iter().any(|it| it.proof == proof) {
            let meaning = format!("{} {}: {}", proof.mark(), proof.as_str(), proof.meaning());
            page.add(&[], &[], vec![Piece::new(Tone::Faint, meaning)]);
        }
    }
    page.lines
}

fn criterion_details(criterion: &Criterion) -> Line {
    let mut line = list(Tone::Faint, "by", &criterion.slices);
    if line.is_empty() {
        line.push(Piece::new(Tone::Warning, "in no slice"));
    }
    line.extend(list(Tone::Faint, "; gate", &criterion.gates));
    line.extend(list(Tone::Faint, "; see", &criterion.evidence));
    line
}

/// `label` and the `references`, or nothing if there are none.
fn list(tone: Tone, label: &str, references: &[Reference]) -> Line {
    let mut line = Line::new();
    for reference in references {
        let lead = if line.is_empty() { label } else { "," };
        line.push(Piece::new(tone, format!("{lead} ")));
        line.push(Piece::link(tone, reference));
    }
    line
}

/// One absurdly long id does not widen the column of all.
fn id_width<'a>(names: impl Iterator<Item = &'a Reference>) -> usize {
    let longest = names.map(|name| name.id.len()).max().unwrap_or(0);
    longest.min("SLICE-000000".len())
}

fn id_and_word(name: &Reference, id_width: usize, tone: Tone, word: &str) -> [Piece; 3] {
    let gap = " ".repeat(id_width.saturating_sub(name.id.len()) + 2);
    [
        Piece::link(Tone::Strong, name),
        Piece::new(Tone::Plain, gap),
        Piece::new(tone, format!("{word:WORD_WIDTH$}")),
    ]
}

const fn state_tone(state: SliceState) -> Tone {
    match state {
        SliceState::Built => Tone::Good,
        SliceState::Building => Tone::Active,
        SliceState::Ready => Tone::Plain,
        SliceState::Blocked | SliceState::Deferred => Tone::Faint,
    }
}

const fn proof_tone(proof: Proof) -> Tone {
    match proof {
        Proof::Proven => Tone::Good,
        Proof::Attested => Tone::Active,
        Proof::Stale => Tone::Warning,
        Proof::Unproven | Proof::NoGate => Tone::Bad,
    }
}

fn line_width(line: &[Piece]) -> usize {
    line.iter().map(|piece| display_width(&piece.text)).sum()
}

struct Page {
    lines: Vec<Line>,
    width: usize,
}

impl Page {
    fn new(name: &str, summary: &str, problems: &[String], width: usize) -> Self {
        let lines = Vec::new();
        let mut page = Self { lines, width };
        let summary = Piece::new(Tone::Plain, format!("  {summary}"));
        page.add(&[], &[], vec![Piece::new(Tone::Strong, name), summary]);
        for problem in problems {
            page.add(&[], &[], vec![Piece::new(Tone::Bad, format!("{problem}."))]);
        }
        page
    }

    /// Adds `body`, wrapped to fit, with `lead` before its first line and `margin` before the rest.
    fn add<'a>(&mut self, mut lead: &'a [Piece], margin: &'a [Piece], body: Line) {
        let text: String = body.iter().map(|piece| piece.text.as_str()).collect();
        let width = self.width.saturating_sub(line_width(lead));
        let mut pieces = body.iter().peekable();
        let (mut piece_start, mut row_end) = (0, 0);
        for row in wrap_to(&text, width) {
            let row_start = row_end + text[row_end..].find(row).unwrap_or(0);
            row_end = row_start + row.len();
            let mut line = lead.to_vec();
            while let Some(piece) = pieces.peek() {
                let piece_end = piece_start + piece.text.len();
                let part = text.get(piece_start.max(row_start)..piece_end.min(row_end));
                line.push(Piece {
                    text: part.unwrap_or_default().into(),
                    tone: piece.tone,
                    at: piece.at.clone(),
                });
                if piece_end > row_end {
                    break;
                }
                piece_start = piece_end;
                pieces.next();
            }
            line.retain(|piece| !piece.text.is_empty());
            if let Some(last) = line.last_mut() {
                last.text.truncate(last.text.trim_end().len());
            }
            self.lines.push(line);
            lead = margin;
        }
    }
}
