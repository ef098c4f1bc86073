//! Selection through the public API.

mod columns;
mod equals_reference;
mod many_names;
mod random;
mod stack;
mod threads;
mod verify;
