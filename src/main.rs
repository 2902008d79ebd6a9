//! The `teenshark` command.

fn main() -> std::process::ExitCode {
    teenshark::unstable::main()
}
