//! Running a director.
