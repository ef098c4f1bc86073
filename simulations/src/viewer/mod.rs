//! `swarmlock view`. Only its arguments are built without the `viewer` feature.

#[cfg(feature = "viewer")]
mod window;

use std::path::PathBuf;

use crate::Overrides;
use crate::cli::Status;
use crate::cli::output::Failure;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The scenario, which is reloaded whenever it is saved [default: the built-in battle, with 20,000 units]
    file: Option<PathBuf>,
    /// Starts with this unit selected
    #[arg(long, value_name = "UNIT")]
    select: Option<String>,
    /// Starts paused at this tick
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    tick: Option<u32>,
    #[command(flatten)]
    overrides: Overrides,
}

#[cfg(feature = "viewer")]
pub(crate) fn run(args: &Args) -> Result<Status, Failure> {
    window::open(args)
}

#[cfg(not(feature = "viewer"))]
pub(crate) fn run(_: &Args) -> Result<Status, Failure> {
    crate::cli::output::tell(
        "error: this build has no window; run `cargo run --release --features viewer -- view`",
    );
    Ok(Status::BadInput)
}
