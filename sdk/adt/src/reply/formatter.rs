//! The pretty printer and its settings.
