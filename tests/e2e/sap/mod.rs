//! What happens between adtbox and SAP: the connection, the gate, changes and locks.
