//! Work on all cores, on threads whose stacks hold the limits on nesting.

use rayon::prelude::*;
use std::sync::LazyLock;

/// `None` where threads cannot be started; work then stays on the caller's.
static POOL: LazyLock<Option<rayon::ThreadPool>> = LazyLock::new(|| {
    rayon::ThreadPoolBuilder::new().stack_size(crate::limits::STACK_BYTES).build().ok()
});

pub fn threads() -> usize {
    POOL.as_ref().map_or(1, rayon::ThreadPool::current_num_threads)
}

/// Runs `work` once on each thread that does such work, for what those keep for themselves.
pub fn on_each_thread(work: impl Fn() + Sync) {
    POOL.iter().for_each(|pool| drop(pool.broadcast(|_| work())));
}

/// Runs `work` once for each core, also on this thread, which needs a stack as large as the others'. Were
/// it to wake them all and sleep, the system would often leave two on one core for several milliseconds.
pub fn together<R: Send>(work: impl Fn() -> R + Sync) -> Vec<R> {
    let mut results: Vec<Option<R>> = (1..threads()).map(|_| None).collect();
    let own = match POOL.as_ref() {
        Some(pool) => pool.in_place_scope(|scope| {
            results.iter_mut().for_each(|result| scope.spawn(|_| *result = Some(work())));
            work()
        }),
        None => work(),
    };
    results.into_iter().flatten().chain([own]).collect()
}

/// The results are in the order of `items`, however many threads there are.
pub fn map<T: Send, R: Send>(items: Vec<T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    match (items.len() > 1).then(|| POOL.as_ref()).flatten() {
        Some(pool) => pool.install(|| items.into_par_iter().with_max_len(4).map(&work).collect()),
        None => items.into_iter().map(work).collect(),
    }
}
