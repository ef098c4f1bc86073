//! Selection through the public API.

mod bounds;
mod columns;
mod dense;
mod engagement;
mod equals_reference;
mod many_names;
mod random;
mod screens;
mod stack;
mod threads;
mod verify;
mod walls;
mod weapons;
