//! What a profile makes of a target's categories.

use crate::index::Unit;
use crate::rules::NameRules;

/// `None` if it is not allowed, or is forbidden.
#[inline(always)]
pub(super) fn tier_of(rules: &NameRules, unit: Unit<'_>) -> Option<u8> {
    let is_allowed = (rules.allow.is_empty() | unit.has_any(&rules.allow)) & !unit.has_any(&rules.forbid);
    if !is_allowed {
        return None;
    }
    Some(
        (1..).zip(&rules.tiers).fold(0, |best, (tier, names)| best.max(tier * u8::from(unit.has_any(names)))),
    )
}
