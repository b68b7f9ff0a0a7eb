//! Runs independent jobs side by side.

/// Runs `job` on each item, on at most so many threads. The results do not depend on how many.
pub(crate) fn in_parallel<T: Send, R: Send>(
    items: &mut [T],
    threads: usize,
    job: impl Fn(&mut T) -> R + Sync,
) -> Vec<R> {
    let run = |chunk: &mut [T]| chunk.iter_mut().map(&job).collect::<Vec<R>>();
    if threads < 2 || items.len() < 2 {
        return run(items);
    }
    let each = items.len().div_ceil(threads);
    std::thread::scope(|scope| {
        let running: Vec<_> = items
            .chunks_mut(each)
            .map(|chunk| scope.spawn(|| run(chunk)))
            .collect();
        let ended = running.into_iter().map(|thread| thread.join());
        ended
            .flat_map(|results| results.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    })
}
