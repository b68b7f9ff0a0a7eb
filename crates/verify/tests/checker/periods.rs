//! The checker's own values and its periodicity theorems, against the definition.

use std::collections::BTreeSet;

use grundy_base::Budget;
use grundy_lang::choices::partitions;
use grundy_verify::HeapCode;
use grundy_verify::parts::{Values, theorem_for};

fn random_code(random: &mut fastrand::Rng, most: u8) -> HeapCode {
    let mut digits: Vec<u8> = (0..random.usize(2..6)).map(|_| random.u8(..most)).collect();
    digits[0] &= !3;
    let cycle = if random.u8(..3) == 0 {
        random.usize(1..3)
    } else {
        0
    };
    HeapCode {
        digits,
        repeating: (0..cycle).map(|_| random.u8(..most.min(8))).collect(),
    }
}

fn by_definition(code: &HeapCode, count: usize) -> Vec<u32> {
    let mut values: Vec<u32> = vec![0];
    for n in 1..count {
        let mut seen = BTreeSet::new();
        for (taken, heaps) in (0..=n).flat_map(|taken| (0..4).map(move |heaps| (taken, heaps))) {
            if code.digit(taken) >> heaps & 1 == 1 {
                let add = |parts: &[i64]| {
                    seen.insert(
                        parts
                            .iter()
                            .fold(0, |sum, &part| sum ^ values[part as usize]),
                    );
                    Ok::<_, ()>(())
                };
                partitions((n - taken) as i64, Some(heaps), add).unwrap();
            }
        }
        values.push((0..).find(|value| !seen.contains(value)).unwrap());
    }
    values
}

#[test]
fn values_agree_with_the_definition() {
    let random = &mut fastrand::Rng::with_seed(3);
    for (most, count) in [(4, 200), (8, 300), (16, 60)].repeat(25) {
        let code = random_code(random, most);
        let count = if code.repeating.is_empty() {
            count
        } else {
            count / 3
        };
        let mut values = Values::new(&code, &Budget::default()).unwrap();
        assert_eq!(
            values.first(count).unwrap(),
            by_definition(&code, count),
            "{code:?}"
        );
    }
}

#[test]
fn no_theorem_proves_a_period_that_later_breaks() {
    let (random, mut proved) = (&mut fastrand::Rng::with_seed(4), 0);
    for most in [4, 8, 16].repeat(40 * crate::rounds() as usize) {
        let code = random_code(random, most);
        let mut values = Values::new(&code, &Budget::default()).unwrap();
        let g = values
            .first(if most == 16 { 200 } else { 400 })
            .unwrap()
            .to_vec();
        for (start, period) in (0..12).flat_map(|start| (1..13).map(move |period| (start, period)))
        {
            let Some(saltus) = g[start + period].checked_sub(g[start]) else {
                continue;
            };
            if theorem_for(start as u64, period as u64, saltus.into(), &mut values)
                .unwrap()
                .is_some()
            {
                assert!(
                    (start..g.len() - period).all(|n| g[n + period] == g[n] + saltus),
                    "{code:?}: {start}, {period}"
                );
                proved += 1;
            }
        }
    }
    assert!(proved > 100);
}

#[test]
fn a_limit_on_work_fails_a_long_table_and_changes_no_value() {
    let officers = HeapCode {
        digits: vec![0, 6],
        repeating: Vec::new(),
    };
    let mut values = Values::new(&officers, &Budget::default()).unwrap();
    values.limit_work(1_000_000);
    assert!(values.first(30_000).is_err());
    assert_eq!(values.first(200).unwrap(), by_definition(&officers, 200));
}
