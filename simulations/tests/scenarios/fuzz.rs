//! Seeded mutation fuzzing. `FUZZ_ROUNDS=200000 cargo test -p swarmlock-sim fuzz` runs it for longer.

use std::panic::catch_unwind;

use rand::Rng;
use rand_pcg::Pcg32;
use swarmlock_sim::{InputError, Overrides, Scenario, Simulation, Terrain};

use crate::{files_in, map_text};

const NUMBERS: &[&str] = &[
    "0",
    "-0.0",
    "1",
    "-1",
    "2",
    "63",
    "64",
    "255",
    "0.01",
    "1e-6",
    "1e-40",
    "999999",
    "1e9",
    "3e38",
    "-3e38",
    "1e39",
    "nan",
    "inf",
    "-inf",
    "4294967295",
    "18446744073709551615",
    "99999999999999999999",
    "1,5",
    "0x10",
];
const SCRAPS: &[&str] = &[
    "[", "]", "{", "}", ",", "=", "\"", "'", "#", ".", "\n", "\r", "\0", "é", "\u{feff}", "@", "[]", "{}",
    "\"\"", "true",
];

struct Mutator(Pcg32);

impl Mutator {
    fn below(&mut self, end: usize) -> usize {
        self.0.next_u32() as usize % end.max(1)
    }

    fn pick<'a>(&mut self, items: &[&'a str]) -> &'a str {
        items[self.below(items.len())]
    }

    /// Most changes keep the syntax whole, so that they reach the checks and the run.
    fn mutate(&mut self, text: &str, donor: &str) -> String {
        let (mut words, donor) = (words_of(text), words_of(donor));
        let is_number = |word: &str| word.parse::<f64>().is_ok();
        for _ in 0..=self.below(3) {
            let numbers: Vec<_> = (0..words.len()).filter(|at| is_number(words[*at])).collect();
            let at = self.below(words.len());
            match self.below(10) {
                _ if words.is_empty() => break,
                0..=5 if !numbers.is_empty() => {
                    words[numbers[self.below(numbers.len())]] = self.pick(NUMBERS)
                }
                6 => words[at] = self.pick(&donor),
                7 => words.insert(at, self.pick(SCRAPS)),
                8 => drop(words.drain(at..words.len().min(at + 1 + self.below(12)))),
                _ => {
                    let end =
                        words[at..].iter().position(|word| *word == "\n").map_or(at, |length| at + length);
                    let start = words[..at].iter().rposition(|word| *word == "\n").unwrap_or(0);
                    words.drain(start..end);
                }
            }
        }
        words.concat()
    }
}

/// Runs of letters and digits, and each other character alone.
fn words_of(text: &str) -> Vec<&str> {
    let is_in_word = |letter: char| letter.is_alphanumeric() || "_.-".contains(letter);
    let pieces = text.split_inclusive(|letter| !is_in_word(letter));
    let halves = pieces.flat_map(|piece| {
        <[_; 2]>::from(piece.split_at(piece.trim_end_matches(|letter| !is_in_word(letter)).len()))
    });
    halves.filter(|word| !word.is_empty()).collect()
}

/// No input may panic, every refusal must point into the text, and both ends must be reached.
fn fuzz(samples: &[String], read: fn(&str) -> Result<(), InputError>) {
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(1000, |rounds| rounds.parse().unwrap());
    let (mut mutator, mut accepted) = (Mutator(Pcg32::new(1, 0)), 0);
    for round in 0..rounds {
        let [text, donor] = [(); 2].map(|()| &samples[mutator.below(samples.len())]);
        let text = mutator.mutate(text, donor);
        match catch_unwind(|| read(&text)).unwrap_or_else(|_| panic!("round {round} panicked on:\n{text}")) {
            Ok(()) => accepted += 1,
            Err(error) => {
                let is_in_text = |line: usize| (1..=text.split('\n').count()).contains(&line);
                assert!(
                    !error.messages.is_empty()
                        && error.messages.iter().filter_map(|m| m.line).all(is_in_text)
                );
            }
        }
    }
    assert!(accepted > 0 && accepted < rounds);
}

#[test]
fn the_map_reader_survives() {
    let with_heights = crate::corner_map_text(&["234", "225", "220"], &["GgO", "tWO", "OOO"]);
    fuzz(&[map_text(&[".G@", "TWS"]), map_text(&["@"]), with_heights], |text| {
        Terrain::from_text(text, "m").map(drop)
    });
}

#[test]
fn the_scenario_loader_survives_and_what_it_accepts_runs() {
    let files = [files_in("tests/cases"), files_in("scenarios")].concat();
    let samples: Vec<_> = files.iter().map(|file| std::fs::read_to_string(file).unwrap()).collect();
    fuzz(&samples, |text| {
        let overrides = Overrides { units: text.contains("armies").then_some(24), ..Overrides::default() };
        let mut simulation = Simulation::new(Scenario::from_text(text, "s", &overrides)?);
        for _ in 0..3 {
            simulation.step();
            serde_json::to_string(&simulation.trace()).unwrap();
        }
        simulation.report();
        Ok(())
    });
}
