//! The commands that write what users own: catalogs and project files.
//!
//! evcat pins its exact version, and nothing in it is public API: use the command line.

#![doc(hidden)]
#![allow(missing_docs)]

pub mod import;
pub mod init;
