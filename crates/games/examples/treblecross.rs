//! Treblecross, written against the `Game` trait with every hook that it can use.
//!
//! Players mark cells of a strip in turn, and three marks in a row win. Nobody marks within two cells of a mark, so a
//! position is the set of cells that are still safe. Run it with `cargo run -p grundy-games --example treblecross`.

use grundy_base::{Budget, Result};
use grundy_games::search::{Game, Options, Solver};

struct Treblecross;

impl Game for Treblecross {
    /// One bit for each safe cell.
    type Position = u64;

    fn options(&self, &safe: &u64, options: &mut Options<u64>) -> Result<()> {
        for cell in (0..64).filter(|cell| safe >> cell & 1 == 1) {
            options.push(safe & !((0b11111_u128 << cell >> 2) as u64));
        }
        Ok(())
    }

    /// Runs of safe cells lie at least five cells apart, so no move touches two of them.
    fn components(&self, mut safe: u64, parts: &mut Vec<u64>) {
        while safe != 0 {
            let run = safe & !safe.wrapping_add(1 << safe.trailing_zeros());
            parts.push(run);
            safe ^= run;
        }
    }

    /// Where a run lies makes no difference.
    fn canonical(&self, run: u64) -> u64 {
        run >> run.trailing_zeros()
    }

    fn difficulty(&self, run: &u64) -> u64 {
        run.count_ones().into()
    }
}

fn main() -> Result<()> {
    let solver = Solver::new(Treblecross, &Budget::default());
    for cells in 3..=40 {
        let strip = [(1 << cells) - 1];
        let marks: Vec<_> = solver
            .winning_moves(&strip, cells)
            .moves
            .iter()
            .map(|mark| mark.option + 1)
            .collect();
        println!(
            "{cells} cells: value {}, winning marks {marks:?}",
            solver.value(&strip)?
        );
    }
    Ok(())
}
