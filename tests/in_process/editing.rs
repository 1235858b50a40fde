//! What an editor would offer in a file, asked without the protocol.

use devrites_lsp::in_process;

use crate::support::Project;

impl Project {
    /// The offset at which the file has `needle`, or of the `$0` inside it.
    #[track_caller]
    pub fn offset(&self, name: &str, needle: &str) -> usize {
        let text = self.read(name);
        let Some(start) = text.find(&needle.replace("$0", "")) else {
            panic!("no {needle:?} in:\n{text}");
        };
        start + needle.find("$0").unwrap_or(0)
    }

    /// The titles of the code actions with the cursor at `needle`.
    #[track_caller]
    pub fn titles(&self, name: &str, needle: &str) -> Vec<String> {
        let offset = self.offset(name, needle);
        let offers = in_process::actions(&self.path(name), offset..offset);
        offers.into_iter().map(|offer| offer.label).collect()
    }

    /// The codes of the findings in one file.
    #[track_caller]
    pub fn codes(&self, name: &str) -> Vec<String> {
        let mut findings = self.findings(&[]);
        findings.retain(|finding| self.path(name).ends_with(&finding.path));
        findings.into_iter().map(|finding| finding.code).collect()
    }

    /// Asserts that a file has a finding with this `code`.
    #[track_caller]
    pub fn shows(&self, name: &str, code: &str) {
        let codes = self.codes(name);
        assert!(codes.iter().any(|it| it == code), "no {code} in {codes:?}");
    }

    /// Asserts that the quick fixes undo the typing of `slip` over `sound`.
    #[track_caller]
    pub fn mends(&self, name: &str, sound: &str, slip: &str) {
        let before = self.read(name);
        assert!(before.contains(sound), "no {sound:?} in:\n{before}");
        self.write(name, before.replacen(sound, slip, 1));
        assert_eq!(self.apply_every_fix(name), before, "after {slip:?}");
    }

    /// Applies preferred quick fixes, one at a time, until none is offered anywhere in the file.
    /// Gives its text then.
    #[track_caller]
    pub fn apply_every_fix(&self, name: &str) -> String {
        for _ in 0..200 {
            let text = self.read(name);
            let offers = in_process::actions(&self.path(name), 0..text.len());
            match offers.into_iter().find(|offer| offer.is_preferred) {
                Some(fix) => self.write(name, fix.result.unwrap()),
                None => return text,
            }
        }
        panic!("the fixes go on for ever in:\n{}", self.read(name));
    }
}
