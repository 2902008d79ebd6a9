//! How the answers of a run are spread.

use indicatif::HumanCount;

use crate::board::Score;

/// The answers that one bar stands for.
const BAR_ANSWERS: usize = 10;
const BAR_COLUMNS: f64 = 44.0;
const GREATEST_ANSWER: usize = 136;

/// By answer, the boards that have it.
pub(crate) struct Spread([u64; 256]);

impl Default for Spread {
    fn default() -> Self {
        Self([0; 256])
    }
}

impl Spread {
    pub fn add(&mut self, answers: &[Score]) {
        for answer in answers {
            self.0[usize::from(answer.get())] += 1;
        }
    }

    pub fn draw(&self) -> String {
        let all: u64 = self.0.iter().sum();
        if all == 0 {
            return String::new();
        }
        let bars: Vec<u64> =
            self.0[1..=GREATEST_ANSWER].chunks(BAR_ANSWERS).map(|bar| bar.iter().sum()).collect();
        let tallest = bars.iter().copied().max().unwrap_or(all) as f64;
        let width = HumanCount(all).to_string().len();
        let mut text = String::new();
        for (first, &boards) in (1..).step_by(BAR_ANSWERS).zip(&bars) {
            let last = GREATEST_ANSWER.min(first + BAR_ANSWERS - 1);
            let bar = "█".repeat((BAR_COLUMNS * boards as f64 / tallest).ceil() as usize);
            let count = HumanCount(boards).to_string();
            let share = 100.0 * boards as f64 / all as f64;
            text += format!("{first:>3}–{last:<3} {count:>width$} {share:5.1}% {bar}").trim_end();
            text.push('\n');
        }
        let sum: u64 = (0..).zip(self.0).map(|(answer, boards)| answer * boards).sum();
        let [least, median, most] = [0, (all - 1) / 2, all - 1].map(|rank| self.answer_at(rank));
        let mean = sum as f64 / all as f64;
        text + &format!("least {least}, median {median}, mean {mean:.1}, most {most}\n")
    }

    /// The answer with `rank` others before it in rising order.
    fn answer_at(&self, rank: u64) -> usize {
        let mut seen = 0;
        let reaches = |boards: &u64| {
            seen += boards;
            seen > rank
        };
        self.0.iter().position(reaches).unwrap_or_default()
    }
}
