//! The lines with which a plan says that it builds on the plans of other workspaces.
//!
//! `plan.md` declares them, and `eng-review.md` binds each to the digest that it had at the review.

use std::collections::HashSet;

use super::ParseProblem;
use super::artifact::is_slug;
use super::digest::is_digest;
use crate::markdown::Scan;
use crate::text::{contains_any, excerpt};

pub const DECLARATION: &str = "Consumed planning inputs";
pub const BINDING: &str = "Predecessor readiness";
const NONE: &str = "none";

/// `Consumed planning inputs: shelf, labels`
#[derive(Debug)]
pub struct Declaration<'a> {
    pub line: &'a str,
    /// Empty if it says `none`.
    pub slugs: Vec<&'a str>,
}

/// `Predecessor readiness: shelf <digest>`
#[derive(Clone, Copy, Debug)]
pub struct Binding<'a> {
    pub line: &'a str,
    /// None if it says `none`.
    pub slug_and_digest: Option<(&'a str, &'a str)>,
}

type Parse<'a, T> = Result<T, Box<ParseProblem<'a>>>;

impl<'a> Declaration<'a> {
    /// The declaration in the plan of `own_slug`, if it has one.
    pub fn find(scan: &Scan<'a>, own_slug: &str) -> Parse<'a, Option<Self>> {
        let line = match lines_with(scan, DECLARATION)[..] {
            [] => return Ok(None),
            [line] => line,
            [first, second, ..] => {
                let message = format!("`{DECLARATION}` stands twice, and any mention counts");
                let problem = ParseProblem::new(second.trim(), message, "keep one");
                return Err(problem.related(first.trim(), "first here").into());
            }
        };
        let Some(value) = value_after(line, DECLARATION) else {
            return Err(malformed(line, DECLARATION, "slugs with commas between").into());
        };
        let mut slugs = Vec::new();
        if value.trim() != NONE {
            slugs.extend(value.split(',').map(str::trim));
        }
        let mut seen = HashSet::new();
        for &slug in &slugs {
            let cause = if !is_plain_slug(slug) {
                "is no slug"
            } else if slug == own_slug {
                "is this very workspace"
            } else if !seen.insert(slug) {
                "is listed twice"
            } else {
                continue;
            };
            let message = format!("`{}` {cause}", excerpt(slug));
            let help = "list each earlier workspace once, with commas between";
            return Err(ParseProblem::new(slug, message, help).into());
        }
        Ok(Some(Self { line, slugs }))
    }
}

impl<'a> Binding<'a> {
    /// The bindings in an engineering review.
    pub fn find_all(scan: &Scan<'a>) -> Parse<'a, Vec<Self>> {
        let mut bindings = Vec::new();
        for line in lines_with(scan, BINDING) {
            let Some(binding) = Self::parse(line) else {
                return Err(malformed(line, BINDING, "a slug and its digest").into());
            };
            bindings.push(binding);
        }
        Ok(bindings)
    }

    fn parse(line: &'a str) -> Option<Self> {
        let value = value_after(line, BINDING)?;
        let slug_and_digest = match value.split_once(' ') {
            None if value == NONE => None,
            Some((slug, digest)) if is_plain_slug(slug) && is_digest(digest) => {
                Some((slug, digest))
            }
            _ => return None,
        };
        Some(Self {
            line,
            slug_and_digest,
        })
    }
}

fn lines_with<'a>(scan: &Scan<'a>, label: &str) -> Vec<&'a str> {
    if !contains_any(scan.text(), &[label]) {
        return Vec::new();
    }
    scan.prose_lines()
        .filter(|line| line.contains(label))
        .collect()
}

fn value_after<'a>(line: &'a str, label: &str) -> Option<&'a str> {
    line.strip_prefix(label)?.strip_prefix(": ")
}

fn is_plain_slug(slug: &str) -> bool {
    is_slug(slug) && !slug.starts_with('-') && !slug.contains(char::is_whitespace)
}

fn malformed<'a>(line: &'a str, label: &str, value: &str) -> ParseProblem<'a> {
    let message = format!("the engine reads every line with `{label}`, and cannot read this one");
    let help = format!("start the line with `{label}: `, then write only `none` or {value}");
    ParseProblem::new(line.trim(), message, help)
}
