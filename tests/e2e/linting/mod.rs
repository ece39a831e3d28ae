//! The lint family.
