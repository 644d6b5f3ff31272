//! The program's allocator.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// mimalloc returns memory to the system only while it is being called, which an idle server never does.
#[allow(unsafe_code)]
pub fn release_unused() {
    // SAFETY: `mi_collect` takes no pointer, and may be called on any thread at any time.
    unsafe { libmimalloc_sys::mi_collect(true) };
}
