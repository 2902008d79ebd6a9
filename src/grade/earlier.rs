//! What has changed since an earlier JSON report.

use std::collections::HashMap;

use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

use super::Graded;
use crate::judge::Verdict;

/// The part of a report that every version of its format has.
#[derive(Deserialize)]
pub(crate) struct EarlierReport {
    submissions: Vec<EarlierSubmission>,
}

#[derive(Deserialize)]
struct EarlierSubmission {
    name: String,
    verdict: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Change {
    New,
    Fixed,
    Broken,
    Same,
}

impl Change {
    pub fn word(self) -> &'static str {
        match self {
            Self::New => "new",
            Self::Fixed => "fixed",
            Self::Broken => "broken",
            Self::Same => "same",
        }
    }
}

impl EarlierReport {
    /// Marks each submission with its change, and gives the earlier names that are now missing.
    pub fn compare(&self, submissions: &mut [Graded]) -> Vec<&str> {
        let by_key = self.submissions.iter().map(|earlier| (key(&earlier.name), earlier));
        let mut unseen: HashMap<String, &EarlierSubmission> = by_key.collect();
        for graded in submissions {
            let earlier = unseen.remove(&key(&graded.name));
            let was_accepted = earlier.map(|earlier| earlier.verdict == Verdict::Accepted.code());
            graded.change = Some(match (was_accepted, graded.is_accepted()) {
                (None, _) => Change::New,
                (Some(false), true) => Change::Fixed,
                (Some(true), false) => Change::Broken,
                _ => Change::Same,
            });
        }
        let mut missing: Vec<&str> = unseen.values().map(|earlier| &*earlier.name).collect();
        missing.sort_unstable();
        missing
    }
}

/// The same for one path on any system, with or without `./`.
fn key(name: &str) -> String {
    let parts = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
    parts.collect::<Vec<&str>>().join("/").nfc().collect()
}
