#![no_main]

libfuzzer_sys::fuzz_target!(|choices: &[u8]| devrites_lsp::invariants::damaging(choices));
