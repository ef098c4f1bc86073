//! Scenario files, battles and the command line of swarmlock.
