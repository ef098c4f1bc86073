//! Updates, queries and claims against the oracle, on seeded worlds.

mod claims;
mod field;
mod profiles;
mod queries;
mod tally;
mod updates;
