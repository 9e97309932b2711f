//! Standard output and standard error. Unlike `println!`, nothing here panics on a closed pipe.

use std::io::{self, Write};

use anstream::{AutoStream, ColorChoice};
use evcat_core::Error;

/// Prints a result. A reader that has stopped reading is no failure.
pub fn print(text: &str) -> Result<(), Error> {
    let mut out = io::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::usage(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

pub fn print_json(value: &serde_json::Value) -> Result<(), Error> {
    print(&format!("{value:#}\n"))
}

/// Prints a line to standard error. If that fails, there is nowhere left to say so.
pub fn print_to_stderr(text: &str) {
    writeln!(anstream::stderr(), "{text}").ok();
}

pub fn stderr_is_coloured() -> bool {
    AutoStream::choice(&io::stderr()) != ColorChoice::Never
}
