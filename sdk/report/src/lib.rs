//! Findings, their verdict and their reports.
