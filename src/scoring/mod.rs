//! The rules for one seeker and one target. It knows nothing of hecs, or of how targets are found.

pub(crate) mod bounds;
mod candidate;
mod filter;
mod group;
pub(crate) mod judge;
mod limits;
mod line_of_fire;
mod packet;
pub(crate) mod policies;
mod policy_bounds;
mod random;
mod rank;
mod rating;
mod scene;
mod seeker;
mod splash;
pub(crate) mod work;

pub(crate) use self::bounds::{Hints, ScoreBounds};
pub(crate) use self::candidate::Candidate;
pub(crate) use self::filter::{Filter, TeamMasks};
pub(crate) use self::group::{Boxes, Group, rounded_down};
pub(crate) use self::judge::{Occasion, Rejection, check_needs_no_order, judge_forced, rate_target};
pub(crate) use self::limits::Limits;
pub(crate) use self::line_of_fire::{BlockerFinder, LineOfFire};
pub(crate) use self::packet::{Confirmed, Packet};
pub(crate) use self::random::Stream;
pub(crate) use self::rank::{Class, Pick, PickCell, Picks};
pub(crate) use self::scene::{Asker, Host, Scene};
pub(crate) use self::seeker::Seeker;
pub(crate) use self::splash::{SplashCounter, SplashQuery};
pub(crate) use self::work::{ProfileCounters, WorkCounter, WorkTotals};
