//! The geometry of the volume: areas, regions, sampling and overlap. It knows nothing of entities.

pub(crate) mod cell_box;
pub(crate) mod layout;
pub(crate) mod overlap;
pub(crate) mod regions;
pub(crate) mod ring;
pub(crate) mod sampler;
pub(crate) mod screen;
