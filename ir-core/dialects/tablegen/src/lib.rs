//! Turns TableGen records into dialect declarations.
