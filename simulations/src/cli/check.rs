//! `swarmlock check`.

use std::path::PathBuf;

use super::Status;
use super::output::{Failure, tell, tell_each};
use crate::input::Plain;
use crate::simulation::audit;
use crate::{Overrides, Scenario};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Scenarios, or files of profiles and abilities
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

pub(super) fn run(args: &Args) -> Status {
    let mut status = Status::Passed;
    for file in &args.files {
        match Scenario::load(file, &Overrides::default()) {
            Ok(scenario) => {
                tell_each("warning", scenario.warnings());
                tell_each("warning", &audit(scenario));
                tell(format_args!("{}: ok", Plain(&file.to_string_lossy())));
            }
            Err(error) => status = Failure::from(error).tell(),
        }
    }
    status
}
