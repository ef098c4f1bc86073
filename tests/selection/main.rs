//! Selection through the public API.

mod equals_reference;
mod random;
