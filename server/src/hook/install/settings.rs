//! Adding the hook to the text of a host's settings, and taking it out.
//!
//! The text is edited as a concrete syntax tree, so every other setting keeps its place and layout.

use jsonc_parser::cst::{CstArray, CstNode, CstObject, CstRootNode};
use jsonc_parser::{ParseOptions, json};

use super::command::HookCommand;
use crate::text::strip_bom;

const HOOKS: &str = "hooks";
const COMMAND: &str = "command";
const ARGUMENTS: &str = "args";
const MATCHER: &str = "matcher";

/// Why the settings are left alone. Each message follows the word "it".
#[derive(Debug, thiserror::Error)]
pub enum SettingsError {
    #[error("is not valid JSON: {0}")]
    Syntax(String),
    #[error("is not a JSON object")]
    NotAnObject,
    #[error("has a `{0}` that is not {1}")]
    WrongType(&'static str, &'static str),
    #[error("has the key `{0}` twice")]
    RepeatedKey(&'static str),
}

/// `text` with exactly one entry of ours for each of `names`, which runs `command` for every tool.
pub fn with_hook(
    text: &str,
    names: &[&'static str],
    command: &str,
) -> Result<String, SettingsError> {
    let document = parse(text)?;
    let settings = document
        .object_value_or_create()
        .ok_or(SettingsError::NotAnObject)?;
    refuse_repeated(&settings, HOOKS)?;
    let events = settings
        .object_value_or_create(HOOKS)
        .ok_or(SettingsError::WrongType(HOOKS, "an object"))?;
    for &event in names {
        refuse_repeated(&events, event)?;
        let groups = events
            .array_value_or_create(event)
            .ok_or(SettingsError::WrongType(event, "an array"))?;
        if !update_in_place(&groups, command) {
            remove_our_hooks(&groups);
            groups.append(json!({ "hooks": [{ "type": "command", "command": command }] }));
        }
    }
    Ok(print(text, &document))
}

/// Brings our entry among `groups` up to date, and keeps its other keys, such as a timeout. False
/// unless there is just one, in a group whose matcher is ours to remove.
fn update_in_place(groups: &CstArray, command: &str) -> bool {
    let mut entries = Vec::new();
    for group in objects(groups) {
        for hook in our_hooks(&group) {
            entries.push((group.clone(), hook));
        }
    }
    let [(group, hook)] = &entries[..] else {
        return false;
    };
    if let Some(matcher) = group.get(MATCHER) {
        if hooks_of(group).len() > 1 {
            return false;
        }
        matcher.remove();
    }
    if let Some(arguments) = hook.get(ARGUMENTS) {
        arguments.remove();
    }
    if shell_text(hook).as_deref() != Some(command)
        && let Some(property) = hook.get(COMMAND)
    {
        property.set_value(json!(command));
    }
    true
}

/// What the first of our entries in `text` runs.
pub(super) fn installed_command(text: &str) -> Option<HookCommand> {
    let document = parse(text).ok()?;
    for event in document.object_value()?.object_value(HOOKS)?.properties() {
        for group in event.array_value().iter().flat_map(objects) {
            if let Some(command) = hooks_of(&group).iter().find_map(command_of) {
                return Some(command);
            }
        }
    }
    None
}

/// Each of our entries in `text`, whatever its layout.
pub fn our_entries(text: &str) -> Vec<serde_json::Value> {
    let mut entries = Vec::new();
    let Ok(document) = parse(text) else {
        return entries;
    };
    let events = document
        .object_value()
        .and_then(|it| it.object_value(HOOKS));
    for event in events.iter().flat_map(CstObject::properties) {
        for group in event.array_value().iter().flat_map(objects) {
            for hook in our_hooks(&group) {
                entries.extend(serde_json::from_str::<serde_json::Value>(&hook.to_string()));
            }
        }
    }
    entries
}

/// What `text` says to Claude Code's switch that turns every hook off, if anything.
pub fn disables_hooks(text: &str) -> Option<bool> {
    let settings: serde_json::Value = serde_json::from_str(strip_bom(text)).ok()?;
    settings["disableAllHooks"].as_bool()
}

/// Whether `text` is a file that an installation made. One with only some event was written by
/// hand, since every installation asks for the start of a conversation.
pub fn is_all_ours(text: &str) -> bool {
    let rest = without_hook(text).unwrap_or_default();
    text.contains("\"SessionStart\"") && String::from_iter(rest.split_whitespace()) == "{}"
}

/// `text` without our hooks, and without the lists that held nothing else.
pub fn without_hook(text: &str) -> Result<String, SettingsError> {
    let document = parse(text)?;
    let Some(settings) = document.object_value() else {
        return Ok(text.into());
    };
    refuse_repeated(&settings, HOOKS)?;
    let Some(events) = settings.object_value(HOOKS) else {
        return Ok(text.into());
    };
    let mut has_removed_event = false;
    for event in events.properties() {
        if let Some(groups) = event.array_value()
            && remove_our_hooks(&groups)
            && groups.elements().is_empty()
        {
            event.remove();
            has_removed_event = true;
        }
    }
    if has_removed_event
        && events.properties().is_empty()
        && let Some(property) = settings.get(HOOKS)
    {
        property.remove();
    }
    Ok(print(text, &document))
}

/// Whether there were any.
fn remove_our_hooks(groups: &CstArray) -> bool {
    let mut has_removed = false;
    for group in objects(groups) {
        let ours = our_hooks(&group);
        if ours.is_empty() {
            continue;
        }
        has_removed = true;
        for hook in ours {
            hook.remove();
        }
        if group
            .array_value(HOOKS)
            .is_some_and(|hooks| hooks.elements().is_empty())
        {
            group.remove();
        }
    }
    has_removed
}

/// The tree's parser forgives more than the hosts do, so a strict one reads the text first.
fn parse(text: &str) -> Result<CstRootNode, SettingsError> {
    let text = strip_bom(text);
    if !text.trim().is_empty() {
        let value: serde_json::Value =
            serde_json::from_str(text).map_err(|error| SettingsError::Syntax(error.to_string()))?;
        if !value.is_object() {
            return Err(SettingsError::NotAnObject);
        }
    }
    CstRootNode::parse(text, &ParseOptions::default())
        .map_err(|error| SettingsError::Syntax(error.to_string()))
}

/// The edited `document`, with the BOM of the `original` text.
fn print(original: &str, document: &CstRootNode) -> String {
    let bom = &original[..original.len() - strip_bom(original).len()];
    format!("{bom}{document}")
}

/// We would edit the first of the two, and a host reads the last.
fn refuse_repeated(object: &CstObject, key: &'static str) -> Result<(), SettingsError> {
    let properties = object.properties();
    let uses = properties
        .iter()
        .filter(|property| property.decoded_name().as_deref() == Some(key));
    if uses.count() > 1 {
        return Err(SettingsError::RepeatedKey(key));
    }
    Ok(())
}

fn objects(array: &CstArray) -> Vec<CstObject> {
    array
        .elements()
        .iter()
        .filter_map(CstNode::as_object)
        .collect()
}

fn hooks_of(group: &CstObject) -> Vec<CstObject> {
    group.array_value(HOOKS).iter().flat_map(objects).collect()
}

fn our_hooks(group: &CstObject) -> Vec<CstObject> {
    let mut hooks = hooks_of(group);
    hooks.retain(|hook| command_of(hook).is_some());
    hooks
}

fn command_of(hook: &CstObject) -> Option<HookCommand> {
    HookCommand::parse(&shell_text(hook)?)
}

/// What `hook` runs. With `args`, its command is a program and no shell's text.
fn shell_text(hook: &CstObject) -> Option<String> {
    let string = |node: CstNode| node.as_string_lit()?.decoded_value().ok();
    let command = string(hook.get(COMMAND)?.value()?)?;
    let Some(arguments) = hook.array_value(ARGUMENTS) else {
        return Some(command);
    };
    let mut words = vec![command];
    words.extend(arguments.elements().into_iter().filter_map(string));
    shlex::try_join(words.iter().map(String::as_str)).ok()
}
