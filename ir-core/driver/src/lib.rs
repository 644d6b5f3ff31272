//! The opt, translate and run commands over any registry.
