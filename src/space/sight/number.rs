//! Signs of polynomials in `f32`s, which rounding cannot change.
//!
//! A formula is written once over [`Number`]. [`Estimate`] settles nearly every sign, and [`Expansion`] the rest.
//! Up to the third degree, nothing overflows or underflows an `f64`.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::exact::{sign, two_sum};

pub(super) trait Number: Clone {
    fn of(value: impl Into<f64>) -> Self;
    fn plus(&self, other: &Self) -> Self;
    fn minus(&self, other: &Self) -> Self;
    fn times(&self, other: &Self) -> Self;
    /// `None` if rounding leaves it in doubt.
    fn sign(&self) -> Option<Ordering>;
}

/// A rounded value, and a bound on its distance from the true one.
#[derive(Clone, Copy)]
pub(super) struct Estimate {
    pub value: f64,
    error: f64,
}

impl Estimate {
    #[inline(always)]
    fn rounded(value: f64, earlier_error: f64) -> Self {
        Self { value, error: earlier_error + value.abs() * f64::EPSILON }
    }

    /// The error is rounded too, which doubling it covers.
    #[inline(always)]
    fn margin(self) -> f64 {
        2.0 * self.error
    }

    pub fn upper_bound(self) -> f64 {
        self.value + self.margin()
    }
}

impl Number for Estimate {
    #[inline(always)]
    fn of(value: impl Into<f64>) -> Self {
        Self { value: value.into(), error: 0.0 }
    }

    #[inline(always)]
    fn plus(&self, other: &Self) -> Self {
        Self::rounded(self.value + other.value, self.error + other.error)
    }

    #[inline(always)]
    fn minus(&self, other: &Self) -> Self {
        Self::rounded(self.value - other.value, self.error + other.error)
    }

    #[inline(always)]
    fn times(&self, other: &Self) -> Self {
        let error = self.value.abs() * other.error + self.error * (other.value.abs() + other.error);
        Self::rounded(self.value * other.value, error)
    }

    #[inline(always)]
    fn sign(&self) -> Option<Ordering> {
        (self.value.abs() >= self.margin()).then(|| sign(self.value))
    }
}

/// A sum kept without loss, as parts whose bits do not overlap. The smallest comes first, and none is 0.
#[derive(Clone, Default)]
pub(super) struct Expansion(SmallVec<[f64; 8]>);

impl Expansion {
    fn grown_by(mut self, terms: impl IntoIterator<Item = f64>) -> Self {
        for mut carry in terms.into_iter().filter(|&term| term != 0.0) {
            for part in &mut self.0 {
                (carry, *part) = two_sum(carry, *part);
            }
            self.0.push(carry);
            self.0.retain(|part| *part != 0.0);
        }
        self
    }
}

impl Number for Expansion {
    fn of(value: impl Into<f64>) -> Self {
        Self::default().grown_by([value.into()])
    }

    fn plus(&self, other: &Self) -> Self {
        self.clone().grown_by(other.0.iter().copied())
    }

    fn minus(&self, other: &Self) -> Self {
        self.clone().grown_by(other.0.iter().map(|part| -part))
    }

    fn times(&self, other: &Self) -> Self {
        let products = self.0.iter().flat_map(|&a| other.0.iter().flat_map(move |&b| two_product(a, b)));
        Self::default().grown_by(products)
    }

    fn sign(&self) -> Option<Ordering> {
        Some(self.0.last().map_or(Ordering::Equal, |&largest| sign(largest)))
    }
}

/// The rounded product, and what the rounding lost. Dekker's method needs no fused multiply-add.
fn two_product(a: f64, b: f64) -> [f64; 2] {
    let [[a_high, a_low], [b_high, b_low]] = [a, b].map(|factor| {
        let scaled = factor * f64::from((1 << 27) + 1);
        let high = scaled - (scaled - factor);
        [high, factor - high]
    });
    let product = a * b;
    [product, a_low * b_low - (product - a_high * b_high - a_low * b_high - a_high * b_low)]
}
