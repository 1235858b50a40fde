//! Which model a file has, told from its path.

use std::path::Path;

use super::layout::{self, AFK};
use crate::markdown::Scan;
use crate::model::afk::AfkSetting;
use crate::model::artifact::{
    DISPATCH, GATES, MANIFEST, NOTES, QUESTIONS, SPEC, STATE, TASKS, TEST_PLAN,
};
use crate::model::config::Config;
use crate::model::dispatch::Dispatch;
use crate::model::gates::{Ledger, Preflight};
use crate::model::manifest::Manifest;
use crate::model::notes::Notes;
use crate::model::questions::Questions;
use crate::model::spec::Spec;
use crate::model::tasks::Tasks;
use crate::model::{BatchLine, State};

/// What a file says, by its kind.
#[derive(Debug)]
pub enum Model<'a> {
    State(Box<State<'a>>),
    Questions(Questions<'a>),
    Afk(Vec<AfkSetting<'a>>),
    Batch(Vec<BatchLine<'a>>),
    Config(Config<'a>),
    Spec(Spec<'a>),
    Tasks(Tasks<'a>),
    Ledger(Ledger<'a>),
    Preflight(Box<Preflight<'a>>),
    Manifest(Manifest<'a>),
    Notes(Notes<'a>),
    Dispatch(Dispatch<'a>),
    Prose,
}

impl<'a> Model<'a> {
    pub(super) fn read(path: &Path, scan: &Scan<'a>) -> Self {
        let text = scan.text();

        let Some(from_root) = layout::path_in_root(path) else {
            return Self::Prose;
        };
        let parts: Vec<_> = from_root
            .iter()
            .map(|part| part.to_string_lossy())
            .collect();
        let parts: Vec<&str> = parts.iter().map(|part| part.as_ref()).collect();
        match parts[..] {
            [AFK] => Self::Afk(AfkSetting::parse_all(text)),
            [layout::CONFIG] => Self::Config(Config::parse(text)),
            [layout::WORK | layout::ARCHIVE, _, name] => Self::read_in_workspace(name, scan),
            [layout::SPECS, _, .., SPEC] => Self::Spec(Spec::read(scan)),
            _ => Self::Prose,
        }
    }

    fn read_in_workspace(name: &str, scan: &Scan<'a>) -> Self {
        match name {
            STATE => Self::State(State::read(scan).into()),
            QUESTIONS => Self::Questions(Questions::read(scan)),
            SPEC => Self::Spec(Spec::read(scan)),
            TASKS => Self::Tasks(Tasks::read(scan)),
            GATES => Self::Ledger(Ledger::read(scan)),
            TEST_PLAN => Self::Preflight(Preflight::read(scan).into()),
            MANIFEST => Self::Manifest(Manifest::read(scan)),
            NOTES => Self::Notes(Notes::read(scan)),
            DISPATCH => Self::Dispatch(Dispatch::parse(scan.text())),
            _ if layout::is_batch(name) => Self::Batch(BatchLine::parse_all(scan.text()).collect()),
            _ => Self::Prose,
        }
    }
}

/// The model that the documents of one kind hold.
pub trait Kind<'a>: Sized {
    fn from_model(model: &'a Model<'a>) -> Option<&'a Self>;
}

/// Ties each of these models to the variant of its name.
macro_rules! impl_kind {
    ($($name:ident),*) => {$(
        impl<'a> Kind<'a> for $name<'a> {
            fn from_model(model: &'a Model<'a>) -> Option<&'a Self> {
                if let Model::$name(model) = model { Some(model) } else { None }
            }
        }
    )*};
}

impl_kind!(
    State, Questions, Config, Spec, Tasks, Ledger, Preflight, Manifest, Notes, Dispatch
);
