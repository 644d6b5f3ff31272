//! Loop scheduling, lowering to Calyx, and Calyx export.
