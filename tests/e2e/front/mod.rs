//! What users type and see: the command line, settings, MCP and the read family.

mod demo;
