//! The rev.ng model, and the Clift passes that read it.
