//! Repairing `initialize`. tower-lsp rejects the whole of it for one value that it cannot read, and
//! then the client has no server.

use lsp_types::{TraceValue, Url, WorkspaceFolder};
use serde::de::DeserializeOwned;
use serde_json::Value;

pub fn repair_initialize(params: &mut Value) {
    remove_unless::<Url>(params, "rootUri");
    remove_unless::<TraceValue>(params, "trace");
    remove_unless::<u32>(params, "processId");
    repair_folders(params, "/workspaceFolders");
}

/// Leaves out each folder of the list at `pointer` that cannot be read.
pub fn repair_folders(params: &mut Value, pointer: &str) {
    if let Some(Value::Array(folders)) = params.pointer_mut(pointer) {
        folders.retain(is_valid::<WorkspaceFolder>);
    }
}

fn remove_unless<T: DeserializeOwned>(params: &mut Value, key: &str) {
    if let Value::Object(params) = params
        && params.get(key).is_some_and(|value| !is_valid::<T>(value))
    {
        params.remove(key);
    }
}

fn is_valid<T: DeserializeOwned>(value: &Value) -> bool {
    T::deserialize(value).is_ok()
}
