//! The tensor, vector, linalg and bufferization dialects.
