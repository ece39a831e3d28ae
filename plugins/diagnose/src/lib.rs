//! SAPDiagnose and the check commands.
