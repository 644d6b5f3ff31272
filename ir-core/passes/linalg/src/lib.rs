//! Lowering of linalg ops to loops.
