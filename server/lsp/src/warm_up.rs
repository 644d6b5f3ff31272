//! An editor starts the server because it is opening a file. While it prepares that message, the server
//! gets the memory that reading it would otherwise wait for.

/// About what opening 100,000 lines needs.
const TOUCHED_BYTES: usize = 8 << 20;

/// The allocator keeps freed pages for the next requests, and returns those that nothing takes.
pub(crate) fn start() {
    let touch = || drop(std::hint::black_box(vec![1u8; TOUCHED_BYTES]));
    std::thread::Builder::new().name("warm-up".into()).spawn(touch).ok();
}
