//! Every built-in dialect and pass in one registry.
