//! Misère canonical forms: two positions can replace each other in every sum exactly if they have the same one.

use grundy_base::{Budget, Error, Meter, Reservation, Result, msg};
use rustc_hash::FxHashMap;

use crate::misere::bits::Mex;
use crate::misere::interner::Interner;
use crate::misere::numbered::Numbered;

/// What is read off a canonical form.
#[derive(Clone, Copy)]
pub(crate) struct Facts {
    pub normal: u32,
    pub misere: u32,
    pub birthday: u32,
    pub nim_heap: bool,
    /// Tame in the wider sense of *Winning Ways*, which allows wild options that can be answered.
    pub tame: bool,
}

/// The canonical forms of a game's positions. A form's number is above those of its options, and form 0 has none.
pub(crate) struct Forms<'a> {
    game: &'a Numbered<'a>,
    options: Interner,
    facts: Vec<Facts>,
    pub of_position: Vec<u32>,
    sums: FxHashMap<(u32, u32), u32>,
    /// How many more options may be looked at in adding forms. Sums grow so fast that more would buy little.
    allowance: usize,
    mex: Mex,
    memory: Reservation,
}

impl<'a> Forms<'a> {
    pub fn new(game: &'a Numbered<'a>, allowance: usize, budget: &Budget) -> Result<Self> {
        let mut options = Interner::new(size_of::<Facts>(), budget)?;
        options.intern(&[])?;
        Ok(Self {
            game,
            options,
            facts: vec![Facts {
                normal: 0,
                misere: 1,
                birthday: 0,
                nim_heap: true,
                tame: true,
            }],
            of_position: Vec::new(),
            sums: FxHashMap::default(),
            allowance,
            mex: Mex::default(),
            memory: budget.reserve(0)?,
        })
    }

    pub fn options(&self, form: u32) -> &[u32] {
        self.options.get(form)
    }

    pub fn facts(&self, form: u32) -> Facts {
        self.facts[form as usize]
    }

    /// The form of a position.
    pub fn get(&mut self, position: u64, meter: &Meter) -> Result<u32> {
        while self.of_position.len() as u64 <= position {
            let mut options = Vec::new();
            for parts in self
                .game
                .options(self.of_position.len() as u64, meter)?
                .iter()
            {
                meter.spend(40)?;
                let add = |sum, &part: &u64| self.sum(sum, self.of_position[part as usize], meter);
                options.push(parts.iter().try_fold(0, add)?);
            }
            let form = self.simplify(&mut options)?;
            self.of_position.push(form);
        }
        Ok(self.of_position[position as usize])
    }

    /// The form of a position, unless it is too large to be worth having.
    pub fn within_reach(&mut self, position: u64, meter: &Meter) -> Result<Option<u32>> {
        if self.allowance == 0 {
            return Ok(self.of_position.get(position as usize).copied());
        }
        match self.get(position, meter) {
            Err(_) if self.allowance == 0 => Ok(None),
            form => form.map(Some),
        }
    }

    fn known_sum(&self, a: u32, b: u32) -> Option<u32> {
        if a == 0 || b == 0 {
            Some(a.max(b))
        } else {
            self.sums.get(&(a.min(b), a.max(b))).copied()
        }
    }

    fn sum(&mut self, a: u32, b: u32, meter: &Meter) -> Result<u32> {
        let (mut stack, mut options) = (Vec::new(), Vec::new());
        loop {
            let (x, y) = stack.last().copied().unwrap_or((a, b));
            if let Some(sum) = self.known_sum(x, y) {
                if stack.pop().is_none() {
                    return Ok(sum);
                }
                continue;
            }
            let count = self.options(x).len() + self.options(y).len();
            meter.spend((10 * count) as u64)?;
            let waiting = stack.len();
            options.clear();
            for pair in self
                .options(x)
                .iter()
                .map(|&x| (x, y))
                .chain(self.options(y).iter().map(|&y| (x, y)))
            {
                match self.known_sum(pair.0, pair.1) {
                    Some(sum) => options.push(sum),
                    None => stack.push(pair),
                }
            }
            if stack.len() > waiting {
                continue;
            }
            self.allowance = self.allowance.saturating_sub(count);
            if self.allowance == 0 {
                let position = self.game.name(self.of_position.len() as u64);
                return Err(Error::unreached(msg!(
                    "the canonical form of {position} is too large to find",
                    position
                )));
            }
            self.memory.resize(40 * self.sums.len() as u64)?;
            let sum = self.simplify(&mut options)?;
            self.sums.insert((x.min(y), x.max(y)), sum);
        }
    }

    /// Conway's rule. G simplifies to H if G has all the options of H, and each further option can move to H.
    /// The proviso: if H has no options, G must be a win for the player to move.
    fn simplify(&mut self, options: &mut Vec<u32>) -> Result<u32> {
        options.sort_unstable();
        options.dedup();
        let Some(&newest) = options.last() else {
            return Ok(0);
        };
        // The options of H are older than H, and the further ones newer. So the newest is one of those.
        let reverses = |&simpler: &u32| {
            let Some(further) = options.strip_prefix(self.options(simpler)) else {
                return false;
            };
            further
                .iter()
                .all(|&option| self.options(option).binary_search(&simpler).is_ok())
                && (simpler != 0 || options.iter().any(|&option| self.facts(option).misere == 0))
        };
        if let Some(simpler) = self.options(newest).iter().copied().find(reverses) {
            return Ok(simpler);
        }
        let form = self.options.intern(options)?;
        if form as usize == self.facts.len() {
            let facts = self.examine(options);
            self.facts.push(facts);
        }
        Ok(form)
    }

    fn examine(&mut self, options: &[u32]) -> Facts {
        let Self { facts, mex, .. } = self;
        let of_options = || options.iter().map(|&option| facts[option as usize]);
        let mut values = |tame_only: bool| {
            let counted = || of_options().filter(|option| option.tame || !tame_only);
            (
                mex.of(counted().map(|option| option.normal)),
                mex.of(counted().map(|option| option.misere)),
            )
        };
        let (normal, misere) = values(false);
        let answered = |&option: &u32| {
            let replies = || {
                self.options
                    .get(option)
                    .iter()
                    .map(|&reply| facts[reply as usize])
                    .filter(|r| r.tame)
            };
            facts[option as usize].tame
                || replies().any(|r| r.normal == normal) && replies().any(|r| r.misere == misere)
        };
        Facts {
            normal,
            misere,
            birthday: of_options()
                .map(|option| option.birthday + 1)
                .max()
                .unwrap_or(0),
            nim_heap: normal as usize == options.len()
                && of_options().all(|option| option.nim_heap),
            tame: (normal == misere || normal + misere == 1)
                && values(true) == (normal, misere)
                && options.iter().all(answered),
        }
    }
}
