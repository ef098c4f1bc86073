use crate::base::{Error, keywords};

const TEAM_COUNT: u8 = 64;

/// Component: a team, from 0 to 63. An entity without one is teamless.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Team(pub u8);

impl Team {
    pub(crate) fn is_valid(self) -> bool {
        self.0 < TEAM_COUNT
    }
}

keywords! {
    /// How one team regards another.
    #[non_exhaustive]
    pub enum Relation as "relation" {
        /// The default within a team.
        Friendly = "friendly",
        /// Neither friend nor foe.
        Neutral = "neutral",
        /// The default between teams.
        Hostile = "hostile",
    }
}

keywords! {
    /// The relations that may be picked. A selector with no team sees everyone as teamless.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Teams as "team filter" {
        /// Hostile and teamless.
        #[default]
        Enemies = "enemies",
        /// Hostile only.
        Hostile = "hostile",
        /// Friendly only.
        Friends = "friends",
        /// Neutral and teamless.
        Neutral = "neutral",
        /// All.
        Any = "any",
    }
}

impl Teams {
    pub(crate) const COUNT: usize = Self::Any as usize + 1;
}

/// A valid team, or no team.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, bytemuck::Pod, bytemuck::Zeroable)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(transparent)]
pub(crate) struct Side(u8);

impl Side {
    pub const TEAMLESS: Self = Self(TEAM_COUNT);
    pub const COUNT: usize = TEAM_COUNT as usize + 1;

    /// A team beyond the limit counts as none; callers that must refuse it check first.
    #[inline]
    pub fn of(team: Option<Team>) -> Self {
        team.map_or(Self::TEAMLESS, |team| Self(team.0.min(TEAM_COUNT)))
    }

    /// Every side, in the order of [`index`](Self::index).
    pub fn all() -> impl Iterator<Item = Self> {
        (0..=TEAM_COUNT).map(Self)
    }

    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0.min(TEAM_COUNT))
    }

    #[inline]
    pub fn team(self) -> Option<Team> {
        Some(Team(self.0)).filter(|team| team.is_valid())
    }

    /// Whether this side is among the teams in a fog mask. Fog hides nothing from the teamless.
    #[inline]
    pub fn sees(self, seen_by: u64) -> bool {
        self.0 >= TEAM_COUNT || seen_by >> self.0 & 1 == 1
    }
}

/// A bit for each [index](Side::index).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Sides(u128);

impl Sides {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self((1 << Side::COUNT) - 1);

    #[inline]
    pub fn only(side: Side) -> Self {
        Self(1 << side.index())
    }

    #[inline]
    pub fn contains(self, side: Side) -> bool {
        self.0 >> side.index() & 1 == 1
    }

    #[inline]
    pub fn covers(self, other: Self) -> bool {
        self.union(other) == self
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// In the order of [`Side::index`].
    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = Side> + Clone {
        std::iter::from_fn(move || {
            let first = (self != Self::NONE).then(|| self.first())?;
            self.0 &= self.0 - 1;
            Some(first)
        })
    }

    /// Its lowest team, or else the teamless. It must not be empty.
    #[inline]
    pub fn first(self) -> Side {
        Side(self.0.trailing_zeros() as u8)
    }

    #[inline]
    pub fn has_several(self) -> bool {
        self.0.count_ones() > 1
    }

    /// Bit `n` stands for every side whose index is `n` modulo 8.
    #[inline]
    pub fn folded(self) -> u8 {
        fold_teams((self.0 | self.0 >> TEAM_COUNT) as u64)
    }

    #[inline]
    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

/// Bit `n` of the result is set if that of any team `n` modulo 8 is.
#[inline]
pub(crate) fn fold_teams(teams: u64) -> u8 {
    let half = (teams | teams >> 32) as u32;
    let quarter = half | half >> 16;
    (quarter | quarter >> 8) as u8
}

/// How each team regards each other one, as a pair of masks a team.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Diplomacy(Vec<Regard>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Regard {
    friendly: u64,
    neutral: u64,
}

impl Default for Diplomacy {
    fn default() -> Self {
        Self((0..TEAM_COUNT).map(|team| Regard { friendly: 1 << team, neutral: 0 }).collect())
    }
}

impl Diplomacy {
    pub fn set(&mut self, a: Team, b: Team, relation: Relation) -> Result<(), Error> {
        if !a.max(b).is_valid() {
            return Err(Error::at(
                &["diplomacy"],
                format_args!("team {} does not exist; use 0 to 63", a.max(b).0),
            ));
        }
        for (of, toward) in [(a, b), (b, a)] {
            let with =
                |mask: u64, wanted| mask & !(1 << toward.0) | u64::from(relation == wanted) << toward.0;
            if let Some(regard) = self.0.get_mut(usize::from(of.0)) {
                regard.friendly = with(regard.friendly, Relation::Friendly);
                regard.neutral = with(regard.neutral, Relation::Neutral);
            }
        }
        Ok(())
    }

    pub fn get(&self, a: Team, b: Team) -> Option<Relation> {
        let regard = self.0.get(usize::from(a.0)).filter(|_| a.max(b).is_valid())?;
        let is_in = |mask: u64| mask >> b.0 & 1 == 1;
        Some(match (is_in(regard.friendly), is_in(regard.neutral)) {
            (true, _) => Relation::Friendly,
            (_, true) => Relation::Neutral,
            _ => Relation::Hostile,
        })
    }

    /// `side`, and those of its friends that have the same friends. No side is in two alliances.
    pub fn alliance(&self, side: Side) -> Sides {
        let with_friends = |side| self.wanted(side, Teams::Friends).union(Sides::only(side));
        let own = with_friends(side);
        own.iter()
            .filter(|friend| with_friends(*friend) == own)
            .map(Sides::only)
            .fold(Sides::NONE, Sides::union)
    }

    #[inline]
    pub fn wanted(&self, side: Side, filter: Teams) -> Sides {
        let teamless = matches!(filter, Teams::Enemies | Teams::Neutral | Teams::Any);
        let Some(regard) = self.0.get(side.index()) else {
            return if teamless { Sides::ALL } else { Sides::NONE };
        };
        let teams = match filter {
            Teams::Enemies | Teams::Hostile => !(regard.friendly | regard.neutral),
            Teams::Friends => regard.friendly,
            Teams::Neutral => regard.neutral,
            Teams::Any => u64::MAX,
        };
        Sides(u128::from(teams) | u128::from(teamless) << TEAM_COUNT)
    }
}

/// [`Diplomacy::wanted`] for every side, with one filter.
pub(crate) struct WantedTable {
    teams: [u64; 256],
    /// It is the same for every side.
    pub teamless: bool,
}

impl WantedTable {
    pub fn new(diplomacy: &Diplomacy, filter: Teams) -> Self {
        let mut teams = [0; _];
        Side::all().for_each(|side| teams[side.index()] = diplomacy.wanted(side, filter).0 as u64);
        Self { teams, teamless: diplomacy.wanted(Side::TEAMLESS, filter).contains(Side::TEAMLESS) }
    }

    /// For a target that has a team.
    #[inline(always)]
    pub fn has(&self, seeker: Side, target: Side) -> bool {
        self.teams[usize::from(seeker.0)] >> (target.0 % TEAM_COUNT) & 1 == 1
    }
}
