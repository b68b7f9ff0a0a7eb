//! Subsets, combinations, products, partitions and permutations, for the interpreter and the engines alike.
//!
//! A function that takes `visit` hands it every choice in turn, and stops at its first error.

/// Every subset of `items`, each in their order.
pub fn subsets<T: Clone, E>(
    items: &[T],
    mut visit: impl FnMut(&[T]) -> Result<(), E>,
) -> Result<(), E> {
    (0..=items.len()).try_for_each(|size| combinations(items, size, &mut visit))
}

/// Every choice of `size` of the `items`, each in their order.
pub fn combinations<T: Clone, E>(
    items: &[T],
    size: usize,
    mut visit: impl FnMut(&[T]) -> Result<(), E>,
) -> Result<(), E> {
    let Some(slack) = items.len().checked_sub(size) else {
        return Ok(());
    };
    let mut places: Vec<usize> = (0..size).collect();
    let mut chosen = items[..size].to_vec();
    loop {
        visit(&chosen)?;
        let Some(moved) = (0..size).rev().find(|&at| places[at] < at + slack) else {
            return Ok(());
        };
        for (at, place) in (moved..size).zip(places[moved] + 1..) {
            (places[at], chosen[at]) = (place, items[place].clone());
        }
    }
}

/// Every way to take one item from each list.
pub fn product<T: Clone, E>(
    lists: &[&[T]],
    mut visit: impl FnMut(&[T]) -> Result<(), E>,
) -> Result<(), E> {
    let Some(mut chosen) = lists
        .iter()
        .map(|list| list.first().cloned())
        .collect::<Option<Vec<T>>>()
    else {
        return Ok(());
    };
    let sizes: Vec<u64> = lists.iter().map(|list| list.len() as u64).collect();
    let mut places = vec![0; lists.len()];
    loop {
        visit(&chosen)?;
        let Some(moved) = next_tuple(&mut places, &sizes) else {
            return Ok(());
        };
        for at in moved..lists.len() {
            chosen[at] = lists[at][places[at] as usize].clone();
        }
    }
}

/// Steps to the next tuple of numbers below `sizes`, the last varying fastest, and gives the first place that changed.
/// After the last tuple it gives `None`.
#[inline]
pub fn next_tuple(tuple: &mut [u64], sizes: &[u64]) -> Option<usize> {
    let moved = tuple
        .iter()
        .zip(sizes)
        .rposition(|(at, size)| at + 1 < *size)?;
    tuple[moved] += 1;
    tuple[moved + 1..].fill(0);
    Some(moved)
}

/// Every ordering of some items, the given one first.
pub fn permutations<T: Clone>(items: &[T]) -> Vec<Vec<T>> {
    let mut all = vec![Vec::new()];
    for item in items {
        for shorter in std::mem::take(&mut all) {
            for at in (0..=shorter.len()).rev() {
                let mut longer = shorter.clone();
                longer.insert(at, item.clone());
                all.push(longer);
            }
        }
    }
    all
}

/// Every choice of one index below each size, the first varying fastest. It is [`product`] as an iterator.
pub fn tuples(sizes: &[usize]) -> impl Iterator<Item = Vec<usize>> {
    let count = sizes
        .iter()
        .fold(1usize, |count, &size| count.saturating_mul(size));
    (0..count).map(move |mut rest| {
        let mut tuple = Vec::with_capacity(sizes.len());
        for size in sizes {
            tuple.push(rest % size);
            rest /= size;
        }
        tuple
    })
}

/// Every way to write `n` as a sum of ascending positive parts: exactly `count` of them, if that is given.
/// It allocates `count` words.
pub fn partitions<E>(
    n: i64,
    count: Option<i64>,
    mut visit: impl FnMut(&[i64]) -> Result<(), E>,
) -> Result<(), E> {
    let (fewest, most) = count.map_or((0, n), |count| (count.max(0), count.min(n)));
    for count in fewest..=most {
        if count > 0 {
            exact_partitions(n, count as usize, &mut visit)?;
        } else if n == 0 {
            visit(&[])?;
        }
    }
    Ok(())
}

fn exact_partitions<E>(
    n: i64,
    count: usize,
    visit: &mut impl FnMut(&[i64]) -> Result<(), E>,
) -> Result<(), E> {
    let last = count - 1;
    let mut parts = vec![1; count];
    parts[last] = n - last as i64;
    loop {
        visit(&parts)?;
        // The rightmost part that can grow, with all after it as small as they may be and the last taking the rest.
        let Some(moved) = (0..last).rev().find(|&at| parts[last] - parts[at] >= 2) else {
            return Ok(());
        };
        let rest: i64 = parts[moved..].iter().sum();
        let part = parts[moved] + 1;
        parts[moved..].fill(part);
        parts[last] = rest - part * (last - moved) as i64;
    }
}
