//! The one place where an id finds its definition.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::{Document, Location, Workspace};
use crate::markdown::{Heading, MARKUP_CHARS, indent, lines, list_item};
use crate::model::artifact::SPEC;
use crate::model::definition::{Definition, Form};
use crate::model::ids::{Family, Id};
use crate::model::spec::Spec;
use crate::text::{Span, between};

/// A definition, with the document that holds it.
#[derive(Clone, Copy, Debug)]
pub struct DefinitionSite<'a> {
    pub document: &'a Arc<Document>,
    pub definition: &'a Definition,
}

impl DefinitionSite<'_> {
    pub fn location(self) -> Location {
        self.document.locate(self.definition.span)
    }
}

impl Workspace {
    /// Every place that may define `id`, the most formal ones first.
    pub fn candidates_for(&self, id: Id) -> Vec<DefinitionSite<'_>> {
        let mut found: Vec<DefinitionSite> = self
            .select_definitions(id.family, |document| document.ids().defining(id))
            .collect();
        found.sort_by_key(|defined| defined.definition.form);
        found
    }

    /// The definition of `id`; several if it is defined more than once in the same way.
    pub fn definitions_of(&self, id: Id) -> Vec<DefinitionSite<'_>> {
        let mut found = self.candidates_for(id);
        if let Some(first) = found.first() {
            let best_form = first.definition.form;
            found.retain(|defined| defined.definition.form == best_form);
        }
        found
    }

    pub fn defines(&self, id: Id) -> bool {
        self.select_definitions(id.family, |document| document.ids().defining(id))
            .next()
            .is_some()
    }

    /// Every definition in `family`, file by file and id by id.
    pub fn definitions_in(&self, family: Family) -> impl Iterator<Item = DefinitionSite<'_>> {
        self.select_definitions(family, move |document| document.ids().in_family(family))
    }

    /// Each criterion of the spec, with its definition.
    pub fn defined_criteria(&self) -> BTreeMap<Id, Location> {
        let mut criteria = BTreeMap::new();
        let Some(spec) = self.parsed::<Spec>(SPEC) else {
            return criteria;
        };
        let in_section: HashSet<Span> = spec
            .criteria
            .iter()
            .map(|id| spec.document.span(id))
            .collect();
        for site in self.definitions_in(Family::Criterion) {
            let definition = site.definition;
            // Outside its section, a line that only starts with the id may say "AC-004 was cut".
            let is_meant = definition.form != Form::Loose || in_section.contains(&definition.span);
            if is_meant {
                criteria
                    .entry(definition.id)
                    .or_insert_with(|| site.location());
            }
        }
        criteria
    }

    /// The definitions that `select` picks from each file that may define ids of `family`.
    fn select_definitions<'a>(
        &'a self,
        family: Family,
        select: impl Fn(&'a Document) -> &'a [Definition],
    ) -> impl Iterator<Item = DefinitionSite<'a>> {
        let owners = family
            .owners()
            .iter()
            .filter_map(|name| self.document(name));
        owners.flat_map(move |document| {
            select(document)
                .iter()
                .map(move |definition| DefinitionSite {
                    document,
                    definition,
                })
        })
    }
}

impl Document {
    /// The line of the definition at `span` with what belongs to it: for a heading its section, and
    /// for any other line those that are indented below it.
    pub fn definition_text(&self, span: Span) -> &str {
        let text = self.text();
        let first_span = self.line_around(span.start);
        let first_line = first_span.slice(text);
        let heading = Heading::parse(first_line);
        let mut last_line = first_line;
        for line in lines(&text[first_span.start..]).skip(1) {
            let belongs = match &heading {
                Some(heading) => {
                    let next_heading = line.prose().and_then(Heading::parse);
                    next_heading.is_none_or(|next| next.level > heading.level)
                }
                None => indent(line.text) > indent(first_line),
            };
            if !belongs {
                break;
            }
            if !line.is_blank() {
                last_line = line.text;
            }
        }
        between(text, first_line, last_line)
    }
}

impl Location {
    /// What the id at this place stands for, in full and on one line: the rest of its heading, the
    /// next cell of its row, or the rest of its list item.
    pub fn title(&self) -> String {
        let text = self.document.text();
        let line = self.document.line_around(self.span.start);
        let whole = line.slice(text);
        let before = text.get(line.start..self.span.start).unwrap_or_default();
        let after = text.get(self.span.end..line.end).unwrap_or_default();
        let after = after.trim_start_matches(|c| MARKUP_CHARS.contains(&c) || c == ']');
        let mut title = after.trim();
        // The dash of `--force` and the dot of `.env` part nothing.
        let after_mark = title
            .strip_prefix(['-', '.'])
            .filter(|it| it.starts_with(' '));
        if let Some(rest) = title.strip_prefix([':', '|', '—', '–']).or(after_mark) {
            // The emphasis of `**AC-001:** text` ends after the colon.
            title = rest.trim_start_matches(MARKUP_CHARS).trim();
        }
        if Heading::parse_lenient(whole).is_some() {
            return title.into();
        }
        if before.trim_start().starts_with('|') {
            let cell = title.split(" |").next().unwrap_or(title);
            return cell.trim_end_matches('|').trim().into();
        }
        // Where the id does not lead its line, the words before it are part of what it says.
        if list_item(before)
            .unwrap_or(before)
            .contains(char::is_alphabetic)
        {
            title = list_item(whole).unwrap_or(whole).trim();
        }
        let mut parts = vec![title];
        for next in lines(&text[line.start..]).skip(1) {
            let continues = !next.is_blank() && indent(next.text) > indent(whole);
            if !continues || next.fenced || list_item(next.text).is_some() {
                break;
            }
            parts.push(next.text.trim());
        }
        parts.join(" ").trim().into()
    }
}
