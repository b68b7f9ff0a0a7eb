//! The games that have a name.

use grundy_base::{Message, msg};
use serde::Serialize;

/// A game of the catalogue.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Entry {
    /// What it is called on the command line.
    pub name: &'static str,
    /// Its rules in a line.
    pub description: Message,
    /// Where it is stated.
    pub source: &'static str,
    /// `None` for a game with a solver of its own.
    #[serde(skip)]
    pub(crate) rules: Option<&'static str>,
}

macro_rules! written {
    ($name:literal, $description:expr, $source:literal) => {
        Entry {
            name: $name,
            description: $description,
            source: $source,
            rules: Some(include_str!(concat!("../games/", $name, ".game"))),
        }
    };
}

/// Every named game.
pub fn catalogue() -> Vec<Entry> {
    let written = [
        written!(
            "bash",
            msg!("Take from 1 to m counters from one heap."),
            "HDU 1846"
        ),
        written!(
            "nim",
            msg!("Take any number of counters from one heap. Several heaps are a sum."),
            "HDU 1850"
        ),
        written!(
            "nim-heaps",
            msg!("Nim, with all the heaps in one list."),
            "HDU 1850"
        ),
        written!(
            "misere-nim",
            msg!("Nim, where whoever takes the last counter loses."),
            "Luogu P4279 (SHOI2008)"
        ),
        written!(
            "staircase",
            msg!("Move any number of counters down one step. Step 0 is the ground."),
            "CSES 1099"
        ),
        written!(
            "prime-powers",
            msg!("Take one counter, or a power of a prime."),
            "Luogu P4018"
        ),
        written!(
            "subtraction",
            msg!("Take a number of counters that is in the set S."),
            "CSES 1729"
        ),
        written!(
            "squares",
            msg!("Take a square number of counters."),
            "OEIS A014586"
        ),
        written!(
            "wythoff",
            msg!("Take from one of two heaps, or equally from both."),
            "Luogu P2252"
        ),
        written!(
            "fibonacci-nim",
            msg!("Take at most twice what was just taken."),
            "Luogu P6487 (COCI 2010/11 HRPA)"
        ),
        written!(
            "euclid",
            msg!("Take a multiple of one number from the other. Whoever makes a zero wins."),
            "POJ 2348"
        ),
        written!(
            "lasker",
            msg!("Take from a heap, or split it in two."),
            "HDU 3032 (Lasker's Nim)"
        ),
        written!(
            "moore",
            msg!("Take from up to k heaps at once."),
            "Luogu P2490 (SDOI2011; reduces to Moore's Nim)"
        ),
        written!(
            "kayles",
            msg!("Knock down one pin of a row, or two that stand together."),
            "OEIS A002186"
        ),
        written!(
            "dawson",
            msg!("Knock down two pins that stand together (Dawson's Kayles)."),
            "Project Euler 306 (Dawson's Kayles)"
        ),
        written!(
            "grundy",
            msg!("Split a heap into two unequal heaps."),
            "OEIS A002188"
        ),
        written!(
            "turning-turtles",
            msg!("Turn one or two coins, the last from heads to tails."),
            "CGSuite, Spawning(1-2)"
        ),
        written!(
            "mock-turtles",
            msg!("Turn up to three coins, the last from heads to tails."),
            "CGSuite, Spawning(1-3)"
        ),
        written!(
            "ruler",
            msg!("Turn a run of coins, the last from heads to tails."),
            "CGSuite, Spawning(1+C)"
        ),
        written!(
            "turnips",
            msg!("Turn three equally spaced coins, the last from heads to tails."),
            "CGSuite, Spawning(3E)"
        ),
        written!(
            "turning-corners",
            msg!("Turn the four corners of a rectangle, the farthest from heads to tails."),
            "Ferguson, Game Theory Part I, section 5.2 (judge form: HDU 3404)"
        ),
    ];
    let tuned = |entry: grundy_games::boards::Entry| Entry {
        name: entry.name,
        description: entry.description,
        source: entry.source,
        rules: None,
    };
    written
        .into_iter()
        .chain(grundy_games::boards::Entry::all().into_iter().map(tuned))
        .collect()
}
