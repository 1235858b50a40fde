//! The one place where an id finds its definition.

use std::sync::Arc;

use super::{Document, Location, Workspace};
use crate::model::definition::Definition;
use crate::model::ids::{Family, Id};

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
