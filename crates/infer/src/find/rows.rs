//! Tables as the searches see them: rows of inputs, each with a value or an outcome.

use grundy_lang::tree::{Expr, ExprKind};
use grundy_lang::{Kind, Type, Value};
use rustc_hash::FxHashMap;

/// What a formula is to give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    /// A condition. For a game it is 1 where the player to move loses.
    Outcome,
    /// A number.
    Value,
}

impl Target {
    pub fn is_lost(self, answer: i64) -> bool {
        answer == i64::from(self == Self::Outcome)
    }

    pub fn ty(self) -> Type {
        if self == Self::Outcome {
            Type::Bool
        } else {
            Type::Int
        }
    }
}

/// A formula's answer as the rows have it.
pub(crate) fn as_answer(value: &Value) -> Option<i64> {
    if let Value::Bool(truth) = value {
        Some((*truth).into())
    } else {
        value.as_i64()
    }
}

/// A number, the items of a list, or the codes of a string's characters. What does not fit a word is clipped.
pub(crate) fn words(value: &Value) -> Vec<i64> {
    let word = |number: &Value| number.as_i64().unwrap_or(i64::MAX);
    match value {
        Value::Str(text) => text.iter().map(|&letter| letter as i64).collect(),
        Value::List(items) => items.iter().map(word).collect(),
        number => vec![word(number)],
    }
}

/// The list or the string that has these [`words`].
pub(crate) fn of_words(kind: Kind, words: &[i64]) -> Value {
    match kind {
        Kind::String => Value::string(words.iter().filter_map(|&code| char::from_u32(code as u32))),
        _ => Value::list(words.iter().copied()),
    }
}

/// The low bits of a list's word are its length, and the rest say where its items start.
const LENGTH_BITS: u32 = 20;

/// The rows of a table.
#[derive(Clone, Debug)]
pub(crate) struct Rows {
    /// The kind of each input of a formula: the free params, then the axes.
    pub kinds: Vec<Kind>,
    /// How many are params.
    pub params: usize,
    pub target: Target,
    pub answers: Vec<i64>,
    words: Vec<i64>,
    items: Vec<i64>,
}

impl Rows {
    pub fn new(kinds: Vec<Kind>, params: usize, target: Target) -> Self {
        Self {
            kinds,
            params,
            target,
            answers: Vec::new(),
            words: Vec::new(),
            items: Vec::new(),
        }
    }

    /// An empty table over this one's params, and then so many numbers.
    pub fn over_numbers(&self, axes: usize, target: Target) -> Self {
        Self::new(vec![Kind::Natural; self.params + axes], self.params, target)
    }

    /// A table of one number.
    pub fn of_pairs(target: Target, pairs: impl IntoIterator<Item = (i64, i64)>) -> Self {
        let (words, answers) = pairs.into_iter().unzip();
        Self {
            words,
            answers,
            ..Self::new(vec![Kind::Natural], 0, target)
        }
    }

    /// The same positions, with outcomes for answers.
    pub fn outcomes(&self) -> Self {
        let mut outcomes = self.clone();
        outcomes.target = Target::Outcome;
        for answer in &mut outcomes.answers {
            *answer = self.target.is_lost(*answer).into();
        }
        outcomes
    }

    pub fn len(&self) -> usize {
        self.answers.len()
    }

    pub fn width(&self) -> usize {
        self.kinds.len()
    }

    #[inline]
    pub fn inputs(&self, row: usize) -> &[i64] {
        &self.words[row * self.width()..][..self.width()]
    }

    pub fn iter(&self) -> impl Iterator<Item = (&[i64], i64)> + Clone {
        (0..self.len()).map(|row| (self.inputs(row), self.answers[row]))
    }

    /// The items of a list or the characters of a string, from the word that stands for it in a row.
    #[inline]
    pub fn items(&self, word: i64) -> &[i64] {
        &self.items[(word >> LENGTH_BITS) as usize..][..(word & ((1 << LENGTH_BITS) - 1)) as usize]
    }

    pub fn push(&mut self, inputs: &[i64], answer: i64) {
        self.words.extend_from_slice(inputs);
        self.answers.push(answer);
    }

    /// The word that stands for a value in a row; `None` if it is too large.
    pub fn word(&mut self, value: &Value) -> Option<i64> {
        if value.as_int().is_some() || value.length() >> LENGTH_BITS > 0 {
            return value.as_i64();
        }
        let word = (self.items.len() << LENGTH_BITS | value.length()) as i64;
        for item in value.items() {
            self.items.push(item.as_i64()?);
        }
        let characters = value.characters().iter();
        self.items.extend(characters.map(|&letter| letter as i64));
        Some(word)
    }

    /// The inputs of a row as the rule language has them.
    pub fn values(&self, row: usize) -> Vec<Value> {
        let value = |(&kind, &word): (&Kind, &i64)| match kind {
            Kind::Natural => word.into(),
            _ => of_words(kind, self.items(word)),
        };
        self.kinds.iter().zip(self.inputs(row)).map(value).collect()
    }

    /// The inputs that are numbers.
    pub fn numbers(&self) -> Vec<usize> {
        (0..self.width())
            .filter(|&input| self.kinds[input] == Kind::Natural)
            .collect()
    }

    /// The variable that is an input, with its type.
    pub fn input(&self, input: usize) -> Expr {
        grundy_lang::build::node(ExprKind::Local(input), self.kinds[input].ty())
    }

    /// The inputs that are numbers and no params.
    pub fn axes(&self) -> Vec<usize> {
        self.numbers().split_off(self.params)
    }

    pub fn has_lists(&self) -> bool {
        self.kinds.iter().any(|&kind| kind != Kind::Natural)
    }

    /// The least and the greatest value of an input that is a number.
    pub fn extent(&self, input: usize) -> (i64, i64) {
        let widen = |(low, high): (i64, i64), value: i64| (low.min(value), high.max(value));
        self.iter()
            .map(|(inputs, _)| inputs[input])
            .fold((i64::MAX, 0), widen)
    }

    /// How large a formula the answers could pay for: their entropy, at about the bits that a word of a formula takes.
    pub fn information(&self) -> u32 {
        let mut counts: FxHashMap<i64, usize> = FxHashMap::default();
        for &answer in self.answers.iter().take(20_000) {
            *counts.entry(answer).or_default() += 1;
        }
        let total: usize = counts.values().sum();
        // Quarters of a bit, in whole numbers so that every machine agrees.
        let quarters = |count: usize| ((16 * total / count) as u128).pow(4).ilog2() as usize - 16;
        let sum: usize = counts.values().map(|&count| count * quarters(count)).sum();
        (sum / 15) as u32
    }

    /// The rows in order of how large their positions are.
    pub fn by_magnitude(&self) -> Vec<u32> {
        let magnitude = |(kind, &word): (&Kind, &i64)| match kind {
            Kind::Natural => word.saturating_abs(),
            Kind::String => self.items(word).len() as i64,
            _ => self.items(word).iter().fold(0i64, |sum, item| {
                sum.saturating_add(*item).saturating_add(1)
            }),
        };
        let total = |row: usize| {
            let magnitudes = self.kinds.iter().zip(self.inputs(row)).map(magnitude);
            magnitudes.fold(0, i64::saturating_add)
        };
        let mut keys = Vec::from_iter((0..self.len()).map(|row| (total(row), row as u32)));
        keys.sort_unstable();
        keys.into_iter().map(|(_, row)| row).collect()
    }

    /// The table cut into lines along one input. Each has the inputs of its first row, and its own ascending table.
    pub fn lines(&self, along: usize) -> Vec<Line> {
        let mut places: FxHashMap<Vec<i64>, usize> = FxHashMap::default();
        let (mut lines, mut key) = (Vec::<Line>::new(), Vec::new());
        for (inputs, answer) in self.iter() {
            inputs.clone_into(&mut key);
            key[along] = 0;
            let place = places.get(&key).copied().unwrap_or_else(|| {
                places.insert(key.clone(), lines.len());
                lines.push(Line {
                    inputs: key.clone(),
                    points: Vec::new(),
                });
                lines.len() - 1
            });
            lines[place].points.push((inputs[along], answer));
        }
        for line in &mut lines {
            line.points.sort_unstable();
        }
        lines
    }
}

/// The rows that agree in all inputs but one.
pub(crate) struct Line {
    /// The inputs, with 0 for the one that varies.
    pub inputs: Vec<i64>,
    /// That input and the answer, ascending.
    pub points: Vec<(i64, i64)>,
}

impl Line {
    pub fn get(&self, at: i64) -> Option<i64> {
        self.points
            .binary_search_by_key(&at, |point| point.0)
            .ok()
            .map(|place| self.points[place].1)
    }
}
