//! What a plugin can and cannot do, and how policy narrows it.
