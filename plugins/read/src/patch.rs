//! A unified diff. `similar::TextDiff` gives the same, but brings every algorithm along: 400 KB more to compile
//! before the first read.

use std::fmt::Write;

use similar::algorithms::{Capture, Compact, Replace, myers};
use similar::udiff::UnifiedHunkHeader;
use similar::{ChangeTag, group_diff_ops};

const CONTEXT: usize = 3;

#[derive(Default)]
pub struct Patch {
    /// Empty if there is no difference.
    pub text: String,
    pub added: usize,
    pub removed: usize,
}

impl Patch {
    pub fn between(sources: [&str; 2], [old_title, new_title]: [&str; 2]) -> Self {
        let [old, new] = sources.map(|source| Vec::from_iter(source.split_inclusive('\n')));
        let mut hook = Compact::new(Replace::new(Capture::new()), &old, &new);
        let Ok(()) = myers::diff(&mut hook, &old, 0..old.len(), &new, 0..new.len());
        let mut patch = Self::default();
        for hunk in group_diff_ops(hook.into_inner().into_inner().into_ops(), CONTEXT) {
            if patch.text.is_empty() {
                patch.text = format!("--- {old_title}\n+++ {new_title}\n");
            }
            _ = writeln!(patch.text, "{}", UnifiedHunkHeader::new(&hunk));
            for change in hunk.iter().flat_map(|step| step.iter_changes(&old, &new)) {
                let (tag, line) = (change.tag(), change.value());
                let ending = if line.ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" };
                _ = write!(patch.text, "{tag}{line}{ending}");
                patch.added += usize::from(tag == ChangeTag::Insert);
                patch.removed += usize::from(tag == ChangeTag::Delete);
            }
        }
        patch
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use similar::TextDiff;

    use super::*;

    const SOURCE: &str = "( {0,2}[a-c]?\n){0,150}a?";

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(9), ..ProptestConfig::default() })]

        #[test]
        fn it_equals_the_librarys_own(common in SOURCE, old in SOURCE, new in SOURCE, are_same: bool) {
            let (old, new) = (format!("{common}{old}"), format!("{common}{}", if are_same { &old } else { &new }));
            let (patch, lines) = (Patch::between([&old, &new], ["a", "b"]), TextDiff::from_lines(&old, &new));
            let count = |tag| lines.iter_all_changes().filter(|change| change.tag() == tag).count();
            prop_assert_eq!((patch.added, patch.removed), (count(ChangeTag::Insert), count(ChangeTag::Delete)));
            prop_assert_eq!(patch.text, lines.unified_diff().header("a", "b").to_string());
        }
    }
}
