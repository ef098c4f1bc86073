//! The rules that make one target a candidate, and give it its rank. Every pick passes through here.

use glam::Vec3;

use super::rank::tier_of;
use super::{Candidate, Class, Pick, Seeker};
use super::{policies, rating};
use crate::base::Name;
use crate::index::{Flag, Unit};
use crate::rules::value_columns::{EVERY_REGION, REGION};
use crate::rules::{Gate, GateHost, NameRules, Reason, Sides, TargetRules, Term, Verdict, Veto};
use crate::space::{Band, Miss, SightEnd, Solid, Up};

/// The first thing that rules a target out, in the order of checking.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rejection {
    Itself,
    Fog,
    Dead,
    Untargetable,
    Broken,
    Team,
    Category,
    OnlyOnOrder,
    Stance,
    Range(Miss),
    Leash,
    Arc,
    Height(Reason),
    Region,
    AbilityTags,
    /// By the policy with this index in the profile's ability.
    Gate(u16, Reason),
    /// By the policy with this index in the profile.
    Veto(u8),
    ZeroScore,
    /// It does not beat the rank that it had to, so costly vetoes were not asked.
    Outranked,
}

impl Rejection {
    /// Whether it is known to be the same for every seeker of this plan and side.
    #[inline(always)]
    pub fn is_of_target(self) -> bool {
        matches!(
            self,
            Self::Fog
                | Self::Dead
                | Self::Team
                | Self::Category
                | Self::OnlyOnOrder
                | Self::AbilityTags
                | Self::Gate(_, Reason::WrongRelation)
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Occasion {
    Acquiring,
    /// A held target, at a scan.
    Holding,
    /// A held target between scans, when costly vetoes are not asked.
    Coasting,
}

impl Occasion {
    #[inline(always)]
    pub fn radius(self, seeker: &Seeker<'_>) -> f32 {
        if self == Self::Acquiring { seeker.band.max } else { seeker.keep_radius() }
    }

    #[inline(always)]
    pub fn enforces(self, term: &Term) -> bool {
        term.veto == Veto::Always || term.veto == Veto::OnAcquiring && self == Self::Acquiring
    }
}

/// The target's rank, if it is a candidate and beats `threshold`.
#[inline(always)]
pub(crate) fn judge(
    seeker: &Seeker<'_>,
    row: u32,
    occasion: Occasion,
    threshold: &Pick,
) -> Result<Pick, Rejection> {
    let candidate = Candidate::new(seeker, row);
    let class = admit(seeker, &candidate, occasion)?;
    rank(seeker, &candidate, class, occasion, threshold)
}

/// Ranks a target that is kept whatever the range and the vetoes say. Those decide only whether it can be hit, so
/// the first that rejects it comes beside its rank. It is judged at aim point `aim`, if it has that one.
#[inline(never)]
pub(crate) fn judge_forced(
    seeker: &Seeker<'_>,
    row: u32,
    aim: Option<u8>,
    wanted: Sides,
    occasion: Occasion,
) -> Result<(Pick, Option<Rejection>), Rejection> {
    let candidate = Candidate::new(seeker, row);
    let aim = aim.filter(|aim| candidate.has_aim(*aim));
    let candidate = Candidate { aim: aim.unwrap_or(0), ..candidate };
    let class = recognise(seeker, &candidate, wanted)?;
    let free = Seeker { wanted, only_attackers: false, is_forced: true, ..*seeker };
    let judged = match aim {
        Some(_) => admit(&free, &candidate, occasion)
            .and_then(|class| rank_aim(&free, &candidate, class, occasion, &Pick::NONE)),
        None => judge(&free, row, occasion, &Pick::NONE),
    };
    judged.map(|pick| (pick, None)).or_else(|rejection| {
        let score = score(seeker, &candidate, |_| false)?;
        Ok((
            Pick { row, class, aim: candidate.aim, score, distance: candidate.distance.min(f32::MAX) },
            Some(rejection),
        ))
    })
}

/// The checks that a [packet](super::packet) leaves out, for a held target that it has confirmed.
#[inline(always)]
pub(crate) fn check_limits_and_vetoes(
    seeker: &Seeker<'_>,
    row: u32,
    occasion: Occasion,
) -> Result<(), Rejection> {
    let candidate = Candidate::new(seeker, row);
    if seeker.plan.shortcuts.limits || seeker.leash().is_some() {
        pass_limits(seeker, &candidate)?;
    }
    if seeker.plan.shortcuts.costly_vetoes && occasion != Occasion::Coasting {
        pass_costly_vetoes(seeker, &candidate, occasion)?;
    }
    Ok(())
}

/// The weighted sum of the [terms of the target](Term::is_of_target), unless it is no candidate of this tier by the
/// rules that are the same for every seeker of this plan and side.
pub(crate) fn rate_target(seeker: &Seeker<'_>, row: u32, tier: u8) -> Option<f32> {
    let (candidate, plan) = (Candidate::new(seeker, row), seeker.plan);
    recognise_any(seeker, candidate.unit, seeker.wanted).ok().filter(|class| class.tier() == tier)?;
    check_needs_no_order(seeker, candidate.unit).and(check_tags(&plan.names, candidate.unit)).ok()?;
    if let Some(rules) = &plan.ability {
        pass_gates(seeker, rules, &candidate, |gate| matches!(gate, Gate::Relation(_))).ok()?;
    }
    let enforced = |term: &Term| Occasion::Acquiring.enforces(term);
    weighted_sum(seeker, &candidate, |term| term.is_of_target, enforced).ok()
}

/// The checks that no order or lock overrides, apart from the team. Returns the tier.
#[inline(always)]
pub(crate) fn recognise(
    seeker: &Seeker<'_>,
    candidate: &Candidate<'_>,
    wanted: Sides,
) -> Result<Class, Rejection> {
    require(candidate.row != seeker.row, Rejection::Itself)?;
    recognise_any(seeker, candidate.unit, wanted)
}

/// The same for a unit that may be the seeker's own.
#[inline(always)]
fn recognise_any(seeker: &Seeker<'_>, unit: Unit<'_>, wanted: Sides) -> Result<Class, Rejection> {
    require(unit.is_seen_by(seeker.viewer), Rejection::Fog)?;
    if !unit.row.is_target() {
        require(!unit.row.is(Flag::Broken), Rejection::Broken)?;
        return Err(if unit.row.is_dead() { Rejection::Dead } else { Rejection::Untargetable });
    }
    require(wanted.contains(unit.row.side()), Rejection::Team)?;
    let tier = if seeker.plan.shortcuts.categories {
        tier_of(&seeker.plan.names, unit).ok_or(Rejection::Category)?
    } else {
        0
    };
    Ok(Class(tier).with(Class::UNSATURATED, true))
}

/// Every check that comes before scoring. Returns the class, taking the target for unsaturated.
#[inline(always)]
pub(crate) fn admit(
    seeker: &Seeker<'_>,
    candidate: &Candidate<'_>,
    occasion: Occasion,
) -> Result<Class, Rejection> {
    let class = recognise(seeker, candidate, seeker.wanted)?;
    check_needs_no_order(seeker, candidate.unit)?;
    require(!seeker.only_attackers || seeker.was_attacked_by(candidate.row), Rejection::Stance)?;
    let [max, weapon_range] = seeker.ranges_toward(occasion.radius(seeker), candidate.offset);
    Band { min: seeker.band.min, max }.check(candidate.distance).map_err(Rejection::Range)?;
    if seeker.may_have_limits() {
        pass_limits(seeker, candidate)?;
    }
    Ok(class.with(Class::HITTABLE, candidate.distance <= weapon_range))
}

#[inline(always)]
pub(crate) fn check_needs_no_order(seeker: &Seeker<'_>, unit: Unit<'_>) -> Result<(), Rejection> {
    let needs_order = seeker.plan.shortcuts.categories && unit.has_any(&seeker.plan.names.only_on_order);
    require(!needs_order || seeker.is_forced, Rejection::OnlyOnOrder)
}

#[inline(never)]
fn pass_limits(seeker: &Seeker<'_>, candidate: &Candidate<'_>) -> Result<(), Rejection> {
    if let Some(leash) = seeker.leash() {
        let offset = candidate.unit.row.position - leash.post;
        require(
            seeker.plan.metric.between_centres().distance(offset, &Solid::POINT, &Solid::POINT)
                <= leash.length,
            Rejection::Leash,
        )?;
    }
    if let Some((axis, widest)) = seeker.arc() {
        require(axis.degrees_to(candidate.offset) <= widest, Rejection::Arc)?;
    }
    for limit in &seeker.plan.height_limits {
        require(limit.admits(seeker.scene.up, candidate.offset), Rejection::Height(Reason::outside(*limit)))?;
    }
    if let Some(own) = seeker.region() {
        let [_, weapon_range] = seeker.ranges_toward(seeker.band.max, candidate.offset);
        let needs_no_walk = weapon_range.is_finite() && candidate.distance <= weapon_range;
        require(
            needs_no_walk || [own, EVERY_REGION].contains(&candidate.unit.value(REGION)),
            Rejection::Region,
        )?;
    }
    let Some(rules) = &seeker.plan.ability else { return Ok(()) };
    check_tags(&seeker.plan.names, candidate.unit)?;
    pass_gates(seeker, rules, candidate, |gate| !gate.is_costly() && gate.aim_tolerance().is_none())
}

#[inline(always)]
fn check_tags(names: &NameRules, unit: Unit<'_>) -> Result<(), Rejection> {
    require(
        unit.has_all(&names.required_tags) && !unit.has_any(&names.forbidden_tags),
        Rejection::AbilityTags,
    )
}

/// The rank of an admitted candidate's best aim point that passes every veto, if that beats `threshold`.
#[inline(always)]
pub(crate) fn rank(
    seeker: &Seeker<'_>,
    candidate: &Candidate<'_>,
    class: Class,
    occasion: Occasion,
    threshold: &Pick,
) -> Result<Pick, Rejection> {
    if seeker.plan.shortcuts.aims && candidate.unit.aims().len() > 1 {
        return rank_each_aim(seeker, candidate, class, occasion, threshold);
    }
    rank_aim(seeker, candidate, class, occasion, threshold)
}

/// If all fail, the reason is that of the first.
#[cold]
fn rank_each_aim(
    seeker: &Seeker<'_>,
    candidate: &Candidate<'_>,
    class: Class,
    occasion: Occasion,
    threshold: &Pick,
) -> Result<Pick, Rejection> {
    let first = rank_aim(seeker, candidate, class, occasion, threshold);
    candidate.at_each_aim().skip(1).fold(first, |best, candidate| {
        rank_aim(seeker, &candidate, class, occasion, best.as_ref().unwrap_or(threshold)).or(best)
    })
}

#[inline(always)]
pub(crate) fn rank_aim(
    seeker: &Seeker<'_>,
    candidate: &Candidate<'_>,
    class: Class,
    occasion: Occasion,
    threshold: &Pick,
) -> Result<Pick, Rejection> {
    let score = score(seeker, candidate, |term| occasion.enforces(term))?;
    require(!(seeker.drops_zero_score && score == 0.0), Rejection::ZeroScore)?;
    let pick = Pick { row: candidate.row, class, aim: candidate.aim, score, distance: candidate.distance };
    require(pick.beats(threshold, seeker.scene.table), Rejection::Outranked)?;
    if seeker.plan.shortcuts.costly_vetoes && occasion != Occasion::Coasting {
        pass_costly_vetoes(seeker, candidate, occasion)?;
    }
    Ok(pick)
}

/// The score, unless a term that is `enforced` fails.
#[inline(always)]
fn score(
    seeker: &Seeker<'_>,
    candidate: &Candidate<'_>,
    enforced: impl Fn(&Term) -> bool,
) -> Result<f32, Rejection> {
    let sum = weighted_sum(seeker, candidate, |_| true, enforced)?;
    Ok(rating::score(sum, seeker.plan.total_weight, candidate.distance, seeker.band.max))
}

/// Over the terms that are `counted`.
#[inline(always)]
fn weighted_sum(
    seeker: &Seeker<'_>,
    candidate: &Candidate<'_>,
    counted: impl Fn(&Term) -> bool,
    enforced: impl Fn(&Term) -> bool,
) -> Result<f32, Rejection> {
    seeker.counter.count_pairs(seeker.plan, 1);
    let mut sum = 0.0;
    for (at, term) in seeker.plan.terms.iter().enumerate().filter(|(_, term)| counted(term)) {
        let rating = policies::rate(seeker, term, candidate);
        require(!enforced(term) || rating.is_some(), Rejection::Veto(at as u8))?;
        sum += term.weight * rating.unwrap_or(0.0);
    }
    Ok(sum)
}

#[inline(never)]
fn pass_costly_vetoes(
    seeker: &Seeker<'_>,
    candidate: &Candidate<'_>,
    occasion: Occasion,
) -> Result<(), Rejection> {
    for (at, term) in seeker.plan.terms.iter().enumerate() {
        if term.costly && occasion.enforces(term) && policies::fails_costly(seeker, term, candidate) {
            return Err(Rejection::Veto(at as u8));
        }
    }
    seeker.plan.ability.as_ref().map_or(Ok(()), |rules| pass_gates(seeker, rules, candidate, Gate::is_costly))
}

#[inline(always)]
fn pass_gates(
    seeker: &Seeker<'_>,
    rules: &TargetRules,
    candidate: &Candidate<'_>,
    is_asked: impl Fn(&Gate) -> bool,
) -> Result<(), Rejection> {
    let source = seeker.armed_party();
    let (target, host) = (candidate.unit.party(), Toward { seeker, row: candidate.row });
    for (at, (_, gate)) in rules.gates.iter().enumerate() {
        if is_asked(gate) {
            let verdict = gate.check(&source, &target, seeker.scene.diplomacy, &host);
            verdict.map_err(|refusal| Rejection::Gate(at as u16, refusal.reason))?;
        }
    }
    Ok(())
}

#[inline(always)]
fn require(passes: bool, otherwise: Rejection) -> Result<(), Rejection> {
    if passes { Ok(()) } else { Err(otherwise) }
}

struct Toward<'a> {
    seeker: &'a Seeker<'a>,
    row: u32,
}

impl GateHost for Toward<'_> {
    fn is_blocked(&self, from: &SightEnd, to: &SightEnd, channel: u32) -> bool {
        self.seeker.is_blocked(self.row, from, to, channel)
    }

    fn has_friend_across(&self, shot: [Vec3; 2], flat: Option<Up>) -> bool {
        self.seeker.has_friend_across(self.row, shot, flat)
    }

    fn custom(&self, name: Name) -> Verdict {
        self.seeker.scene.host.custom_gate(name, self.seeker.asker(), self.row)
    }
}
