use clap::Args;
use evcat_adopt::init::{Started, init};
use evcat_core::{Error, paths};

use crate::console;
use crate::report::Outcome;

#[derive(Args)]
pub struct Init {
    /// The kind of object that the controller reconciles
    #[arg(long, default_value = "Widget")]
    kind: String,
    /// The name that the controller reports as [default: the kind in lower case, and -controller]
    #[arg(long, value_name = "NAME")]
    controller: Option<String>,
}

impl Init {
    pub fn run(&self) -> Result<Outcome, Error> {
        let Started { written, name, is_go } = init(&self.kind, self.controller.as_deref())?;
        for path in &written {
            console::print(&format!("wrote {}\n", paths::display(path)))?;
        }
        let consume = if is_go {
            format!("Call the Emit functions of internal/events/{name} from the controller.")
        } else {
            format!("In build.rs, call evcat_codegen::build(\"catalog/{name}.yaml\").")
        };
        console::print(&format!(
            "\nNext:\n  1. Describe your events in catalog/{name}.yaml.\n  \
             2. Run `evcat generate`, and commit what it writes.\n  \
             3. {consume}\n  4. Run `evcat check` in CI.\n"
        ))?;
        Ok(Outcome::Clean)
    }
}
