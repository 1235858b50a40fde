//! A question written as a `## ID` heading with fields under it.

use super::{Name, Status};
use crate::markdown::{Field, Heading, Line, indent, section_title, unwrap_markup};
use crate::model::NearMiss;
use crate::model::near_miss::field_line;
use crate::text::{between, strip_prefix_any_case};

/// A `##` section of `questions.md`.
#[derive(Debug)]
pub struct Block<'a> {
    pub heading: Line<'a>,
    pub id: &'a str,
    /// From the heading to the end of the last line that is not blank.
    pub extent: &'a str,
    /// Why the engine would not see the heading.
    pub near_miss: Option<NearMiss<'a>>,
    pub fields: Vec<BlockField<'a>>,
}

/// A field of a block, with the lines that continue it.
#[derive(Debug)]
pub struct BlockField<'a> {
    /// None for a key that DevRites does not define.
    pub name: Option<Name>,
    pub key: &'a str,
    /// The part of the value that is on the key's line.
    pub value: &'a str,
    /// The value with its continuation lines.
    pub full_value: &'a str,
    pub first: Line<'a>,
    pub last: Line<'a>,
    /// Whether it stands at column 0 with a plain key, as the engine wants.
    pub is_exact: bool,
}

impl<'a> Block<'a> {
    /// Every block in `lines`, which are those of `text`.
    pub(super) fn find_all(text: &'a str, lines: &[Line<'a>]) -> Vec<Self> {
        let (mut starts, mut section) = (Vec::new(), None);
        for (number, line) in lines.iter().enumerate().filter(|(_, line)| !line.fenced) {
            if let Some(title) = section_title(line.text).or((line.text == "##").then_some("")) {
                section = Some(first_word(title));
                starts.push(number);
            } else if is_misspelt_start(&lines[number..], section.filter(|id| has_question_prefix(id))) {
                starts.push(number);
            }
        }
        let ends = starts.iter().skip(1).copied().chain([lines.len()]);
        starts.iter().zip(ends).filter_map(|(&start, end)| Self::parse(text, &lines[start..end])).collect()
    }

    fn parse(text: &'a str, lines: &[Line<'a>]) -> Option<Self> {
        let (&heading, body) = lines.split_first()?;
        let title = Heading::parse_lenient(heading.text)?.title;
        let written = Some(first_word(title)).filter(|id| !id.is_empty())?;
        let id = id_in(title);
        let is_seen = !has_question_prefix(id) || strip_prefix_any_case(heading.text, "## q-").is_some();
        let near_miss = (!is_seen).then(|| {
            let opener = unwrap_markup(written).strip_suffix(id).unwrap_or_default();
            let respelt = format!("## {id}{}", title[written.len()..].replacen(opener, "", 1));
            NearMiss::new(heading.text, "a question", "it wants `##`, one space and the bare id", respelt)
        });
        let last = lines.iter().rfind(|line| !line.is_blank())?;
        Some(Self {
            heading,
            id,
            extent: between(text, heading.text, last.text),
            near_miss,
            fields: fields(text, body),
        })
    }

    /// Each field called `name`: the exact ones, or if there are none, the near misses.
    pub fn all(&self, name: Name) -> impl Iterator<Item = &BlockField<'a>> {
        let named = move || self.fields.iter().filter(move |field| field.name == Some(name));
        let has_exact = named().any(|field| field.is_exact);
        named().filter(move |field| field.is_exact == has_exact)
    }

    /// The field that counts for `name`: the last.
    pub fn get(&self, name: Name) -> Option<&BlockField<'a>> {
        self.all(name).last()
    }

    /// The line after which a new field goes.
    pub fn last_field_line(&self) -> Line<'a> {
        self.fields.last().map_or(self.heading, |field| field.last)
    }

    pub(super) fn looks_like_question(&self) -> bool {
        has_question_prefix(self.id) || (self.get(Name::Status).is_some() && self.get(Name::Gate).is_some())
    }
}

impl<'a> BlockField<'a> {
    fn parse(line: Line<'a>) -> Option<Self> {
        let Field { lead, key, value, .. } = Field::parse(line.prose()?)?;
        let name = Name::parse(key);
        let after_key = line.text.strip_prefix(key).and_then(|rest| rest.strip_prefix(':'));
        let is_exact = match name {
            Some(name) => after_key.is_some() && key.eq_ignore_ascii_case(name.as_str()),
            None => {
                let is_word = !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-'));
                let is_field = lead.is_empty() && is_word && after_key.is_some_and(|v| v.is_empty() || indent(v) > 0);
                is_field.then_some(true)?
            }
        };
        Some(Self { name, key, value, full_value: value, first: line, last: line, is_exact })
    }

    /// How to respell the field, if the engine needs it and would not read it.
    pub fn near_miss(&self) -> Option<NearMiss<'a>> {
        let name = self.name.filter(|name| !self.is_exact && name.is_read_by_engine())?.as_str();
        let cause = "it wants the plain key at the start of the line";
        Some(NearMiss::new(self.first.text, format!("the `{name}` field"), cause, field_line(name, self.value)))
    }

    fn is_continued_by(&self, line: &Line) -> bool {
        // A one-word value has no use for a second line, so a known key there is a field that slipped.
        let slipped = matches!(self.name, Some(Name::Status | Name::Gate))
            && BlockField::parse(*line).is_some_and(|field| field.name.is_some());
        // An answer is replaced whole, so a fence that it leaves open must not draw in the rest of the file.
        let is_in_its_fence = line.fenced && self.last.fenced && self.name != Some(Name::Answer);
        !slipped && (indent(line.text) > indent(self.first.text) || is_in_its_fence)
    }
}

fn fields<'a>(text: &'a str, body: &[Line<'a>]) -> Vec<BlockField<'a>> {
    let mut fields: Vec<BlockField> = Vec::with_capacity(body.len().min(12));
    let (mut is_open, mut is_under_subheading) = (false, false);
    for line in body.iter().filter(|line| !line.is_blank()) {
        match fields.last_mut().filter(|field| is_open && field.is_continued_by(line)) {
            Some(field) => {
                field.last = *line;
                field.full_value = between(text, field.value, line.text.trim_end());
            }
            None => {
                // Under a subheading, `**Answer:**` is prose and no near miss.
                is_under_subheading |= !fields.is_empty() && line.prose().and_then(Heading::parse).is_some();
                let field = BlockField::parse(*line).filter(|field| field.is_exact || !is_under_subheading);
                is_open = field.is_some();
                fields.extend(field);
            }
        }
    }
    fields
}

fn first_word(title: &str) -> &str {
    title.split(|c: char| c == ':' || c.is_whitespace()).next().unwrap_or(title)
}

/// The id that starts `title`, without markup that encloses it or that opens before it and closes later.
fn id_in(title: &str) -> &str {
    let word = unwrap_markup(first_word(title));
    Some(word.trim_start_matches(['*', '`'])).filter(|bare| has_question_prefix(bare)).unwrap_or(word)
}

/// Whether the first of `lines` is a question's heading of another shape than `## `, with fields of its own.
///
/// Inside the block of the question `outer`, the engine gives those fields to that one. There it must have another id,
/// and must not hide that the engine finds `outer` open.
fn is_misspelt_start(lines: &[Line], outer: Option<&str>) -> bool {
    let line = lines[0].text;
    let id = Heading::parse_lenient(line).map(|heading| id_in(heading.title));
    let Some(id) = id.filter(|id| has_question_prefix(id) && indent(line) <= 1) else { return false };
    let value = |name| {
        let under = lines[1..].iter().take_while(|line| line.fenced || Heading::parse_lenient(line.text).is_none());
        let level_with_it = under.filter(|field| indent(field.text) == indent(line));
        level_with_it
            .filter_map(|line| BlockField::parse(*line))
            .find(|field| field.name == Some(name))
            .map(|field| field.value)
    };
    let Some(status) = value(Name::Status) else { return false };
    let borrows_gate = || Status::parse(status) == Some(Status::Open) && value(Name::Gate).is_none();
    outer.is_none_or(|outer| outer != id && !borrows_gate())
}

/// Whether `id` starts as DevRites' own question ids do.
pub fn has_question_prefix(id: &str) -> bool {
    id.starts_with("q-") || id.starts_with("Q-")
}
