//! Adding the hook to the text of a host's settings, and taking it out.
//!
//! The text is edited as a concrete syntax tree, so every other setting keeps its place and layout.

use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstRootNode};
use jsonc_parser::{ParseOptions, json};

use super::launch::{Host, PLAIN_COMMAND, is_ours};
use crate::text::strip_bom;

const HOOKS: &str = "hooks";
const COMMAND: &str = "command";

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

/// `text` with a hook that runs `command` on each event that has none of ours yet.
pub fn with_hook(text: &str, host: Host, command: &str) -> Result<String, SettingsError> {
    let document = parse(text)?;
    let settings = document
        .object_value_or_create()
        .ok_or(SettingsError::NotAnObject)?;
    refuse_repeated(&settings, HOOKS)?;
    let events = settings
        .object_value_or_create(HOOKS)
        .ok_or(SettingsError::WrongType(HOOKS, "an object"))?;
    for (event, tools) in host.events() {
        refuse_repeated(&events, event)?;
        let groups = events
            .array_value_or_create(event)
            .ok_or(SettingsError::WrongType(event, "an array"))?;
        let installed: Vec<CstObject> = objects(&groups).iter().flat_map(our_hooks).collect();
        if installed.is_empty() {
            groups.append(new_group(tools, command));
        }
        for hook in installed {
            update_command(&hook, command);
        }
    }
    Ok(print(text, &document))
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

fn our_hooks(group: &CstObject) -> Vec<CstObject> {
    let mut hooks = group
        .array_value(HOOKS)
        .map(|hooks| objects(&hooks))
        .unwrap_or_default();
    hooks.retain(|hook| command_of(hook).is_some_and(|command| is_ours(&command)));
    hooks
}

fn command_of(hook: &CstObject) -> Option<String> {
    hook.get(COMMAND)?
        .value()?
        .as_string_lit()?
        .decoded_value()
        .ok()
}

/// A teammate's command that tries npm's binary first serves the plain command's users too.
fn update_command(hook: &CstObject, command: &str) {
    let old = command_of(hook).unwrap_or_default();
    let is_good = old == command || (command == PLAIN_COMMAND && old.ends_with(PLAIN_COMMAND));
    if !is_good && let Some(property) = hook.get(COMMAND) {
        property.set_value(json!(command));
    }
}

fn new_group(tools: Option<&str>, command: &str) -> CstInputValue {
    let mut properties = Vec::new();
    if let Some(tools) = tools {
        properties.push(("matcher".into(), json!(tools)));
    }
    properties.push((
        HOOKS.into(),
        json!([{ "type": "command", "command": command }]),
    ));
    CstInputValue::Object(properties)
}
