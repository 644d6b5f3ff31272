//! Affine analysis and the passes built on it.
