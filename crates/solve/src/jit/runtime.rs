//! What compiled code calls for work on lists and for number theory.
//!
//! Every function here answers `None` where the interpreter would report an error or need a larger number.

use std::cmp::Ordering;

use grundy_lang::{Builtin, Kind, Type, arith, choices, limits};
use num_integer::Integer;

use super::GAVE_UP;
use super::list_keys::push_list;
use crate::key;
use crate::options::OptionList;

/// The work of a call, before that of the items it touches.
const CALL: i64 = 8;
/// Past this many, choices are counted before more room is made for them.
const MANY_CHOICES: usize = 1 << 15;
/// Primes are not sieved past this.
const MOST_SIEVED: u64 = 1 << 27;

#[derive(Clone, Copy)]
pub(super) enum Op {
    /// A built-in function of one or two integers.
    OfNumbers(Builtin),
    /// A built-in function whose first argument is a list or a string.
    OfList(Builtin),
    /// With whether the number of parts is given.
    Partitions(bool),
    Pow,
    Compare,
    Contains,
    Substring,
    Range,
    Concat,
    Repeat,
    Slice,
    /// Makes a list of the items set aside since the far end of the arena stood at the argument.
    Collect,
    /// Sorts and drops items. It gives 0 if one is negative.
    Arrange(Kind),
    /// Lists an option of one part. It and `AddPart` arrange lists, and give 0 if an item is negative.
    AddOption,
    StartOption,
    AddPart,
    EndOption,
}

/// One place in compiled code that calls the runtime.
pub(super) struct Call {
    pub op: Op,
    pub ty: Type,
}

/// The state of a run. Compiled code reads and writes the public words in place.
#[derive(Default)]
pub(super) struct Context {
    /// The free part of the arena runs from this address up to `end`.
    pub top: usize,
    pub end: usize,
    pub arena_full: i64,
    /// Units of work left.
    pub fuel: i64,
    /// The addresses of the dense table and of the stamps, which mark the values among a position's options.
    pub cells: usize,
    pub stamps: usize,
    pub stamp: i64,
    /// Every cell is below this, so the xor of any cells lies within the stamps.
    pub word_limit: i64,
    pub kinds: Vec<Kind>,
    pub options: OptionList,
    spare: Vec<i64>,
    /// The primes, then their powers, each with how far they were sieved.
    sieved: [(u64, Vec<u64>); 2],
}

pub(super) extern "C" fn helper(context: &mut Context, call: &Call, a: i64, b: i64, c: i64) -> i64 {
    context.fuel -= CALL;
    // Nearly every call lists an option, which so skips the large frame of the others.
    let result = if let Op::AddOption = call.op {
        context.list(Op::AddOption, a)
    } else {
        context.run(call, a, b, c)
    };
    result.unwrap_or(GAVE_UP)
}

/// The items of the block at `address`. Only ever given a word whose type, in checked rules, is that of a block.
fn items(address: i64) -> &'static [i64] {
    let block = address as *const i64;
    // SAFETY: such a word is the address of a length and that many items, among the code's constants or in the arena.
    // Neither moves or is freed during a run, no slice outlives its helper, and a finished block is never written.
    unsafe { std::slice::from_raw_parts(block.add(1), *block as usize) }
}

fn compare(a: i64, b: i64, ty: &Type) -> Ordering {
    let first_difference = |types: &mut dyn Iterator<Item = &Type>| {
        let mut orders = items(a)
            .iter()
            .zip(items(b))
            .zip(types)
            .map(|((&a, &b), ty)| compare(a, b, ty));
        orders
            .find(|order| order.is_ne())
            .unwrap_or(items(a).len().cmp(&items(b).len()))
    };
    match ty {
        Type::Str => items(a).cmp(items(b)),
        Type::List(item) if **item == Type::Int => items(a).cmp(items(b)),
        Type::List(item) => first_difference(&mut std::iter::repeat(&**item)),
        Type::Tuple(members) => first_difference(&mut members.iter()),
        _ => a.cmp(&b),
    }
}

fn natural(word: i64) -> Option<u64> {
    word.try_into().ok()
}

impl Context {
    fn burn(&mut self, units: usize) -> Option<()> {
        self.fuel = self.fuel.saturating_sub(units.min(1 << 50) as i64);
        if self.fuel >= 0 { Some(()) } else { None }
    }

    /// A new block of at most `most` items. `fill` writes them, and says how many there are.
    fn build(&mut self, most: usize, fill: impl FnOnce(&mut [i64]) -> usize) -> Option<i64> {
        self.burn(most)?;
        if most >= (self.end - self.top) / 8 {
            self.arena_full = 1;
            return None;
        }
        // SAFETY: these words lie in the free part of the arena, which is initialised and which nothing else points into.
        let block = unsafe { std::slice::from_raw_parts_mut(self.top as *mut i64, 1 + most) };
        block[0] = fill(&mut block[1..]) as i64;
        let address = self.top as i64;
        self.top += 8 * (1 + block[0] as usize);
        Some(address)
    }

    fn collect(&mut self, most: usize, items: impl IntoIterator<Item = i64>) -> Option<i64> {
        self.build(most, |block| {
            let mut count = 0;
            for (slot, item) in block.iter_mut().zip(items) {
                *slot = item;
                count += 1;
            }
            count
        })
    }

    fn numbers(&mut self, most: usize, numbers: impl IntoIterator<Item = u64>) -> Option<i64> {
        self.collect(most, numbers.into_iter().map(|number| number as i64))
    }

    /// A block of these slices, end to end.
    pub fn joined(&mut self, slices: &[&[i64]]) -> Option<i64> {
        self.build(slices.iter().map(|slice| slice.len()).sum(), |block| {
            let mut end = 0;
            for slice in slices {
                block[end..end + slice.len()].copy_from_slice(slice);
                end += slice.len();
            }
            end
        })
    }

    #[inline(never)]
    fn run(&mut self, Call { op, ty }: &Call, a: i64, b: i64, c: i64) -> Option<i64> {
        match *op {
            Op::OfNumbers(builtin) => self.of_numbers(builtin, a, b),
            Op::OfList(builtin) => self.of_list(builtin, ty, items(a), b),
            Op::Partitions(counted) => {
                self.burn((a.min(b).max(0) as usize).saturating_mul(64))?;
                let count = if counted { Some(b) } else { None };
                self.choices(|keep| choices::partitions(a, count, keep))
            }
            Op::Pow => a.checked_pow(b.try_into().ok()?),
            Op::Compare => Some(compare(a, b, ty) as i64),
            Op::Contains => {
                let list = items(b);
                self.burn(list.len())?;
                let found = if *ty == Type::Int {
                    list.contains(&a)
                } else {
                    list.iter().any(|&item| compare(item, a, ty).is_eq())
                };
                Some(found.into())
            }
            Op::Substring => {
                let part = items(a);
                let whole = items(b);
                self.burn(whole.len() * part.len())?;
                let found = part.is_empty() || whole.windows(part.len()).any(|run| run == part);
                Some(found.into())
            }
            Op::Range => self.collect(b.checked_sub(a)?.checked_add(1)?.max(0) as usize, a..=b),
            Op::Concat => self.joined(&[items(a), items(b)]),
            Op::Repeat => self.collect(
                items(a).len().checked_mul(b.max(0) as usize)?,
                items(a).iter().copied().cycle(),
            ),
            Op::Slice => {
                let to = (c.max(0) as usize).min(items(a).len());
                self.joined(&[&items(a)[(b.max(0) as usize).min(to)..to]])
            }
            Op::Collect => {
                // SAFETY: compiled code wrote one word at each address from `end` up to its earlier value `a`.
                let aside = unsafe {
                    std::slice::from_raw_parts(self.end as *const i64, (a as usize - self.end) / 8)
                };
                let list = self.collect(aside.len(), aside.iter().rev().copied());
                self.end = a as usize;
                list
            }
            Op::Arrange(_) if items(a).iter().any(|&item| item < 0) => Some(0),
            Op::Arrange(kind) => {
                let mut list = std::mem::take(&mut self.spare);
                items(a).clone_into(&mut list);
                kind.arrange(&mut list, &0);
                self.burn(4 * items(a).len() - list.len())?;
                let block = self.joined(&[&list]);
                self.spare = list;
                block
            }
            Op::AddOption | Op::StartOption | Op::AddPart | Op::EndOption => self.list(*op, a),
        }
    }

    #[inline(always)]
    fn list(&mut self, op: Op, fields: i64) -> Option<i64> {
        if matches!(op, Op::AddOption | Op::StartOption) {
            self.options.drop_unfinished();
        }
        if matches!(op, Op::AddOption | Op::AddPart) {
            let bytes = &mut self.options.bytes;
            let mut work = 16;
            let mut legal = true;
            for (&field, &kind) in items(fields).iter().zip(&self.kinds) {
                if kind == Kind::Natural {
                    key::push(bytes, field as u64);
                    work += 2;
                } else {
                    legal &= push_list(bytes, kind, items(field), &mut self.spare);
                    work += 4 * items(field).len();
                }
            }
            self.burn(work)?;
            if !legal {
                return Some(0);
            }
            self.options.end_part();
        }
        if matches!(op, Op::AddOption | Op::EndOption) {
            self.options.end_option();
        }
        Some(1)
    }

    /// The primes, or their powers, up to `top`.
    fn sieved(&mut self, powers: bool, top: u64) -> Option<i64> {
        if top > MOST_SIEVED {
            return None;
        }
        let (mut reach, mut members) = std::mem::take(&mut self.sieved[usize::from(powers)]);
        if top > reach {
            reach = top.max(2 * reach);
            members = if powers {
                arith::prime_powers(reach)
            } else {
                arith::primes(reach)
            };
        }
        let count = members.partition_point(|&member| member <= top);
        let list = self.numbers(count, members.iter().copied());
        self.sieved[usize::from(powers)] = (reach, members);
        list
    }

    fn of_numbers(&mut self, builtin: Builtin, n: i64, second: i64) -> Option<i64> {
        use Builtin::*;
        let factoring = matches!(builtin, IsPrimePower | Divisors | PrimeFactors);
        self.burn(if factoring {
            100 + 20 * n.unsigned_abs().isqrt().isqrt() as usize
        } else {
            10
        })?;
        // As a limit, a negative number gives the same as 0.
        let top = n.max(0) as u64;
        match builtin {
            Gcd => n.unsigned_abs().gcd(&second.unsigned_abs()).try_into().ok(),
            Isqrt => n.checked_isqrt(),
            NimMul => arith::nim_mul(natural(n)?, natural(second)?)
                .try_into()
                .ok(),
            IsPrime => Some(natural(n).is_some_and(arith::is_prime).into()),
            IsPrimePower => Some(natural(n).is_some_and(arith::is_prime_power).into()),
            IsSquare => Some(
                n.checked_isqrt()
                    .is_some_and(|root| root * root == n)
                    .into(),
            ),
            IsPower if second >= 2 => {
                Some((arith::powers(second as u64, top).last() == Some(top)).into())
            }
            IsFib => Some((arith::fibs(top).last() == Some(top)).into()),
            Digits if second >= 2 => self.numbers(64, arith::digits(natural(n)?, second as u64)),
            Zeckendorf => {
                let terms: Vec<u64> = arith::zeckendorf(natural(n)?).collect();
                self.numbers(terms.len(), terms.into_iter().rev())
            }
            Primes | PrimePowers => self.sieved(builtin == PrimePowers, top),
            Squares => self.numbers(top.isqrt() as usize, (1..).map(|root| root * root)),
            Powers if n >= 2 => self.numbers(64, arith::powers(top, second.max(0) as u64)),
            Fibs => self.numbers(92, arith::fibs(top)),
            Divisors => {
                let divisors = arith::divisors(natural(n)?);
                self.numbers(divisors.len(), divisors)
            }
            PrimeFactors => {
                let factors = arith::prime_factors(natural(n)?);
                self.numbers(factors.len(), factors)
            }
            _ => None,
        }
    }

    /// `ty` is the type of the list's items.
    fn of_list(
        &mut self,
        builtin: Builtin,
        ty: &Type,
        list: &'static [i64],
        second: i64,
    ) -> Option<i64> {
        use Builtin::*;
        self.burn(list.len())?;
        let order = |a: &i64, b: &i64| compare(*a, *b, ty);
        let without = |at: usize| Some([list.get(..at)?, list.get(at.checked_add(1)?..)?]);
        match builtin {
            Min => list.iter().copied().min_by(order),
            Max => list.iter().copied().max_by(order),
            Last => list.last().copied(),
            Gcd => list
                .iter()
                .fold(0, |so_far: u64, item| so_far.gcd(&item.unsigned_abs()))
                .try_into()
                .ok(),
            Lcm => list.iter().try_fold(1, |so_far: i64, item| {
                (so_far / so_far.gcd(&item.checked_abs()?).max(1)).checked_mul(item.abs())
            }),
            Count => Some(
                list.iter()
                    .filter(|item| order(item, &second).is_eq())
                    .count() as i64,
            ),
            Mex => {
                self.burn(list.len() * list.len() / 4)?;
                (0..).find(|value| !list.contains(value))
            }
            Indices => self.collect(list.len(), 0..),
            Reversed => self.collect(list.len(), list.iter().rev().copied()),
            Remove => self.joined(&without(second.try_into().ok()?)?),
            Sorted => {
                self.burn(3 * list.len())?;
                self.build(list.len(), |block| {
                    block.copy_from_slice(list);
                    block.sort_unstable_by(order);
                    block.len()
                })
            }
            Distinct => {
                self.burn(list.len() * list.len() / 2)?;
                let is_first = |&at: &usize| {
                    list[..at]
                        .iter()
                        .all(|earlier| order(earlier, &list[at]).is_ne())
                };
                self.collect(
                    list.len(),
                    (0..list.len()).filter(is_first).map(|at| list[at]),
                )
            }
            Flatten | Join => {
                self.joined(&list.iter().map(|&inner| items(inner)).collect::<Vec<_>>())
            }
            Chars => {
                let strings: Option<Vec<i64>> =
                    list.iter().map(|&code| self.joined(&[&[code]])).collect();
                self.joined(&[&strings?])
            }
            Picks => {
                let pick = |at: usize| {
                    let others = self.joined(&without(at)?)?;
                    self.joined(&[&[list[at], others]])
                };
                let pairs: Option<Vec<i64>> = (0..list.len()).map(pick).collect();
                self.joined(&[&pairs?])
            }
            Subsets => self.choices(|keep| choices::subsets(list, keep)),
            Combinations => self.choices(|keep| {
                choices::combinations(list, second.try_into().unwrap_or(usize::MAX), keep)
            }),
            Product => self.choices(|keep| {
                choices::product(
                    &list.iter().map(|&inner| items(inner)).collect::<Vec<_>>(),
                    keep,
                )
            }),
            _ => None,
        }
    }

    /// The list of all that `choose` hands to its argument.
    fn choices(
        &mut self,
        choose: impl Fn(&mut dyn FnMut(&[i64]) -> Result<(), ()>) -> Result<(), ()>,
    ) -> Option<i64> {
        let mut all = Vec::new();
        let built = choose(&mut |choice| {
            self.burn(4).ok_or(())?;
            all.push(self.joined(&[choice]).ok_or(())?);
            Ok(())
        });
        if built.is_ok() {
            return self.joined(&[&all]);
        }
        // Where no arena would do, asking for a larger one only delays the interpreter's refusal.
        let mut room = limits::LIST_ITEMS;
        let mut count = |choice: &[i64]| {
            room = room.checked_sub(4 + choice.len()).ok_or(())?;
            Ok(())
        };
        if all.len() > MANY_CHOICES && choose(&mut count).is_err() {
            self.arena_full = 0;
            self.fuel = self.fuel.max(0);
        }
        None
    }
}
