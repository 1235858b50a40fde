#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| devrites_lsp::invariants::models(input));
