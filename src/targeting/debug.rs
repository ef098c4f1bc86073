//! Explaining and drawing picks.
