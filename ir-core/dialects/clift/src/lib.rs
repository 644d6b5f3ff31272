//! The Clift dialect of rev.ng.
