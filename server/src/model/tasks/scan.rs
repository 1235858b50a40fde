//! Reading the lines of `tasks.md` into slices.

use super::dependencies::Dependencies;
use super::headers::{self, MisspeltHeader};
use super::syntax::{DEPENDENCIES, DEPENDENCY_KEYS, header_id, is_meant_as_dependencies};
use crate::markdown::{Field, Mask, Scan};

const WORKFLOW_ONLY: &str = "Work scope: workflow-only";

/// The schema-4 engines differ in how they read the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// Reads fenced code, and fills an empty value from the next line.
    First,
    /// Version 6.0 skips fenced code. It is only a lower bound, so what later ones allow passes too.
    Masking,
    /// Takes an empty value for an absent one, and knows `(via ...)` and a scope without slices.
    Later,
}

#[derive(Debug, Default)]
pub(super) struct Slice<'a> {
    pub id: &'a str,
    pub dependencies: Option<Dependencies<'a>>,
    pub depends_on: Option<Dependencies<'a>>,
    /// The first line that has the key of one of those fields, and no value.
    pub empty_field: Option<&'a str>,
    /// The first line that was meant as one of those fields.
    pub misspelt_field: Option<MisspeltField<'a>>,
}

/// A line such as `- **Dependencies:** SLICE-001`, which the engine takes for prose.
#[derive(Debug)]
pub(super) struct MisspeltField<'a> {
    pub line: &'a str,
    pub key: &'a str,
    pub value: &'a str,
    /// How the engine would read the value under the right key.
    pub dependencies: Dependencies<'a>,
}

impl<'a> Slice<'a> {
    /// The ids that the slice depends on, as they are written.
    pub fn dependency_ids(&self) -> &[&'a str] {
        match self.dependencies.as_ref().or(self.depends_on.as_ref()) {
            Some(field) => &field.ids,
            None => &[],
        }
    }

    fn field_mut(&mut self, key: &str) -> &mut Option<Dependencies<'a>> {
        if key == DEPENDENCIES {
            &mut self.dependencies
        } else {
            &mut self.depends_on
        }
    }

    /// Reads a line under the slice's header. Returns its key if the value must come from the next
    /// line.
    fn read_line(&mut self, line: &'a str, dialect: Dialect) -> Option<&'static str> {
        let Some((key, value)) = dependency_field(line) else {
            if self.misspelt_field.is_none()
                && let Some(field) = Field::parse(line)
                && is_meant_as_dependencies(&field)
            {
                self.misspelt_field = Some(MisspeltField {
                    line,
                    key: field.key,
                    value: field.value,
                    dependencies: Dependencies::parse(field.value, dialect != Dialect::First),
                });
            }
            return None;
        };
        let field = self.field_mut(key);
        if field.is_some() {
            return None;
        }
        if value.trim().is_empty() {
            self.empty_field.get_or_insert(line.trim_end());
            return (dialect != Dialect::Later).then_some(key);
        }
        let takes_remarks = dialect != Dialect::First && key == DEPENDENCIES;
        *field = Some(Dependencies::parse(value, takes_remarks));
        None
    }
}

/// The key and the value, if `line` names dependencies in the way that the engine wants.
fn dependency_field(line: &str) -> Option<(&'static str, &str)> {
    for key in DEPENDENCY_KEYS {
        if let Some(after_key) = line.strip_prefix(key)
            && let Some(value) = after_key.strip_prefix(':')
        {
            return Some((key, value));
        }
    }
    None
}

/// The file as one dialect reads it.
#[derive(Debug, Default)]
pub(super) struct SliceList<'a> {
    pub slices: Vec<Slice<'a>>,
    pub misspelt_headers: Vec<MisspeltHeader<'a>>,
    /// The lines that say that the work needs no slices.
    pub workflow_lines: Vec<&'a str>,
}

impl<'a> SliceList<'a> {
    pub fn read(scan: &Scan<'a>, dialect: Dialect) -> Self {
        let mut list = Self::default();
        let mut key_without_value = None;
        let mut is_under_misspelt_header = false;
        let mask = match dialect {
            Dialect::First => Mask::Nothing,
            Dialect::Masking | Dialect::Later => Mask::Fences,
        };
        for line in scan.outside(mask) {
            if line.trim_end().is_empty() {
                continue;
            }
            if dialect != Dialect::First && line == WORKFLOW_ONLY {
                list.workflow_lines.push(line);
            }
            if is_under_misspelt_header && headers::ends_block(line) {
                is_under_misspelt_header = false;
            }
            if let Some(id) = header_id(line) {
                list.slices.push(Slice {
                    id,
                    ..Slice::default()
                });
                key_without_value = None;
                continue;
            }

            if let Some(header) = MisspeltHeader::parse(line) {
                list.misspelt_headers.push(header);
                is_under_misspelt_header = true;
            } else if is_under_misspelt_header
                && let Some(header) = list.misspelt_headers.last_mut()
            {
                header.read_field(line);
            }

            // The engine gives even the lines under a misspelt header to the last slice that it
            // saw.
            if let Some(slice) = list.slices.last_mut() {
                if let Some(key) = key_without_value {
                    *slice.field_mut(key) = Some(Dependencies::parse(line, false));
                }
                key_without_value = slice.read_line(line, dialect);
            }
        }
        list
    }
}
