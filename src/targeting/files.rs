//! Loading profiles and abilities from TOML.
