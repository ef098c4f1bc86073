//! The rules that make one target a candidate, and give it its rank. Every pick passes through here.

use super::measure::Candidate;
use super::rank::{Choice, Class, Rank};
use super::rating;
use super::seeker::Seeker;
use super::table::Standing;
use crate::base::name::Name;
use crate::rules::gate::{GateHost, Reason, TargetRules, Verdict};
use crate::rules::outlook::Outlook;
use crate::rules::relation::Sides;
use crate::rules::term::{Term, Veto};
use crate::space::angle::{Axis, widest_within};
use crate::space::range::{Band, Body, Metric, Miss};
use crate::space::sight_end::SightEnd;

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
    Stance,
    Range(Miss),
    Leash,
    Arc,
    AbilityTags,
    /// By the policy with this index in the profile's ability.
    Gate(u16, Reason),
    /// By the policy with this index in the profile.
    Veto(u8),
    ZeroScore,
    /// It does not beat the rank that it had to, so costly vetoes were not asked.
    Outranked,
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
    pub fn enforces(self, term: &Term) -> bool {
        term.veto == Veto::Always || term.veto == Veto::OnAcquiring && self == Self::Acquiring
    }
}

impl Seeker<'_> {
    /// The target's rank, if it is a candidate and beats `floor`.
    #[inline(always)]
    pub fn judge(&self, row: u32, occasion: Occasion, floor: &Rank) -> Result<Rank, Rejection> {
        let candidate = self.candidate(row);
        let class = self.admit(&candidate, occasion)?;
        self.rank(candidate, class, occasion, floor)
    }

    /// The checks that no order or lock overrides, apart from the team. Returns the tier.
    #[inline(always)]
    pub fn recognise(&self, candidate: &Candidate<'_>, wanted: Sides) -> Result<Class, Rejection> {
        let (row, details) = (candidate.unit.row, candidate.unit.details);
        require(candidate.row != self.row, Rejection::Itself)?;
        require(self.unit.row.side.sees(details.seen_by), Rejection::Fog)?;
        if row.standing != Standing::Target {
            return Err(match row.standing {
                Standing::Dead => Rejection::Dead,
                Standing::Broken => Rejection::Broken,
                _ => Rejection::Untargetable,
            });
        }
        require(wanted.contains(row.side), Rejection::Team)?;
        let tier = if self.plan.shortcuts.filters {
            self.plan.categories.tier_of(&details.categories)
        } else {
            Some(0)
        };
        tier.map(|tier| Class(tier).with(Class::UNSATURATED, true)).ok_or(Rejection::Category)
    }

    /// Every check that comes before scoring. Returns the class, taking the target for unsaturated.
    #[inline(always)]
    pub fn admit(&self, candidate: &Candidate<'_>, occasion: Occasion) -> Result<Class, Rejection> {
        let class = self.recognise(candidate, self.wanted)?;
        require(!self.only_attacker || candidate.row == self.attacker, Rejection::Stance)?;
        let max = if occasion == Occasion::Acquiring { self.band.max } else { self.keep_radius() };
        Band { min: self.band.min, max }.check(candidate.distance).map_err(Rejection::Range)?;
        if self.outlook.is_some() || self.plan.shortcuts.filters {
            self.admit_by_slot_and_ability(candidate)?;
        }
        Ok(class.with(Class::HITTABLE, candidate.distance <= self.weapon_range))
    }

    fn admit_by_slot_and_ability(&self, candidate: &Candidate<'_>) -> Result<(), Rejection> {
        if let Some(leash) = self.outlook.and_then(|outlook| outlook.leash) {
            let between_centres = Metric { edge_to_edge: false, ..self.plan.metric };
            let offset = candidate.unit.row.position - leash.post;
            require(
                between_centres.distance(offset, &Body::POINT, &Body::POINT) <= leash.length,
                Rejection::Leash,
            )?;
        }
        if let Some(half_arc) = self.outlook.and_then(|outlook| outlook.mount?.half_arc_degrees) {
            let degrees = Axis::new(self.facing, Some(self.scene.up)).degrees_to(candidate.offset);
            require(degrees <= widest_within(half_arc), Rejection::Arc)?;
        }
        let Some(rules) = &self.plan.ability else { return Ok(()) };
        require(rules.tags.admits(&candidate.unit.details.tags), Rejection::AbilityTags)?;
        self.pass_gates(rules, candidate, false)
    }

    /// The rank of an admitted candidate's best aim point that passes every veto, if that beats `floor`.
    #[inline(always)]
    pub fn rank(
        &self,
        candidate: Candidate<'_>,
        class: Class,
        occasion: Occasion,
        floor: &Rank,
    ) -> Result<Rank, Rejection> {
        let first = self.rank_aim(&candidate, class, occasion, floor);
        if self.plan.shortcuts.aims && candidate.unit.details.aims.as_aims().len() > 1 {
            return self.rank_other_aims(candidate, class, occasion, floor, first);
        }
        first
    }

    #[cold]
    fn rank_other_aims(
        &self,
        mut candidate: Candidate<'_>,
        class: Class,
        occasion: Occasion,
        floor: &Rank,
        mut best: Result<Rank, Rejection>,
    ) -> Result<Rank, Rejection> {
        for aim in 1..candidate.unit.details.aims.as_aims().len() {
            candidate.aim = aim as u8;
            best = self.rank_aim(&candidate, class, occasion, best.as_ref().unwrap_or(floor)).or(best);
        }
        best
    }

    #[inline(always)]
    pub fn rank_aim(
        &self,
        candidate: &Candidate<'_>,
        class: Class,
        occasion: Occasion,
        floor: &Rank,
    ) -> Result<Rank, Rejection> {
        let score = self.score(candidate, |term| occasion.enforces(term))?;
        let plan = self.plan;
        require(!(self.drops_zero_score && score == 0.0), Rejection::ZeroScore)?;
        let choice =
            Choice { row: candidate.row, class, aim: candidate.aim, score, distance: candidate.distance };
        let rank = Rank { choice, tiebreak: self.scene.crowd.table.tiebreak(candidate.row) };
        require(rank.beats(floor), Rejection::Outranked)?;
        if plan.shortcuts.costly_vetoes && occasion != Occasion::Coasting {
            self.pass_costly_vetoes(candidate, occasion)?;
        }
        Ok(rank)
    }

    /// The score, unless a term that is `enforced` fails.
    #[inline(always)]
    fn score(&self, candidate: &Candidate<'_>, enforced: impl Fn(&Term) -> bool) -> Result<f32, Rejection> {
        self.meter.count_pairs(1);
        let mut sum = 0.0;
        for (at, term) in self.plan.terms.iter().enumerate() {
            let rating = self.rate(term, candidate);
            require(!enforced(term) || rating.is_some(), Rejection::Veto(at as u8))?;
            sum += term.weight * rating.unwrap_or(0.0);
        }
        Ok(rating::score(sum, self.plan.total_weight, candidate.distance, self.band.max))
    }

    fn pass_costly_vetoes(&self, candidate: &Candidate<'_>, occasion: Occasion) -> Result<(), Rejection> {
        for (at, term) in self.plan.terms.iter().enumerate() {
            if term.costly && occasion.enforces(term) && self.fails_costly(term, candidate) {
                return Err(Rejection::Veto(at as u8));
            }
        }
        self.plan.ability.as_ref().map_or(Ok(()), |rules| self.pass_gates(rules, candidate, true))
    }

    fn pass_gates(
        &self,
        rules: &TargetRules,
        candidate: &Candidate<'_>,
        costly: bool,
    ) -> Result<(), Rejection> {
        let mut source = self.unit.party();
        if let Some(outlook) = self.outlook {
            source = source.armed(self.scene.up, outlook.mount.as_ref(), outlook.weapon_ranges(self.plan));
        }
        let (target, host) = (candidate.unit.party(), Toward { seeker: self, row: candidate.row });
        let mut gates = rules.gates.iter().enumerate().filter(|(_, (_, gate))| gate.is_costly() == costly);
        gates.try_for_each(|(at, (_, gate))| {
            let verdict = gate.check(&source, &target, self.scene.diplomacy, &host);
            verdict.map_err(|refusal| Rejection::Gate(at as u16, refusal.reason))
        })
    }

    /// Ranks a target that is kept whatever the range and the vetoes say. Those decide only whether it can be hit.
    #[cold]
    pub fn judge_kept(&self, row: u32, wanted: Sides, occasion: Occasion) -> Result<Choice, Rejection> {
        let candidate = self.candidate(row);
        let class = self.recognise(&candidate, wanted)?;
        let unleashed = self.outlook.map(|outlook| Outlook { leash: None, ..*outlook });
        let free = Seeker { wanted, only_attacker: false, outlook: unleashed.as_ref(), ..*self };
        if let Ok(rank) = free.judge(row, occasion, &Rank::NOTHING) {
            return Ok(rank.choice);
        }
        let score = self.score(&candidate, |_| false)?;
        Ok(Choice { row, class, aim: 0, score, distance: candidate.distance.min(f32::MAX) })
    }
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
        self.seeker.meter.count_sight_test();
        self.seeker.scene.host.is_blocked(self.seeker.asker(), self.row, from, to, channel)
    }

    fn custom(&self, name: Name) -> Verdict {
        self.seeker.scene.host.custom_gate(name, self.seeker.asker(), self.row)
    }
}
