//! The games that have a name.

use grundy_base::{Message, msg};
use grundy_games::boards::{Chomp, Cram, Geography, Hackenbush, Kayles, Variant};
use serde::Serialize;

use crate::game::board::Recipe;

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
    #[serde(skip)]
    pub(crate) definition: Definition,
}

#[derive(Clone, Debug)]
pub(crate) enum Definition {
    Rules(&'static str),
    Board(Recipe),
}

macro_rules! written {
    ($name:literal, $description:expr, $source:literal) => {
        Entry {
            name: $name,
            description: $description,
            source: $source,
            definition: Definition::Rules(include_str!(concat!("../games/", $name, ".game"))),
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
    written.into_iter().chain(boards()).collect()
}

/// The games with solvers of their own.
fn boards() -> [Entry; 6] {
    [
        Entry {
            name: "cram",
            description: msg!("Place a domino on two adjacent free cells."),
            source: "Lemoine and Viennot, Nimbers are inevitable",
            definition: Definition::Board(Recipe {
                axes: &["rows", "columns"],
                params: &[],
                make: |params| params.game(Cram),
            }),
        },
        Entry {
            name: "chomp",
            description: msg!(
                "Eat a square, with everything below it and to its right. The top left one is poison."
            ),
            source: "Ferguson, Game Theory, part I, section 1.5",
            definition: Definition::Board(Recipe {
                axes: &["rows", "columns"],
                params: &[],
                make: |params| params.game(Chomp::default()),
            }),
        },
        Entry {
            name: "node-kayles",
            description: msg!("Take a vertex of a graph, and its neighbours go too."),
            source: "OEIS A316632, A316533 and A344227",
            definition: Definition::Board(Recipe {
                axes: &[],
                params: &[("edges", "grid(3,4)"), ("vertices", "[]")],
                make: |params| params.game(Kayles::new(Variant::Node, params.network()?)),
            }),
        },
        Entry {
            name: "arc-kayles",
            description: msg!("Take an edge of a graph, and both its ends go too."),
            source: "Cram, on any graph",
            definition: Definition::Board(Recipe {
                axes: &[],
                params: &[("edges", "petersen(5,2)")],
                make: |params| params.game(Kayles::new(Variant::Arc, params.network()?)),
            }),
        },
        Entry {
            name: "hackenbush",
            description: msg!(
                "Cut an edge of a graph, and whatever no longer reaches the ground falls."
            ),
            source: "POJ 3710",
            definition: Definition::Board(Recipe {
                axes: &[],
                params: &[("edges", "[[0,1],[1,2],[2,3],[1,3]]"), ("ground", "[]")],
                make: |params| {
                    params.game(Hackenbush::new(params.network()?, params.text("ground"))?)
                },
            }),
        },
        Entry {
            name: "geography",
            description: msg!(
                "Move a token along an edge, to a vertex on which it has never been."
            ),
            source: "COCI 2017/18, Planinarenje",
            definition: Definition::Board(Recipe {
                axes: &["v"],
                params: &[("edges", "grid(3,3)"), ("vertices", "[]")],
                make: |params| params.game(Geography::new(params.network()?)),
            }),
        },
    ]
}
