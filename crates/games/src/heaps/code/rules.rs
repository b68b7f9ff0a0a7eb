//! A code as text in the rule language.

use super::{Code, Digit, Restriction};

/// Some amounts that may be removed, all with one digit.
struct Removal {
    digit: Digit,
    /// A number, or `k`.
    amount: String,
    /// The clauses that bind `k`, after a space.
    clauses: String,
}

impl Code {
    /// The same game in the rule language, with the axis `n`.
    pub fn rules(&self) -> String {
        let mut text = format!("# The take-and-break game {self}\nstate n\n");
        for removal in self.removals() {
            text.extend(removal.statements().into_iter().map(|line| line + "\n"));
        }
        if self.is_finite() && self.exceptions.is_empty() {
            text += "move n - 1 if false\n";
        }
        text
    }

    fn removals(&self) -> Vec<Removal> {
        if self.set_name() == Some(super::parse::ALL_BUT) && self.last_place() > 0 {
            let barred: Vec<_> = self.exceptions.iter().map(|&(place, _)| place).collect();
            let clauses = format!(" for k in 1..n if k not in {}", list(&barred));
            return vec![Removal {
                digit: Digit::TAKE,
                amount: "k".into(),
                clauses,
            }];
        }
        let head = self
            .digits()
            .take_while(|&(place, _)| place <= self.last_place());
        let mut removals = Vec::new();
        for (digit, places) in grouped(head) {
            removals.push(match places[..] {
                [place] => Removal {
                    digit,
                    amount: place.to_string(),
                    clauses: String::new(),
                },
                _ => Removal {
                    digit,
                    amount: "k".into(),
                    clauses: format!(" for k in {}", list(&places)),
                },
            });
        }
        let length = self.cycle.len();
        for (digit, residues) in grouped((0..).zip(self.cycle.iter().copied())) {
            let filter = match residues[..] {
                _ if length == 1 => String::new(),
                [residue] => format!(" if k % {length} == {residue}"),
                _ => format!(" if k % {length} in {}", list(&residues)),
            };
            let clauses = format!(" for k in {}..n{filter}", self.last_place() + 1);
            removals.push(Removal {
                digit,
                amount: "k".into(),
                clauses,
            });
        }
        removals
    }
}

/// The places of each non-zero digit, in order of first occurrence.
fn grouped(digits: impl Iterator<Item = (u64, Digit)>) -> Vec<(Digit, Vec<u64>)> {
    let mut groups = Vec::<(Digit, Vec<u64>)>::new();
    let mut indices = std::collections::HashMap::new();
    for (place, digit) in digits.filter(|&(_, digit)| digit != Digit::ZERO) {
        let index = *indices.entry(digit).or_insert(groups.len());
        if index == groups.len() {
            groups.push((digit, Vec::new()));
        }
        groups[index].1.push(place);
    }
    groups
}

/// Ascending numbers as a list or a range.
fn list(numbers: &[u64]) -> String {
    match numbers {
        [first, .., last] if last - first + 1 == numbers.len() as u64 => format!("{first}..{last}"),
        _ => format!("{numbers:?}"),
    }
}

impl Removal {
    fn statements(&self) -> Vec<String> {
        let Self {
            digit,
            amount,
            clauses,
        } = self;
        let rest = if amount == "0" {
            "n".into()
        } else {
            format!("n - {amount}")
        };
        let take = if amount == "k" {
            "take {k}".into()
        } else {
            format!("take {amount}")
        };
        let mut lines = Vec::new();
        match digit.counts() & 3 {
            1 => lines.push(format!("move 0{clauses} if n == {amount} as \"{take}\"")),
            2 => lines.push(format!(
                "move {rest}{clauses} if n > {amount} as \"{take}\""
            )),
            3 => lines.push(format!("move {rest}{clauses} as \"{take}\"")),
            _ => {}
        }
        let split = if amount == "0" {
            "split".into()
        } else {
            format!("{take} and split")
        };
        let unbounded = match digit.most_heaps() {
            Some(_) => None,
            None => Some(u64::from(digit.uniform_from().max(2))),
        };
        for count in (2..unbounded.unwrap_or(63)).filter(|&count| digit.allows(count)) {
            lines.push(if count == 2 {
                let choice = match digit.restriction() {
                    Restriction::None => String::new(),
                    Restriction::AllEqual => format!(" if 2 * a == {rest}"),
                    _ => format!(" if 2 * a != {rest}"),
                };
                let half = if amount == "0" { "n / 2".into() } else { format!("({rest}) / 2") };
                format!("split [a, {rest} - a]{clauses} for a in 1..{half}{choice} as \"{split} off {{a}}\"")
            } else {
                let parts = self.parts(&rest, &count.to_string());
                format!("split parts{clauses} if {rest} >= {count} {parts} as \"{split} into {{parts}}\"")
            });
        }
        if let Some(least) = unbounded {
            let parts = self.parts(&rest, "c");
            lines.push(format!("split parts{clauses} for c in {least}..{rest} {parts} as \"{split} into {{parts}}\""));
        }
        lines
    }

    /// The clauses that bind `parts` to the ways of splitting `rest` into `count` heaps.
    fn parts(&self, rest: &str, count: &str) -> String {
        let all = format!("for parts in partitions({rest}, {count})");
        match self.digit.restriction() {
            Restriction::None => all,
            Restriction::PairwiseUnequal => format!("{all} if distinct(parts) == parts"),
            Restriction::NotAllEqual => format!("{all} if parts[0] != last(parts)"),
            Restriction::AllEqual => {
                format!("if ({rest}) % {count} == 0 let parts = [({rest}) / {count}] * {count}")
            }
        }
    }
}
