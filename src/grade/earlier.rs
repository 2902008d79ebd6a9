//! What has changed since an earlier JSON report.

use std::collections::HashMap;

use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

use super::Grading;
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
    /// Marks each submission with its change, and lists those that have gone.
    pub fn compare(&self, grading: &mut Grading) {
        let by_key = self.submissions.iter().map(|earlier| (key(&earlier.name), earlier));
        let mut unseen: HashMap<String, &EarlierSubmission> = by_key.collect();
        for graded in &mut grading.submissions {
            let earlier = unseen.remove(&key(&graded.name));
            let was_accepted = earlier.map(|earlier| earlier.verdict == Verdict::Accepted.code());
            graded.change = Some(match (was_accepted, graded.is_accepted()) {
                (None, _) => Change::New,
                (Some(false), true) => Change::Fixed,
                (Some(true), false) => Change::Broken,
                _ => Change::Same,
            });
        }
        for entry in &grading.not_graded {
            unseen.remove(&key(&entry.name));
        }
        let gone = self.submissions.iter().map(|earlier| earlier.name.clone());
        grading.gone = Some(gone.filter(|name| unseen.contains_key(&key(name))).collect());
    }
}

/// The same for one path on any system, with or without `./`.
fn key(name: &str) -> String {
    let parts = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
    parts.collect::<Vec<&str>>().join("/").nfc().collect()
}
