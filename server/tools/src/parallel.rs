//! Work that mostly waits for child processes, on threads of its own.

use std::sync::atomic::{AtomicUsize, Ordering};

use ir::Cancel;

/// `work` on each item, begun in order, one per core. After a cancellation the result is empty.
pub fn map<T: Sync, R: Send>(
    items: &[T],
    cancel: &Cancel,
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let worker = || {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let open = indices.take_while(|index| *index < items.len() && !cancel.is_cancelled());
        open.map(|index| (index, work(&items[index]))).collect::<Vec<_>>()
    };
    let helpers = std::thread::available_parallelism()
        .map_or(1, usize::from)
        .min(items.len())
        .saturating_sub(1);
    let mut done = std::thread::scope(|scope| {
        let start = |_| {
            std::thread::Builder::new()
                .stack_size(ir::limits::STACK_BYTES)
                .spawn_scoped(scope, worker)
                .ok()
        };
        let threads: Vec<_> = (0..helpers).filter_map(start).collect();
        let mut done = worker();
        for thread in threads {
            done.extend(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        done
    });
    if cancel.is_cancelled() {
        return Vec::new();
    }
    done.sort_by_key(|(index, _)| *index);
    done.into_iter().map(|(_, result)| result).collect()
}
