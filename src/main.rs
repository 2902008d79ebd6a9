//! The `teenshark` command.

fn main() -> std::process::ExitCode {
    teenshark::run_command_line()
}
