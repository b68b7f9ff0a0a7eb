//! A quotient as people and programs read it.

use grundy_base::{Budget, Error, Message, Result, Status, msg};
use serde::Serialize;

use super::{Detail, Partial};
use crate::misere::numbered::Numbered;
use crate::misere::race::{meter, stopping_limit};
use crate::period::Period;

/// How far [`quotient`] goes.
#[derive(Clone, Copy, Debug)]
pub struct QuotientOptions {
    /// The last heap. With `None` the whole quotient is sought.
    pub up_to: Option<u64>,
    /// The order at which to give up, since many quotients are infinite. More than 65,536 counts as that.
    pub max_order: usize,
}

impl Default for QuotientOptions {
    fn default() -> Self {
        Self {
            up_to: None,
            max_order: 4096,
        }
    }
}

/// A verified misère quotient. A sum is lost exactly if the product of its heaps' elements is in the P-portion.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Quotient {
    /// `Proved` if this is the quotient that was asked for. `Unknown` if it is the last partial one before a limit.
    pub status: Status,
    /// How many elements there are.
    pub order: usize,
    /// How many of them are in the P-portion.
    pub p_portion: usize,
    /// The last heap that the quotient covers, or `None` if it covers the whole game.
    pub up_to: Option<u64>,
    /// The period of the pretending function, if the periodicity theorem closed it.
    #[serde(flatten)]
    pub period: Option<Period>,
    /// The generators of the presentation.
    pub generators: Vec<Generator>,
    /// Its relations. Applied from left to right they turn any product into one of `elements`.
    pub relations: Vec<Relation>,
    /// Each element as a word, such as `ab^2`. Other fields hold indices into this list. The first is `1`.
    pub elements: Vec<String>,
    /// The elements of the P-portion.
    pub losing: Vec<u32>,
    /// The element of each heap from 0, up to `up_to` or to the end of the first period.
    pub pretending: Vec<u32>,
    /// What has been established, in sentences.
    pub explanation: Vec<Message>,
    /// The limit that stopped the work.
    #[serde(skip)]
    pub stopped: Option<Error>,
}

/// A generator of a quotient.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Generator {
    /// Its letter.
    pub name: String,
    /// The first heap that pretends to be it.
    pub heap: u64,
    /// Its product with each element.
    pub action: Vec<u32>,
}

/// Two words for one element.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Relation {
    /// The word that is replaced.
    pub left: String,
    /// The word that replaces it.
    pub right: String,
}

impl Quotient {
    /// The presentation on one line: `<a, b | a^2 = 1, b^3 = b>`.
    pub fn presentation(&self) -> String {
        let names: Vec<&str> = self
            .generators
            .iter()
            .map(|generator| generator.name.as_str())
            .collect();
        let relations: Vec<String> = self
            .relations
            .iter()
            .map(|r| format!("{} = {}", r.left, r.right))
            .collect();
        format!("<{} | {}>", names.join(", "), relations.join(", "))
    }
}

/// The misère quotient of a game, or of its heaps up to some size.
///
/// A limit is no error here: the result is then the last partial quotient, with [`Quotient::stopped`] set.
pub fn quotient<'a>(
    game: impl Into<Numbered<'a>>,
    options: QuotientOptions,
    budget: &Budget,
) -> Result<Quotient> {
    let game = &game.into();
    let last = game.last_position(options.up_to)?;
    let mut partial = Partial::new(game, Detail::Outcomes, options.max_order, budget)?;
    partial.extend(Some(0), &meter(budget))?;
    let mut stopped = stopping_limit(partial.extend(last, &meter(budget)))?;
    partial.pretending.try_to_close();

    let (monoid, period) = (partial.monoid(), partial.pretending.period());
    if period.is_some() {
        stopped = None;
    }
    let heaps = partial.pretending.computed().len() as u64;
    let up_to = if period.is_some() || game.count == Some(heaps) {
        None
    } else {
        Some(heaps - 1)
    };
    let words = monoid.words();
    let elements: Vec<String> = words.iter().map(|word| spell(word)).collect();
    let losing: Vec<u32> = (0..monoid.order() as u32)
        .filter(|&element| monoid.values[element as usize] == 0)
        .collect();
    let generator = |(index, &(heap, element)): (usize, &(u64, u32))| Generator {
        name: letter(index),
        heap,
        action: monoid
            .row(element)
            .iter()
            .map(|&product| product.into())
            .collect(),
    };
    let relation = |(word, element): (Vec<usize>, u32)| Relation {
        left: spell(&word),
        right: elements[element as usize].clone(),
    };
    Ok(Quotient {
        status: if stopped.is_none() {
            Status::Proved
        } else {
            Status::Unknown
        },
        order: monoid.order(),
        p_portion: losing.len(),
        up_to,
        period,
        generators: monoid
            .generators
            .iter()
            .enumerate()
            .map(generator)
            .collect(),
        relations: monoid.relations(&words).into_iter().map(relation).collect(),
        elements,
        losing,
        pretending: partial.pretending.essential().to_vec(),
        explanation: explain(game, up_to, period, stopped.is_some()),
        stopped,
    })
}

fn explain(
    game: &Numbered,
    up_to: Option<u64>,
    period: Option<Period>,
    stopped: bool,
) -> Vec<Message> {
    let scope = match (period, up_to.map(|last| game.name(last))) {
        (
            Some(Period {
                preperiod, period, ..
            }),
            _,
        ) => msg!(
            "This is the whole quotient: by the periodicity theorem the pretending function has period {period} from heap {preperiod} on.",
            period,
            preperiod
        ),
        (None, None) => {
            msg!("This is the whole quotient, verified for every sum of the game's positions.")
        }
        (None, Some(last)) if stopped => msg!(
            "This is the last partial quotient within the limits, verified for every sum of positions up to {last}.",
            last
        ),
        (None, Some(last)) => msg!(
            "This partial quotient is verified for every sum of positions up to {last}.",
            last
        ),
    };
    vec![scope, quotient_rule()]
}

pub(crate) fn quotient_rule() -> Message {
    msg!(
        "Multiply the elements of the parts of a sum: the player to move loses exactly if the product is in the P-portion."
    )
}

/// `a` to `z`, then `a1` to `z1`, and so on.
fn letter(index: usize) -> String {
    let letter = char::from(b'a' + (index % 26) as u8);
    if index < 26 {
        letter.to_string()
    } else {
        format!("{letter}{}", index / 26)
    }
}

fn spell(word: &[usize]) -> String {
    let power = |run: &[usize]| match run.len() {
        1 => letter(run[0]),
        exponent => format!("{}^{exponent}", letter(run[0])),
    };
    if word.is_empty() {
        "1".to_string()
    } else {
        word.chunk_by(|a, b| a == b).map(power).collect()
    }
}
