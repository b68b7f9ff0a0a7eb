//! Lists the options of packed positions: by compiled code where it can, else by the interpreter.

use std::ops::ControlFlow;

use grundy_base::{Budget, Meter, Outcome, Reservation, Result};
use grundy_lang::Rules;
use rustc_hash::FxHashMap;

use crate::jit::CompiledMoves;
use crate::metered::MeteredInterpreter;
use crate::options::OptionList;
use crate::{faults, key};

/// Work that is interpreted before the rules are compiled: a tiny game is over before compiling would be.
const WARM_UP: u64 = 500_000;

enum Tier {
    /// With the work left before compiling.
    WarmingUp(u64),
    Compiled(Box<CompiledMoves>),
    Interpreted,
}

pub(crate) struct Expander<'a> {
    pub rules: &'a Rules,
    interpreter: MeteredInterpreter<'a>,
    tier: Tier,
    /// The options of each part met in a whole sum.
    parts: FxHashMap<Box<[u8]>, OptionList>,
    parts_bytes: u64,
    parts_memory: Reservation,
}

impl<'a> Expander<'a> {
    /// With `eager`, the rules are compiled at the first position.
    pub fn new(rules: &'a Rules, budget: &Budget, eager: bool) -> Result<Self> {
        Ok(Self {
            rules,
            interpreter: MeteredInterpreter::of(rules, budget),
            tier: Tier::WarmingUp(if eager { 0 } else { WARM_UP }),
            parts: FxHashMap::default(),
            parts_bytes: 0,
            parts_memory: budget.reserve(0)?,
        })
    }

    /// The options of one state.
    pub fn options(&mut self, state: &[u8], options: &mut OptionList, meter: &Meter) -> Result<()> {
        if let Tier::WarmingUp(left) = self.tier {
            let before = meter.spent();
            if meter
                .within(left, || self.interpret(state, options, meter))?
                .is_some()
            {
                self.tier = Tier::WarmingUp(left.saturating_sub(meter.spent() - before));
                return Ok(());
            }
            self.tier = match CompiledMoves::new(self.rules, meter)? {
                Some(moves) => Tier::Compiled(moves.into()),
                None => Tier::Interpreted,
            };
        }
        if let Tier::Compiled(moves) = &mut self.tier
            && moves.list(state, options, meter)?
        {
            return Ok(());
        }
        self.interpret(state, options, meter)
    }

    fn interpret(
        &mut self,
        mut state: &[u8],
        options: &mut OptionList,
        meter: &Meter,
    ) -> Result<()> {
        let rules = self.rules;
        let state = key::unpack(&rules.program().fields, &mut state);
        let mut memory = meter.budget().reserve(0)?;
        options.clear();
        self.interpreter.run(meter, |interpreter| {
            options.verdict = interpreter.verdict(&state)?;
            if options.verdict.is_some() {
                return Ok(());
            }
            interpreter.each_option(&state, false, &mut |option| {
                for part in &option.to {
                    if !key::pack(part, &mut options.bytes) {
                        return Err(faults::overflow(rules, option.rule));
                    }
                    options.end_part();
                }
                options.end_option();
                memory.resize(2 * options.size()).map(ControlFlow::Continue)
            })
        })
    }

    /// The options of a sum that is played as one position: each is one key, of the whole sum that it leaves.
    ///
    /// Parts without moves are dropped. A `win if` in a part is the move that ends that part.
    pub fn options_of_sum(
        &mut self,
        sum: &[u8],
        options: &mut OptionList,
        meter: &Meter,
    ) -> Result<()> {
        let parts = key::parts(&self.rules.program().fields, sum);
        options.clear();
        for (at, &part) in parts.iter().enumerate() {
            // Equal parts have the same moves.
            if at > 0 && parts[at - 1] == part {
                continue;
            }
            let mut own = self.remembered(part, meter)?.clone();
            match own.verdict {
                Some(_) if parts.len() == 1 => options.verdict = own.verdict,
                Some(Outcome::N) => own.end_option(),
                _ => {}
            }
            for option in own.iter() {
                let mut left = [&parts[..at], &parts[at + 1..]].concat();
                for new in option {
                    let theirs = self.remembered(new, meter)?;
                    if !theirs.is_empty() || theirs.verdict.is_some() {
                        left.push(new);
                    }
                }
                left.sort_unstable();
                for part in &left {
                    options.bytes.extend_from_slice(part);
                }
                options.end_part();
                options.end_option();
                meter.spend(60 + 10 * left.len() as u64)?;
            }
        }
        Ok(())
    }

    fn remembered(&mut self, part: &[u8], meter: &Meter) -> Result<&OptionList> {
        if !self.parts.contains_key(part) {
            let mut options = OptionList::default();
            self.options(part, &mut options, meter)?;
            self.parts_bytes += 2 * (options.size() + 128);
            self.parts_memory.resize(self.parts_bytes)?;
            self.parts.insert(part.into(), options);
        }
        Ok(&self.parts[part])
    }
}
