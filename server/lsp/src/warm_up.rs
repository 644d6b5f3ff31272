//! An editor starts the server because it is opening a file. While it prepares that message, the server
//! does what the first analysis would otherwise wait for.

use analysis::Document;
use ir::{Cancel, Registry};
use std::sync::Arc;

/// Uses common ops, whose declarations are compiled on first use.
const SAMPLE: &str = include_str!("warm_up.mlir");
/// About what opening 100,000 lines needs. The allocator keeps freed pages for the next request.
const TOUCHED_BYTES: usize = 8 << 20;

pub(crate) fn start(registry: Arc<Registry>) {
    let work = move || {
        ir::parallel::on_each_thread(|| {
            Document::new(SAMPLE, registry.clone()).refresh(&Cancel::default());
        });
        std::hint::black_box(vec![1u8; TOUCHED_BYTES]);
    };
    std::thread::Builder::new().name("warm-up".into()).spawn(work).ok();
}
