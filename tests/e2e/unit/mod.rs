//! ABAP Unit: `adtbox unittest`, and SAPDiagnose's `unittest` and `unittest_ci`.

mod audit;
mod ci;
mod common;
mod coverage;
mod gate;
mod reports;
mod verdicts;
