//! Abilities: gates, effects and the queue.

pub(crate) mod exports {}

#[derive(Default)]
pub(crate) struct AbilitySystem {}

#[derive(Clone, Debug, PartialEq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct AbilityState {}

impl AbilitySystem {
    pub fn state(&self) -> AbilityState {
        AbilityState {}
    }

    pub fn restore(&mut self, _state: AbilityState) {}

    pub fn reset(&mut self) {}
}
