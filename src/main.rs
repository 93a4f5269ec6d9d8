//! The `oddsmith` program.

fn main() -> std::process::ExitCode {
    oddsmith::main()
}
