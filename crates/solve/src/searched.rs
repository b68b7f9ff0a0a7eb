//! Rules as a game for nimber search.

use std::sync::Mutex;

use grundy_base::{Budget, Meter, Result};
use grundy_games::search::{Game, Options, Solver};
use grundy_lang::{Rules, State};
use smallvec::SmallVec;

use crate::expand::Expander;
use crate::key;
use crate::options::OptionList;

type Key = SmallVec<[u8; 24]>;

pub(crate) fn keys(sum: &[State]) -> Result<Vec<Key>> {
    sum.iter()
        .map(|state| key::of(state).map(|key| Key::from_slice(&key)))
        .collect()
}

pub(crate) struct Searched<'a> {
    rules: &'a Rules,
    budget: &'a Budget,
    /// Each thread borrows one while it lists options.
    #[expect(
        clippy::vec_box,
        reason = "they are large, and move in and out for every position"
    )]
    idle: Mutex<Vec<Box<(Expander<'a>, Meter, OptionList)>>>,
}

impl<'a> Searched<'a> {
    /// The search for the play convention of these rules.
    pub fn solver(rules: &'a Rules, budget: &'a Budget) -> Solver<Self> {
        let game = Self {
            rules,
            budget,
            idle: Mutex::default(),
        };
        if rules.is_misere() {
            Solver::misere(game, budget)
        } else {
            Solver::new(game, budget)
        }
    }
}

impl Game for Searched<'_> {
    type Position = Key;

    fn options(&self, position: &Key, options: &mut Options<Key>) -> Result<()> {
        let idle = || {
            self.idle
                .lock()
                .unwrap_or_else(|poisoned| poisoned.into_inner())
        };
        let borrowed = idle().pop();
        let mut worker = match borrowed {
            Some(worker) => worker,
            None => Box::new((
                Expander::new(self.rules, self.budget, true)?,
                Meter::new(self.budget),
                OptionList::default(),
            )),
        };
        let (expander, meter, list) = &mut *worker;
        expander.options(position, list, meter)?;
        match list.verdict {
            Some(_) if list.ends_by_a_move(self.rules) => options.push_sum([]),
            Some(_) => {}
            None => {
                for parts in list.iter() {
                    options.push_sum(parts.map(Key::from_slice));
                }
            }
        }
        idle().push(worker);
        Ok(())
    }

    fn difficulty(&self, position: &Key) -> u64 {
        key::size(position)
    }

    fn heap_bytes(&self, position: &Key) -> usize {
        if position.spilled() {
            position.capacity()
        } else {
            0
        }
    }

    fn describe(&self, position: &Key) -> String {
        key::unpack(&self.rules.program().fields, &mut &position[..]).to_string()
    }
}
