use super::*;
use crate::heaps::summary::summary_keeping;
use crate::heaps::{SparseSpace, summary};

fn histogram(values: &[u32]) -> Vec<u64> {
    let mut counts = vec![
        0;
        values
            .iter()
            .max()
            .map_or(0, |&largest| largest as usize + 1)
    ];
    values.iter().for_each(|&value| counts[value as usize] += 1);
    counts
}

#[test]
fn a_summary_counts_the_range() {
    let mut rng = Rng::with_seed(9);
    for _ in 0..100 {
        let (code, last) = (random_code(&mut rng, OCTAL, 3, 1), rng.usize(..700));
        let (values, first) = (computed(&code, last + 1), rng.usize(..=last));
        let summary = summary(&code, first as u64..=last as u64, &budget());
        assert_eq!(summary.histogram, histogram(&values[first..]), "{code}");
        assert_eq!(
            values
                .iter()
                .position(|&value| u64::from(value) == summary.statistics.largest),
            Some(summary.statistics.largest_at as usize)
        );
        if let Some(SparseSpace {
            mask,
            parity,
            rare_count,
            last_rare,
        }) = summary.statistics.sparse
        {
            let size = |heap: u64| parity.map_or(0, |offset| heap + u64::from(offset));
            let is_rare = |&heap: &u64| {
                (u64::from((values[heap as usize] & mask).count_ones()) + size(heap)) % 2 == 0
            };
            let rare: Vec<_> = (0..=last as u64).filter(is_rare).collect();
            assert_eq!(
                (rare_count, last_rare),
                (rare.len() as u64, rare.last().copied()),
                "{code}"
            );
        }
    }
}

#[test]
fn officers_has_its_published_sparse_space() {
    // From Czajka's table of unsolved games.
    let sparse = summary(&code("0.6"), 0..=100_000, &budget())
        .statistics
        .sparse
        .unwrap();
    assert_eq!(
        (sparse.mask, sparse.rare_count, sparse.last_rare),
        (0x1ee, 1584, Some(20_627))
    );
}

#[test]
fn dropping_the_middle_changes_nothing() {
    // Grundy's game and 0.161 have rare heaps after the first cut, so they start again.
    for (text, ends) in [
        ("0.106", 1000),
        ("0.454", 4000),
        ("4!.0", 1),
        ("0.161", 1),
        ("0.167", 1),
    ] {
        let summary = summary_keeping(ends, &code(text), 5..=400_000, &budget().with_threads(2));
        assert_eq!(
            summary.histogram,
            histogram(&computed(&code(text), 400_001)[5..]),
            "{text}"
        );
    }
}

#[test]
fn a_sparse_game_needs_less_memory_than_its_table() {
    let summary = summary_keeping(
        1 << 16,
        &code("0.106"),
        0..=12_000_000,
        &budget().with_memory(8 << 20),
    );
    assert_eq!(
        (summary.count, summary.stopped.is_none()),
        (12_000_001, true)
    );
}

#[test]
fn a_period_counts_any_range() {
    let summary = summary(&code("0.303"), 0..=(1 << 40) - 1, &budget());
    assert_eq!((summary.count, summary.losing), (1 << 40, 1 << 39));
}
