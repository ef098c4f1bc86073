//! Selection through the public API.

mod columns;
mod equals_reference;
mod random;
