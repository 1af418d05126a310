//! The `shellgate-lab` command.

fn main() -> std::process::ExitCode {
    shellgate_lab::run()
}
