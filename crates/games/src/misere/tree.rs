//! The genus of a sum by searching all that can follow it, for sums that no quotient reaches.
//!
//! Parts that equal a nim heap below 4 leave the search, as their effect on a genus is known. Equal parts are merged,
//! and sums of tame parts are not searched.

use grundy_base::{Budget, Error, Meter, Reservation, Result, msg};
use rustc_hash::FxHashMap;

use crate::misere::forms::Forms;
use crate::misere::genus::{Genera, SmallHeaps, tame_exponents, trim};
use crate::misere::interner::Interner;
use crate::misere::moves::Algebra;
use crate::misere::numbered::Numbered;
use crate::misere::tame::{Kind, Kinds, Shape};
use crate::period::Period;

/// How many options may be looked at in adding canonical forms: a few hundredths of a second.
const SUM_ALLOWANCE: usize = 1 << 20;

/// A sum, with its small nim heaps set apart from its other parts, which are ascending.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Sum {
    atoms: Vec<u32>,
    small: SmallHeaps,
}

/// A part that is searched.
struct Atom {
    kind: Kind,
    options: Vec<Sum>,
}

pub(crate) struct Tree<'a> {
    game: &'a Numbered<'a>,
    pub forms: Forms<'a>,
    /// What each position equals: one atom, or small heaps.
    pieces: Vec<Sum>,
    atoms: Vec<Atom>,
    atom_of_form: FxHashMap<u32, u32>,
    atom_bytes: usize,
    searched: Interner,
    /// The genus of each searched list of atoms.
    results: Vec<u32>,
    genera: Genera,
    memory: Reservation,
}

impl<'a> Tree<'a> {
    pub fn new(game: &'a Numbered<'a>, budget: &Budget) -> Result<Self> {
        Ok(Self {
            game,
            forms: Forms::new(game, SUM_ALLOWANCE, budget)?,
            pieces: Vec::new(),
            atoms: Vec::new(),
            atom_of_form: FxHashMap::default(),
            atom_bytes: 0,
            searched: Interner::new(size_of::<u32>(), budget)?,
            results: Vec::new(),
            genera: Genera::new(budget)?,
            memory: budget.reserve(0)?,
        })
    }

    /// Gets ready for sums of the positions up to `last`.
    pub fn extend(&mut self, kinds: &mut Kinds, last: u64, meter: &Meter) -> Result<()> {
        if last > u64::from(u32::MAX) {
            return Err(Error::unreached(msg!(
                "{position} is too large to search",
                position = self.game.name(last)
            )));
        }
        for position in self.pieces.len() as u64..=last {
            meter.reach(position, Some(last));
            kinds.extend(Some(position), meter)?;
            self.memory
                .resize((self.atom_bytes + 100 * self.pieces.len()) as u64)?;
            let piece = self.piece(position, kinds.sequence.at(position), meter)?;
            self.pieces.push(piece);
        }
        Ok(())
    }

    fn piece(&mut self, position: u64, kind: Kind, meter: &Meter) -> Result<Sum> {
        let form = self.forms.within_reach(position, meter)?;
        let nim_heap = kind.shape == Shape::NimHeap
            || form.is_some_and(|form| self.forms.facts(form).nim_heap);
        if nim_heap && kind.value < 4 {
            return Ok(Sum {
                atoms: Vec::new(),
                small: SmallHeaps {
                    one: kind.value % 2 == 1,
                    twos: kind.value / 2,
                },
            });
        }
        if let Some(&atom) = form.and_then(|form| self.atom_of_form.get(&form)) {
            return Ok(Sum {
                atoms: vec![atom],
                small: SmallHeaps::default(),
            });
        }
        let mut options: Vec<Sum> = self
            .game
            .options(position, meter)?
            .iter()
            .map(|option| self.total(option))
            .collect();
        meter.spend(40 * options.len() as u64)?;
        options.sort_unstable();
        options.dedup();
        self.atom_bytes += options.capacity() * (size_of::<Sum>() + 32);
        let atom = self.atoms.len() as u32;
        self.atoms.push(Atom { kind, options });
        if let Some(form) = form {
            self.atom_of_form.insert(form, atom);
        }
        Ok(Sum {
            atoms: vec![atom],
            small: SmallHeaps::default(),
        })
    }

    /// The exponents of the genus of a sum. The first is its misère value.
    pub fn exponents(&mut self, sum: &Sum, meter: &Meter) -> Result<Vec<u32>> {
        let genus = self.search(&sum.atoms, meter)?;
        let of_atoms = self.genera.get(genus);
        let mut exponents = (0..of_atoms.len())
            .map(|index| sum.small.exponent(of_atoms, index))
            .collect();
        trim(&mut exponents);
        Ok(exponents)
    }

    fn search(&mut self, atoms: &[u32], meter: &Meter) -> Result<u32> {
        let (mut stack, mut options, mut next) =
            (vec![Frame::new(atoms, 0)], Vec::new(), Vec::new());
        let mut genus = self.known(atoms);
        while genus.is_none()
            && let Some(frame) = stack.last_mut()
        {
            meter.spend((40 + 4 * frame.atoms.len()) as u64)?;
            let tame = if options.len() == frame.start {
                self.tame_exponents(&frame.atoms)
            } else {
                None
            };
            if tame.is_none()
                && let Some(&atom) = frame.atoms.get(frame.part)
            {
                let Some(option) = self.atoms[atom as usize].options.get(frame.option) else {
                    // Equal parts have the same moves.
                    (frame.part, frame.option) =
                        (frame.atoms.partition_point(|&other| other <= atom), 0);
                    continue;
                };
                next.clear();
                next.extend(
                    frame.atoms[..frame.part]
                        .iter()
                        .chain(&option.atoms)
                        .chain(&frame.atoms[frame.part + 1..]),
                );
                next.sort_unstable();
                match self.known(&next) {
                    Some(genus) => {
                        options.push((genus, option.small));
                        frame.option += 1;
                    }
                    None => stack.push(Frame::new(&next, options.len())),
                }
                continue;
            }
            let result = match tame {
                Some(exponents) => self.genera.intern(&exponents)?,
                None => self.genera.of_options(&options[frame.start..])?,
            };
            self.searched.intern(&frame.atoms)?;
            self.results.push(result);
            options.truncate(frame.start);
            stack.pop();
            if stack.is_empty() {
                genus = Some(result);
            }
        }
        Ok(genus.expect("the last frame leaves its result"))
    }

    fn known(&self, atoms: &[u32]) -> Option<u32> {
        self.searched
            .find(atoms)
            .map(|id| self.results[id as usize])
    }

    fn tame_exponents(&self, atoms: &[u32]) -> Option<Vec<u32>> {
        tame_exponents(atoms.iter().fold(Kind::ZERO, |sum, &atom| {
            sum.plus(self.atoms[atom as usize].kind)
        }))
    }
}

/// A sum whose options are being searched.
struct Frame {
    atoms: Vec<u32>,
    /// Where the genera of its options begin, on the stack that all frames share.
    start: usize,
    part: usize,
    option: usize,
}

impl Frame {
    fn new(atoms: &[u32], start: usize) -> Self {
        Self {
            atoms: atoms.to_vec(),
            start,
            part: 0,
            option: 0,
        }
    }
}

impl Algebra for Tree<'_> {
    type Element = Sum;

    fn zero(&self) -> Sum {
        Sum::default()
    }

    fn add(&self, a: &Sum, b: &Sum) -> Sum {
        let mut atoms = [&a.atoms[..], &b.atoms].concat();
        atoms.sort_unstable();
        Sum {
            atoms,
            small: a.small.plus(b.small),
        }
    }

    fn element(&self, position: u64) -> Sum {
        self.pieces[position as usize].clone()
    }

    /// Sorts once, which a long sum needs.
    fn plus(&self, start: &Sum, positions: &[u64]) -> Sum {
        let mut sum = start.clone();
        for piece in positions
            .iter()
            .map(|&position| &self.pieces[position as usize])
        {
            sum.atoms.extend(&piece.atoms);
            sum.small = sum.small.plus(piece.small);
        }
        sum.atoms.sort_unstable();
        sum
    }

    fn is_losing(&mut self, sum: &Sum, meter: &Meter) -> Result<bool> {
        Ok(self.exponents(sum, meter)?[0] == 0)
    }

    fn period(&self) -> Option<Period> {
        None
    }
}
