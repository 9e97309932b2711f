//! Drives the built `evcat` as a user would.

mod alert_cases;
mod alerts;
mod architecture;
mod audit;
mod build_script;
mod catalog;
mod commands;
mod compatibility;
mod diagnostics;
mod diff;
mod drift;
mod excuses;
mod generated_go;
mod generated_rust;
mod import;
mod install;
mod manual;
mod nothing_lost;
mod page;
mod pinned;
mod project;
mod sandbox;
mod saved_files;
mod scan;
mod site;
mod source_drift;
