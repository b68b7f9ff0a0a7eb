//! Chooses values for the free params that meet their conditions.

use fastrand::Rng;
use grundy_base::Budget;
use grundy_lang::Value;
use grundy_lang::choices::tuples;

use super::boundaries::spread;
use super::scope::{SCANNED, Scope, Setting};

/// Tables are made at these values too, where no condition rules them out.
const NEGATIVE: [i64; 3] = [-1, -2, -7];
/// Tables are made at no more settings than this in the user's ranges.
const MOST_ASKED: usize = 256;

impl Scope<'_> {
    /// The rules at these values of the free params, if those are allowed.
    pub fn setting(&self, params: Vec<i64>, budget: &Budget) -> Option<Setting> {
        let values = params.iter().map(|&value| Value::from(value));
        let named: Vec<(&String, Value)> = self.names.iter().zip(values).collect();
        Some(Setting {
            rules: self.rules.with_params_within(&named, budget).ok()?,
            params,
        })
    }

    /// As [`setting`](Self::setting), if the user's ranges do not leave those values out.
    pub fn allowed_setting(&self, params: Vec<i64>, budget: &Budget) -> Option<Setting> {
        let is_allowed = |(param, &value): (usize, &i64)| {
            let (low, high) = self.allowed(param);
            self.given(param).is_none()
                || u64::try_from(value).is_ok_and(|value| (low..=high).contains(&value))
        };
        if params.iter().enumerate().all(is_allowed) {
            self.setting(params, budget)
        } else {
            None
        }
    }

    /// A setting with this value of one param. The others stay, move along or grow in proportion, as conditions ask.
    pub fn setting_with(&self, param: usize, value: i64, budget: &Budget) -> Option<Setting> {
        for base in self.settings.iter().take(8).map(|setting| &setting.params) {
            let gain = value.saturating_sub(base[param]);
            let factor = value.checked_div(base[param]).unwrap_or(1);
            for (gain, factor) in [(0, 1), (gain, 1), (0, factor)] {
                let moved = |old: &i64| old.saturating_mul(factor).saturating_add(gain);
                let mut params: Vec<i64> = base.iter().map(moved).collect();
                params[param] = value;
                if let Some(setting) = self.allowed_setting(params, budget) {
                    return Some(setting);
                }
            }
        }
        None
    }

    /// A setting whose params are up to 2^bits above the least that the user or the conditions allow.
    pub fn random_setting(&self, bits: u32, random: &mut Rng, budget: &Budget) -> Option<Setting> {
        let mut offset = || random.u64(..1 << bits) >> random.u32(..bits / 2);
        let free =
            (0..40).find_map(|_| self.setting_at((0..self.params).map(|_| offset()), budget));
        let least = self.settings[0].params.first().copied().unwrap_or(0);
        free.or_else(|| {
            (0..40)
                .find_map(|_| self.setting_with(0, least.saturating_add(offset() as i64), budget))
        })
    }

    /// A setting whose params are `offsets` above the least that the user allows.
    fn setting_at(
        &self,
        offsets: impl IntoIterator<Item = u64>,
        budget: &Budget,
    ) -> Option<Setting> {
        let value = |(param, offset): (usize, u64)| {
            let (low, high) = self.allowed(param);
            low.saturating_add(offset).min(high) as i64
        };
        self.setting(offsets.into_iter().enumerate().map(value).collect(), budget)
    }

    /// Whether tables are made at these values of the free params.
    pub fn has_setting(&self, params: &[i64]) -> bool {
        self.settings.iter().any(|known| known.params == params)
    }

    fn add_setting(&mut self, setting: Option<Setting>) {
        if let Some(new) = setting
            && !self.has_setting(&new.params)
        {
            self.settings.push(new);
        }
    }

    /// Takes the smallest settings, then some larger ones at random, and a few negative ones.
    pub fn choose_settings(&mut self, budget: &Budget) {
        let count = self.params;
        let (small, all) = match count {
            0 => (1, 1),
            1 => (13, 19),
            _ => (28, 38),
        };
        // The tuples whose largest member is `side - 1`.
        let shell = |side: usize| -> Vec<Vec<usize>> {
            tuples(&vec![side; count])
                .take(4096)
                .filter(|offsets| count == 0 || offsets.contains(&(side - 1)))
                .collect()
        };
        let mut smallest = (1..=SCANNED as usize).flat_map(shell);
        let mut random = Rng::with_seed(1);
        for attempt in 0..20_000 {
            let offsets: Vec<u64> = if self.settings.len() >= all {
                break;
            } else if let Some(larger) = self.settings.len().checked_sub(small) {
                let top = 16 + 9 * larger as u64 + attempt / 100;
                (0..count).map(|_| random.u64(..top)).collect()
            } else if let Some(offsets) = smallest.next() {
                offsets.into_iter().map(|offset| offset as u64).collect()
            } else {
                break;
            };
            self.add_setting(self.setting_at(offsets, budget));
        }
        if self.settings.is_empty() {
            // The conditions allow only large values, so look near those that the rules have.
            let near = |step: i64| {
                self.own
                    .iter()
                    .map(|value| value.saturating_add(step))
                    .collect()
            };
            let settings =
                (0..SCANNED as i64).filter_map(|step| self.allowed_setting(near(step), budget));
            self.settings = settings.take(small).collect();
        }
        let mut first = self.settings.iter().take(8);
        self.usual = first
            .position(|setting| setting.params == self.own)
            .unwrap_or(0);
        for (param, value) in (0..count).flat_map(|param| NEGATIVE.map(|value| (param, value))) {
            self.add_setting(self.setting_with(param, value, budget));
        }
    }

    /// The settings in the ranges that the user gave, or a spread of them. A param without a range is as usual.
    pub fn asked_settings(&self, budget: &Budget) -> Vec<Setting> {
        let mut asked = vec![self.usual_params().to_vec()];
        for param in 0..self.params {
            let Some(end) = self.given_end(param) else {
                continue;
            };
            let start = self.allowed(param).0 as i64;
            let values = (start..=end).step_by(((end - start) / MOST_ASKED as i64 + 1) as usize);
            let mut wider = Vec::new();
            for value in values {
                for params in &asked {
                    wider.push([&params[..param], &[value], &params[param + 1..]].concat());
                }
            }
            asked = spread(&wider, MOST_ASKED);
        }
        asked
            .into_iter()
            .filter_map(|params| self.setting(params, budget))
            .collect()
    }

    /// The setting that clues are about: the rules' own, if it is among the first.
    pub fn usual_params(&self) -> &[i64] {
        &self.settings[self.usual].params
    }
}
