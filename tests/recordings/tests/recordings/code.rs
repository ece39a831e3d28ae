//! Questions about one object's code: syntax checks, quick fixes and CDS.
