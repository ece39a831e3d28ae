//! Installing, signing, updating and removing plugins.
