//! The scan of one row, by a plan and with no overrides, for a target that beats its held one by the margin.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::scoring::{Class, Pick};
use crate::space::{LANES, Simd};

/// It is written through a shared reference, as rows lie in storage order and are taken in cell order.
#[derive(Debug, Default)]
pub(crate) struct Request {
    /// 0 for no request. Otherwise 1 more than the plan's number, above a flag and the held target's class.
    head: AtomicU32,
    held: AtomicU32,
    score: AtomicU32,
    distance: AtomicU32,
}

/// Set once the search must go on.
const OPEN: u32 = 1 << 8;
const PLAN_SHIFT: u32 = 9;

impl Request {
    pub fn clear(&self) {
        self.head.store(0, Relaxed);
    }

    #[inline(always)]
    pub fn set(&self, plan: u32, held: Pick) {
        self.head.store((plan + 1) << PLAN_SHIFT | u32::from(held.class.0), Relaxed);
        self.held.store(held.row, Relaxed);
        self.score.store(held.score.to_bits(), Relaxed);
        self.distance.store(held.distance.to_bits(), Relaxed);
    }

    /// The number of its plan, and its held target. It must be set.
    pub fn get(&self) -> (u32, Pick) {
        let [head, row, score, distance] =
            [&self.head, &self.held, &self.score, &self.distance].map(|word| word.load(Relaxed));
        let [score, distance] = [score, distance].map(f32::from_bits);
        ((head >> PLAN_SHIFT) - 1, Pick { row, class: Class(head as u8), aim: 0, score, distance })
    }

    /// Of eight rows: 1 more than each plan's number, or 0, and the class, score and row of each held target.
    #[inline(always)]
    pub(super) fn columns<S: Simd>(requests: &[Self], rows: [u32; LANES]) -> [S; 4] {
        let (none, [mut heads, mut scores, mut held]) = (Self::default(), [[0; LANES]; 3]);
        for (lane, row) in rows.into_iter().enumerate() {
            let request = requests.get(row as usize).unwrap_or(&none);
            (heads[lane], scores[lane], held[lane]) =
                (request.head.load(Relaxed), request.score.load(Relaxed), request.held.load(Relaxed));
        }
        bytemuck::cast([heads.map(|head| head >> PLAN_SHIFT), heads.map(|head| head % OPEN), scores, held])
    }

    #[inline(always)]
    pub(super) fn open(&self) {
        self.head.store(self.head.load(Relaxed) | OPEN, Relaxed);
    }

    #[inline(always)]
    pub fn is_open(&self) -> bool {
        self.head.load(Relaxed) & OPEN != 0
    }

    /// Clears it once the kernel has run, and returns whether it was set and ruled out.
    #[inline(always)]
    pub fn take_ruled_out(&self) -> bool {
        let head = self.head.load(Relaxed);
        self.clear();
        (head != 0) & (head & OPEN == 0)
    }
}
