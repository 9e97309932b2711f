//! One file for each command, or for a few that share their work.

pub mod audit;
pub mod diff;
pub mod explain;
pub mod generate;
pub mod import;
pub mod init;
pub mod print;
pub mod scan;
pub mod site;
pub mod validate;

use evcat_core::Error;

use crate::arguments::{Arguments, Command};
use crate::report::Outcome;

pub fn run(arguments: Arguments) -> Result<Outcome, Error> {
    let project = arguments.project.as_deref();
    match arguments.command {
        Command::Init(_) if project.is_some() => {
            Err(Error::usage("`init` takes no --project; run it in the project's folder"))
        }
        Command::Init(command) => command.run(),
        Command::Validate(command) => command.run(project),
        Command::Generate(command) => command.generate(project),
        Command::Check(command) => command.check(project),
        Command::Render(command) => command.run(project),
        Command::Schema(command) => command.run(),
        Command::Template(command) => command.run(),
        Command::Explain(command) => command.run(project),
        Command::Diff(command) => command.run(project),
        Command::Scan(command) => command.run(project),
        Command::Import(command) => command.run(project),
        Command::Audit(command) => command.run(project),
        Command::Site(command) => command.run(project),
        Command::Completions(command) => command.run(),
        Command::Man => print::man_page(),
    }
}
