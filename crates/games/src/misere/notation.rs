//! Canonical forms, written out.

use std::cmp::Reverse;

use grundy_base::{Budget, Error, Result};
use rustc_hash::FxHashMap;

use crate::misere::forms::Forms;
use crate::misere::numbered::Numbered;
use crate::misere::race::{meter, stopping_limit};

/// How many options may be looked at in adding forms: some seconds of work.
const SUM_ALLOWANCE: usize = 1 << 26;

/// The canonical form of one position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CanonicalForm {
    /// The form in Conway's notation, such as `*3` or `*[(32)321]`. `None` if that is too long.
    pub text: Option<String>,
    /// The length of the longest play of the form.
    pub birthday: u32,
    /// How many options the form has.
    pub options: usize,
    /// The first position with the same form.
    pub equals: u64,
}

/// The canonical forms of the positions from 0.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CanonicalForms {
    /// One form a position, as far as the limits allowed.
    pub forms: Vec<CanonicalForm>,
    /// The limit that stopped the work.
    pub stopped: Option<Error>,
}

/// The misère canonical forms of the positions up to `up_to`, written out where that takes at most `max_length` characters.
pub fn canonical_forms<'a>(
    game: impl Into<Numbered<'a>>,
    up_to: u64,
    max_length: usize,
    budget: &Budget,
) -> Result<CanonicalForms> {
    let game = &game.into();
    game.require(up_to)?;
    let (mut forms, meter) = (Forms::new(game, SUM_ALLOWANCE, budget)?, meter(budget));
    let (mut texts, mut firsts, mut rows) = (Vec::new(), FxHashMap::default(), Vec::new());
    let (mut memory, mut bytes) = (budget.reserve(0)?, 0);
    let work = (0..=up_to).try_for_each(|position| {
        meter.reach(position, Some(up_to));
        let form = forms.get(position, &meter)?;
        while texts.len() <= form as usize {
            let text = inner_text(&forms, texts.len() as u32, &texts, max_length);
            let length = text.as_ref().map_or(0, |text| text.len());
            bytes += 32 + length;
            memory.resize(bytes as u64)?;
            meter.spend((20 + length) as u64)?;
            texts.push(text);
        }
        let facts = forms.facts(form);
        let text = match texts[form as usize].as_deref() {
            _ if form == 0 => Some("0".to_string()),
            _ if facts.nim_heap => Some(format!("*{}", facts.normal)),
            Some(text) => Some(format!(
                "*[{}]",
                text.strip_prefix('(')
                    .and_then(|t| t.strip_suffix(')'))
                    .unwrap_or(text)
            )),
            None => None,
        };
        let text = text.filter(|text| text.len() <= max_length);
        bytes += 2 * size_of::<CanonicalForm>() + text.as_ref().map_or(0, String::len);
        memory.resize(bytes as u64)?;
        let equals = *firsts.entry(form).or_insert(position);
        rows.push(CanonicalForm {
            text,
            birthday: facts.birthday,
            options: forms.options(form).len(),
            equals,
        });
        Ok(())
    });
    Ok(CanonicalForms {
        stopped: stopping_limit(work)?,
        forms: rows,
    })
}

/// A form as it is written among the options of another, from the `texts` of the older forms.
fn inner_text(
    forms: &Forms,
    form: u32,
    texts: &[Option<Box<str>>],
    max_length: usize,
) -> Option<Box<str>> {
    let facts = forms.facts(form);
    if facts.nim_heap {
        return Some(
            if facts.normal < 10 {
                facts.normal.to_string()
            } else {
                format!("{{{}}}", facts.normal)
            }
            .into(),
        );
    }
    let describe = |&option: &u32| {
        Some((
            forms.facts(option).birthday,
            texts[option as usize].as_deref()?,
        ))
    };
    let mut options: Vec<(u32, &str)> = forms
        .options(form)
        .iter()
        .map(describe)
        .collect::<Option<_>>()?;
    if options.iter().map(|(_, text)| text.len()).sum::<usize>() > max_length {
        return None;
    }
    options.sort_unstable_by_key(|&(birthday, text)| Reverse((birthday, text.len(), text)));
    let joined: String = options.iter().map(|&(_, text)| text).collect();
    Some(
        if options.len() == 1 {
            format!("{joined}#")
        } else {
            format!("({joined})")
        }
        .into(),
    )
}
