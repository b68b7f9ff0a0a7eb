//! Holds every part to plain solvers. These are unit tests, so that they can force a kernel or an instruction set.

mod checkpoints;
mod codes;
mod kernels;
mod moves;
mod periods;
mod summaries;

use fastrand::Rng;
use grundy_base::Budget;

use crate::heaps::kernel::{Isa, Kernel};
use crate::heaps::run::Run;
use crate::heaps::{Code, Restriction};

fn code(text: &str) -> Code {
    text.parse()
        .unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn budget() -> Budget {
    Budget::default().with_threads(1)
}

/// A code whose digits are drawn from `digits`, which are separated by spaces.
fn random_code(rng: &mut Rng, digits: &str, most_places: usize, most_repeating: usize) -> Code {
    let digits: Vec<_> = digits.split(' ').collect();
    loop {
        let counts = [
            rng.usize(0..3) / 2,
            rng.usize(1..=most_places),
            rng.usize(0..=most_repeating),
        ];
        let [first, head, tail] = counts.map(|count| {
            (0..count)
                .map(|_| digits[rng.usize(..digits.len())])
                .collect::<String>()
        });
        let tail = if tail.is_empty() {
            tail
        } else {
            format!("[{tail}]")
        };
        if let Ok(code) = format!("{first}.{head}{tail}").parse() {
            return code;
        }
    }
}

const OCTAL: &str = "0 1 2 3 4 5 6 7";
const HEXADECIMAL: &str = "0 1 2 3 4 5 6 7 8 9 A B C D E F";
const EXOTIC: &str =
    "0 0 1 2 3 4 7 8 F 4! 6= 8! C? E= G K! S? {2+} {2+}! {1,3+}? {2+}= {0,4+}! &36;";

fn mex(seen: &[bool]) -> u32 {
    seen.iter().take_while(|&&seen| seen).count() as u32
}

/// By the definition.
fn reference(code: &Code, heaps: usize) -> Vec<u32> {
    let mut values = Vec::<u32>::new();
    for heap in 0..heaps as u64 {
        let mut seen = vec![
            false;
            2 * values
                .iter()
                .max()
                .map_or(1, |&largest| largest as usize + 1)
        ];
        for option in code.options(heap) {
            seen[option
                .parts
                .iter()
                .fold(0, |sum, &part| sum ^ values[part as usize]) as usize] = true;
        }
        values.push(mex(&seen));
    }
    values
}

/// The same, by plain loops, for a finite code that splits a heap in two at most.
fn two_way_reference(code: &Code, heaps: usize) -> Vec<u32> {
    let (mut values, mut span) = (Vec::<u32>::new(), 1);
    for heap in 0..heaps {
        let mut seen = vec![false; span];
        for (take, digit) in code.digits().take_while(|&(take, _)| take as usize <= heap) {
            let total = heap - take as usize;
            if digit.allows(total.min(1) as u64) {
                seen[if total == 0 {
                    0
                } else {
                    values[total] as usize
                }] = true;
            }
            if digit.allows(2) && total >= 2 {
                let most = (total - usize::from(digit.restriction() != Restriction::None)) / 2;
                values[1..=most]
                    .iter()
                    .zip(values[..total].iter().rev())
                    .for_each(|(a, b)| seen[(a ^ b) as usize] = true);
            }
        }
        values.push(mex(&seen));
        span = span.max((values[heap] as usize + 1).next_power_of_two());
    }
    values
}

/// By a kernel alone, with no help from a period.
fn by_kernel(code: &Code, kernel: Kernel, heaps: usize, budget: &Budget) -> Vec<u32> {
    let mut run = Run::new(code, budget);
    (run.kernel, run.next_search) = (kernel, usize::MAX);
    run.advance(heaps as u64).unwrap();
    run.values.iter().collect()
}

fn computed(code: &Code, heaps: usize) -> Vec<u32> {
    by_kernel(
        code,
        Kernel::new(code, Isa::detect(), &budget()),
        heaps,
        &budget(),
    )
}

#[track_caller]
fn assert_same(code: &Code, got: &[u32], wanted: &[u32]) {
    let first_difference = got
        .iter()
        .zip(wanted)
        .position(|(got, wanted)| got != wanted);
    assert_eq!(
        (first_difference, got.len()),
        (None, wanted.len()),
        "{code}"
    );
}
