//! This compiles only if neither prelude has a name that Bevy's has.
#![deny(ambiguous_glob_reexports)]

pub mod with_the_plugin {
    pub use bevy::prelude::*;
    pub use bevy_swarmlock::prelude::*;
}

pub mod with_the_library {
    pub use bevy::prelude::*;
    pub use swarmlock::prelude::*;
}
