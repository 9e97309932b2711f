//! One module for each step of the catalog's flow.

pub mod backends;
pub mod config;
pub mod database;
pub mod db_purge;
pub mod delete;
pub mod deployment;
mod mariadb;
mod upgrade;
