//! The Neovim plugin. It goes into Neovim's data folder, so no file of the user's is edited.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::launcher::Launcher;
use super::plan::Plan;
use super::receipt::Receipt;
use crate::disk::{Refusal, process};

const PLUGIN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/neovim.rs"));
/// A package under `pack/` would need no loader, but lazy.nvim turns those off.
const LOADER: &str = include_str!("loader.lua");

/// The name of Neovim's folder of settings.
pub fn app_name() -> OsString {
    process::variable("NVIM_APPNAME").unwrap_or_else(|| "nvim".into())
}

/// Neovim's own folder in `data`.
pub fn folder(data: &Path) -> PathBuf {
    let mut name = app_name();
    if cfg!(windows) {
        name.push("-data");
    }
    data.join(name)
}

pub fn plan(data: &Path, launcher: &Launcher, receipt: &Receipt) -> Result<Plan, Refusal> {
    let site = folder(data).join("site");
    let plugin = site.join("devrites");
    let mut plan = Plan::new("the plugin", &plugin);
    plan.whole_files(&plugin, PLUGIN, receipt)?;
    let loader = LOADER.replace("LAUNCHER", &launcher.path().to_string_lossy());
    plan.whole_file(&site.join("plugin/devrites_init.lua"), &loader, receipt)?;
    Ok(plan)
}
