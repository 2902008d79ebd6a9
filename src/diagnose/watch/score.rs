//! The lines to show where the game was right and the result was not.

use super::compare::Comparison;
use super::finding::ShownLine;
use super::layout::Numbers;
use super::suspects::{Ranker, Suspect};

impl Ranker<'_, '_> {
    /// The lines that feed the output, and a variable among them that held the right answer.
    pub fn for_score(&self, answer: u32) -> (Vec<ShownLine>, Option<(String, u32)>) {
        let Comparison { record, outline, .. } = self.run;
        let proven = self.lines_run(self.run.first_moves());
        let mut all = self.latest(0..record.visits.len());
        all.extend(outline.lines.keys().map(|&line| (line, None)));
        all.retain(|(line, _)| !proven.contains(line));
        let has_any =
            |line: u32, words: &[&str]| words.iter().any(|it| self.text(line).contains(it));
        let prints = |it: &&Suspect| has_any(it.0, &["print", "cout", "console.", "write", "puts"]);
        let output = Vec::from_iter(all.iter().find(prints).copied());
        // A stream feeds the output too, but not the number in it.
        all.retain(|it| !has_any(it.0, &["Writer", "StringBuilder", ".flush(", ".close("]));
        let scoring = self.such(&all, |it| {
            !it.reads.is_empty() && !it.is_loop && !it.writes.iter().any(|name| self.is_board(name))
        });
        let feeders = self.feeders(&output, &scoring).split_off(output.len());
        let guard = |(line, _): &Suspect| {
            all.iter().find(|other| Some(other.0) == outline.at(*line).guard).copied()
        };
        let guards = Vec::from_iter(feeders.iter().filter_map(guard));
        let outer = Vec::from_iter(guards.iter().filter_map(guard));
        let calls = record.calls.iter().filter(|call| call.recursed_from.is_some());
        let calls = self.latest(calls.map(|call| call.open.start - 1));
        let exits = self.such(&all, |it| it.is_jump && it.guard.is_some());
        let choice = Vec::from_iter(calls.iter().chain(&exits).filter_map(guard));
        let holder_of = |lines: &[Suspect]| {
            let names = lines.iter().flat_map(|(line, _)| outline.at(*line).names());
            // A number that small may be a fish, an index or a direction.
            names.filter(|name| answer > 17 && !self.is_board(name)).find_map(|name| {
                let values = record.values.iter().filter(|(variable, _)| variable.name == name);
                let mut values = values.flat_map(|(_, values)| values);
                let (at, _) = values.find(|(_, text)| Numbers::parse(text).contains(answer))?;
                Some((name.to_owned(), record.visits[*at].line))
            })
        };
        let held = holder_of(&[&output[..], &feeders[..feeders.len().min(4)]].concat());
        // What it prints from has the answer to the last, so the fault is in the printing.
        let has_answer = |&(line, at): &Suspect| {
            let mut values = outline.at(line).names().filter_map(|name| record.value(name, at?));
            values.any(|text| Numbers::parse(text).contains(answer))
        };
        let mut lopsided = self.latest(self.run.first_moves().start..record.visits.len());
        lopsided.retain(|(line, _)| self.lopsided.contains(line));
        // Each list in turn gives up to this many new lines.
        let shares = [
            (&output, usize::from(output.iter().any(has_answer))),
            (&lopsided, 2),
            (&feeders, 1),
            (&guards, 1),
            (&feeders, 2),
            (&choice, 3),
            (&calls, 1),
            (&feeders, 2),
            (&output, 1),
            (&outer, 8),
            (&feeders, 8),
        ];
        let mut ranked: Vec<Suspect> = Vec::new();
        for (suspects, most) in shares {
            let full = ranked.len() + most;
            for &suspect in suspects {
                if ranked.len() < full && ranked.iter().all(|other| other.0 != suspect.0) {
                    ranked.push(suspect);
                }
            }
        }
        (self.show(ranked), held)
    }
}
