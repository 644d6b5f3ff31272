//! The calyx, loopschedule, hw and comb dialects.
