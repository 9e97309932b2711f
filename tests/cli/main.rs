//! Drives the built `evcat` as a user would.

mod alerts;
mod build_script;
mod catalog;
mod commands;
mod diagnostics;
mod drift;
mod generated_rust;
mod page;
mod sandbox;
mod saved_files;
