fn main() -> std::process::ExitCode {
    swarmlock_sim::cli::main()
}
