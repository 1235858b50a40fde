//! The `devrites-lsp` program.

fn main() -> std::process::ExitCode {
    devrites_lsp::run()
}
