//! Brute force, and the games to try it on.

use std::collections::{BTreeSet, HashMap};

use fastrand::Rng;
use grundy_base::Result;
use grundy_games::heaps::Code;
use grundy_games::misere::Numbered;
use grundy_games::search::{Game, Options};

/// A game given in full: item i lists the options of position i.
#[derive(Clone, Debug)]
pub struct Listed(pub Vec<Vec<Vec<u64>>>);

impl Game for Listed {
    type Position = u64;

    fn options(&self, &position: &u64, options: &mut Options<u64>) -> Result<()> {
        for option in &self.0[position as usize] {
            options.push_sum(option.clone());
        }
        Ok(())
    }
}

impl<'a> From<&'a Listed> for Numbered<'a> {
    fn from(game: &'a Listed) -> Self {
        Self::new(game, Some(game.0.len() as u64))
    }
}

pub fn code(text: &str) -> Code {
    Code::parse(text).unwrap()
}

/// Mostly octal codes, with some that split three ways, split without taking, restrict their splits or never end.
pub fn random_code(rng: &mut Rng) -> Code {
    let base = [4, 8, 8, 8, 16][rng.usize(..5)];
    let digits: String = (0..rng.usize(1..=4))
        .map(|_| rng.digit(base).to_ascii_uppercase())
        .collect();
    let head = ["0", "0", "0", "0", "0", "4", "4!"][rng.usize(..7)];
    code(&format!(
        "{head}.{digits}{}",
        if rng.u8(..10) == 0 { "[3]" } else { "" }
    ))
}

pub fn random_listed(rng: &mut Rng, count: u64, most_parts: usize) -> Listed {
    let option = |rng: &mut Rng, position| {
        (0..rng.usize(..=most_parts))
            .map(|_| rng.u64(..position))
            .collect()
    };
    let options = |position: u64| {
        (0..rng.u64(..=position.min(3)))
            .map(|_| option(rng, position))
            .collect()
    };
    Listed((0..count).map(options).collect())
}

/// The heaps of a code up to `last`, by the code's own plain list of moves.
pub fn listed(code: &Code, last: u64) -> Listed {
    let options = |heap| code.options(heap).map(|option| option.parts).collect();
    Listed((0..=last).map(options).collect())
}

pub struct BruteForce {
    game: Vec<Vec<Vec<u64>>>,
    values: HashMap<(Vec<u64>, u32), u32>,
}

impl BruteForce {
    pub fn new(game: Listed) -> Self {
        Self {
            game: game.0,
            values: HashMap::new(),
        }
    }

    pub fn moves(&self, sum: &[u64]) -> BTreeSet<(usize, Vec<u64>)> {
        let mut moves = BTreeSet::new();
        for (part, &position) in sum.iter().enumerate() {
            for option in &self.game[position as usize] {
                moves.insert((part, sorted(option)));
            }
        }
        moves
    }

    /// The misère value of a sum beside `twos` nim heaps of two.
    pub fn value(&mut self, sum: &[u64], twos: u32) -> u32 {
        let two = self.game.len() as u64 + 1;
        self.game
            .extend([vec![vec![]], vec![vec![], vec![two - 1]]]);
        let value = self.mex(&[sum, &vec![two; twos as usize]].concat(), 1);
        self.game.truncate(two as usize - 1);
        value
    }

    pub fn normal_value(&mut self, sum: &[u64]) -> u32 {
        sum.iter().fold(0, |xor, &part| xor ^ self.mex(&[part], 0))
    }

    fn mex(&mut self, sum: &[u64], at_end: u32) -> u32 {
        let mut sum = sorted(sum);
        sum.retain(|&part| !self.game[part as usize].is_empty());
        if sum.is_empty() {
            return at_end;
        }
        let key = (sum, at_end);
        if let Some(&value) = self.values.get(&key) {
            return value;
        }
        let options: BTreeSet<u32> = self
            .moves(&key.0)
            .iter()
            .map(|(part, to)| self.mex(&after(&key.0, *part, to), at_end))
            .collect();
        let value = (0..).find(|value| !options.contains(value)).unwrap();
        self.values.insert(key, value);
        value
    }
}

pub fn after(sum: &[u64], part: usize, to: &[u64]) -> Vec<u64> {
    [&sum[..part], to, &sum[part + 1..]].concat()
}

fn sorted(sum: &[u64]) -> Vec<u64> {
    let mut sum = sum.to_vec();
    sum.sort_unstable();
    sum
}
