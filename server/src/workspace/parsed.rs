//! A model together with its document.

use std::ops::Deref;
use std::sync::Arc;

use super::{Document, Kind, Location};

/// A model together with the document that its slices point into.
#[derive(Debug)]
pub struct Parsed<'a, T> {
    pub document: &'a Arc<Document>,
    pub model: &'a T,
}

impl<'a, T: Kind<'a>> Parsed<'a, T> {
    /// The model of `document`, if it is of this kind.
    pub fn new(document: &'a Arc<Document>) -> Option<Self> {
        let model = T::from_model(document.model())?;
        Some(Self { document, model })
    }
}

impl<T> Parsed<'_, T> {
    /// The place of `part`, which is a slice of the document's text.
    pub fn at(&self, part: &str) -> Location {
        self.document.at(part)
    }
}

// Deriving these two would demand that the model can be copied too.
impl<T> Clone for Parsed<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Parsed<'_, T> {}

// The target is the reference, so that what a method of the model returns outlives this `Parsed`.
impl<'a, T> Deref for Parsed<'a, T> {
    type Target = &'a T;

    fn deref(&self) -> &&'a T {
        &self.model
    }
}
