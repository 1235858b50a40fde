//! The `devrites` language in Helix.
//!
//! toml_edit says what `languages.toml` has and where, and writes our tables. Those are spliced into
//! the user's text, since to print the whole document would change its line endings.

use std::path::Path;

use toml_edit::{Document, DocumentMut, Item, TableLike, Value};

use super::launcher::{Launcher, PROGRAM};
use super::plan::Plan;
use super::receipt::{Receipt, Record, Share};
use crate::disk::{Refusal, machine, read_settings};
use crate::text::lines_at_end;

const RUNTIME: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/helix.rs"));
const LANGUAGES_FILE: &str = include_str!("../../../editors/helix/languages.toml");
const IGNORE_FILE: &str = include_str!("../../../editors/helix/ignore");

const SERVERS: &str = "language-server";
const LANGUAGES: &str = "language";
const LANGUAGE: &str = "devrites";

pub fn plan(folder: &Path, launcher: &Launcher, receipt: &Receipt) -> Result<Plan, Refusal> {
    let file = folder.join("languages.toml");
    let mut plan = Plan::new("the language", &file);
    let old = read_settings(&file)?.unwrap_or_default();
    let refused = |cause| Refusal::new(&file, cause);
    plan.is_present = language(&parse(&old).map_err(refused)?).is_some();
    let updated = receipt.records.get(&file);
    let new = match updated.and_then(|record| with_tables_renewed(&old, record, launcher)) {
        Some(new) => new,
        None => with_language(&old, launcher).map_err(refused)?,
    };
    plan.obstacles = obstacles(&parse(&new).map_err(refused)?, launcher);
    if new != old {
        plan.edit(&file, Share::Language, new);
    }
    plan.lines(&folder.join("ignore"), IGNORE_FILE)?;
    plan.whole_files(folder, RUNTIME, receipt)?;
    Ok(plan)
}

/// Why Helix would not start the server, if the user has written one of the two tables.
fn obstacles(document: &Document<&str>, launcher: &Launcher) -> Vec<String> {
    let list = language(document).and_then(|it| it.get("language-servers")?.as_array());
    let mut obstacles = Vec::new();
    for entry in list.into_iter().flatten() {
        // An entry is a name, or a table with a name and some features.
        let name = entry.as_inline_table().and_then(|it| it.get("name"));
        let name = name.unwrap_or(entry).as_str().unwrap_or_default();
        let server = document.get(SERVERS).and_then(|it| it.get(name));
        let command = server.and_then(|it| it.get("command")?.as_str());
        let Some(command) = command.filter(|it| name == PROGRAM || it.contains(PROGRAM)) else {
            continue;
        };
        if Path::new(command) == launcher.path() || machine::find_program(command).is_some() {
            return Vec::new();
        }
        obstacles.push(format!(
            "The command of the server `{name}` is not found. Set it to {}.",
            launcher.path().display()
        ));
    }
    if obstacles.is_empty() {
        obstacles.push(format!(
            "Add \"{PROGRAM}\" to `language-servers` of your language `{LANGUAGE}`."
        ));
    }
    obstacles
}

/// Whether the user has put no key into our tables. One that follows our last line would otherwise
/// pass to the table above when ours go.
pub fn has_same_keys(text: &str, written: &str) -> bool {
    let sizes = |text: &str| {
        let document = parse(text).ok()?;
        Some([server(&document), language(&document)].map(|it| it.map(TableLike::len)))
    };
    sizes(text) == sizes(written)
}

/// `text` with today's tables in the place of those that we added. None if they have been changed.
fn with_tables_renewed(text: &str, record: &Record, launcher: &Launcher) -> Option<String> {
    let before = record.before.as_deref().unwrap_or_default();
    let place = lines_at_end::find(text, lines_at_end::appended(before, &record.written)?)?;
    if !has_same_keys(text, &record.written) {
        return None;
    }
    let renewed = with_language(before, launcher).ok()?;
    let mut new = text.to_owned();
    new.replace_range(place, lines_at_end::appended(before, &renewed)?);
    Some(new)
}

/// `text` with whichever of the server and the language it lacks. Those that it has are the user's.
fn with_language(text: &str, launcher: &Launcher) -> Result<String, String> {
    let document = parse(text)?;
    let command = Value::from(&*launcher.path().to_string_lossy());
    let mut ours: DocumentMut = parse(LANGUAGES_FILE)?.into_mut();
    ours[SERVERS][PROGRAM]["command"] = Item::Value(command.clone());
    let mut splices = Vec::new();

    if let Some(server) = server(&document) {
        ours.remove(SERVERS);
        if let Some(old) = server.get("command")
            && old.as_str() == Some(PROGRAM)
            && !launcher.is_name_enough()
        {
            splices.extend(old.span().map(|span| (span, command.to_string())));
        }
    } else if let Some(list) = document.get(SERVERS).and_then(Item::as_inline_table) {
        let comma = if list.is_empty() { "" } else { "," };
        let entry = format!(" {PROGRAM} = {}{comma}", inline(&ours[SERVERS][PROGRAM]));
        splices.extend(list.span().map(|it| (it.start + 1..it.start + 1, entry)));
        ours.remove(SERVERS);
    }

    if language(&document).is_some() {
        ours.remove(LANGUAGES);
    } else if let Some(list) = document.get(LANGUAGES).and_then(Item::as_array) {
        let entry = format!("{},", inline(&ours[LANGUAGES][0]));
        splices.extend(list.span().map(|it| (it.start + 1..it.start + 1, entry)));
        ours.remove(LANGUAGES);
    }

    let mut new = text.to_owned();
    splices.sort_by_key(|(span, _)| span.start);
    for (span, replacement) in splices.into_iter().rev() {
        new.replace_range(span, &replacement);
    }
    if !ours.is_empty() {
        new = lines_at_end::append(&new, &ours.to_string());
    }
    match parse(&new) {
        Ok(_) => Ok(new),
        Err(_) => Err(format!(
            "has a `{LANGUAGES}` or `{SERVERS}` of another type than Helix reads"
        )),
    }
}

fn inline(table: &Item) -> String {
    let value = table.clone().into_value();
    value.map_or_else(|_| String::new(), |it| it.decorated("", "").to_string())
}

pub fn parse(text: &str) -> Result<Document<&str>, String> {
    Document::parse(text).map_err(|error| {
        let start = error.span().map_or(0, |span| span.start);
        let line = text.bytes().take(start).filter(|it| *it == b'\n').count() + 1;
        format!("is not valid TOML: {} at line {line}", error.message())
    })
}

fn server<'a>(document: &'a Document<&str>) -> Option<&'a dyn TableLike> {
    document.get(SERVERS)?.get(PROGRAM)?.as_table_like()
}

fn language<'a>(document: &'a Document<&str>) -> Option<&'a dyn TableLike> {
    let list = document.get(LANGUAGES)?;
    let mut entries = (0_usize..).map_while(|index| list.get(index));
    let entry = entries.find(|it| it.get("name").and_then(Item::as_str) == Some(LANGUAGE))?;
    entry.as_table_like()
}
