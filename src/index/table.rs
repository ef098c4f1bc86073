//! A crowd as columns, with one row for each entity that can pick or be picked, and a few vacant ones.

use glam::Vec3;

use super::{Flag, Row};
use crate::base::{NameSet, Stretch, resize_snugly};
use crate::rules::value_columns::{AIM_OFFSETS, VELOCITY};
use crate::rules::{ClaimKind, NameKind, NameMask, Needs, Party, RangeOverride, Side, value_columns};
use crate::space::{AimPoints, Aims, Body, Solid, Up};

/// Tells equals apart: the lowest key, then the lowest entity id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, bytemuck::Zeroable)]
pub(crate) struct Tiebreak {
    pub key: u64,
    pub id: u32,
}

impl Tiebreak {
    pub const FIRST: Self = Self { key: 0, id: 0 };
}

/// The columns that any profile may read, and that a crowd has only if some entity has the component.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Present {
    pub keys: bool,
    pub seen_by: bool,
    pub eyes: bool,
    pub aims: bool,
}

/// Declares the table, and the share of it that one thread fills.
macro_rules! table {
    ($($(#[$doc:meta])* $column:ident: $type:ty,)+ ; $($(#[$docs:meta])* $columns:ident: [$types:ty; $count:expr],)+) => {
        /// Each column has an item for each row, or is empty.
        #[derive(Clone, Debug, Default)]
        pub(crate) struct Table {
            $($(#[$doc])* pub $column: Vec<$type>,)+
            $($(#[$docs])* pub $columns: [Vec<$types>; $count],)+
            /// Holds only the rows that are [`Flag::Boxed`]. It may be shorter than the rest.
            boxes: Vec<Solid>,
            /// The height of the lowest target, if a profile [needs](Needs::LOWEST) it.
            pub lowest: f32,
        }

        /// Consecutive rows of a [`Table`].
        #[derive(Default)]
        pub(crate) struct TableSlice<'a> {
            $(pub $column: &'a mut [$type],)+
            $(pub $columns: [&'a mut [$types]; $count],)+
        }

        impl Table {
            pub fn as_slice(&mut self) -> TableSlice<'_> {
                TableSlice {
                    $($column: &mut self.$column,)+
                    $($columns: self.$columns.each_mut().map(|column| &mut column[..]),)+
                }
            }

            /// A table of one of its rows.
            pub fn only(&self, row: u32) -> Self {
                fn item<T: Clone>(column: &[T], row: u32) -> Vec<T> {
                    column.get(row as usize).into_iter().cloned().collect()
                }
                Self {
                    $($column: item(&self.$column, row),)+
                    $($columns: self.$columns.each_ref().map(|column| item(column, row)),)+
                    boxes: item(&self.boxes, row),
                    lowest: self.lowest,
                }
            }
        }

        impl Stretch for TableSlice<'_> {
            fn rows(&self) -> usize {
                self.rows.len()
            }

            fn take_rows(&mut self, rows: usize) -> Self {
                Self { $($column: self.$column.take_rows(rows),)+ $($columns: self.$columns.take_rows(rows),)+ }
            }
        }
    };
}

table! {
    rows: Row,
    /// The side of a row that is indexed, and a number that no side has for any other.
    target_sides: u8,
    /// Filled only for those that pick.
    facings: Vec3,
    keys: u64,
    seen_by: u64,
    eyes: Vec3,
    aims: AimPoints,
    actors: Option<Vec3>,
    ;
    /// See [`value_columns`].
    values: [f32; value_columns::COUNT],
    /// By [`ClaimKind`]: the amount that saturates a target. Infinite if none does, and negative for slots that the
    /// claimant's profile counts.
    capacities: [f32; 3],
    /// By [`NameKind`].
    name_sets: [NameSet; 2],
}

impl Table {
    pub fn resize(&mut self, rows: usize, present: Present, needs: Needs) {
        let rows_if = |is_wanted| if is_wanted { rows } else { 0 };
        resize_snugly(&mut self.rows, rows, Row::BLANK);
        resize_snugly(&mut self.target_sides, rows, 0);
        resize_snugly(&mut self.facings, rows, Vec3::X);
        resize_snugly(&mut self.keys, rows_if(present.keys), 0);
        resize_snugly(&mut self.seen_by, rows_if(present.seen_by), u64::MAX);
        resize_snugly(&mut self.eyes, rows_if(present.eyes), Vec3::ZERO);
        resize_snugly(&mut self.aims, rows_if(present.aims), AimPoints::default());
        self.resize_for(needs);
    }

    /// Keeps just the columns that `needs` lists, of those that it can list.
    pub fn resize_for(&mut self, needs: Needs) {
        let rows = self.rows.len();
        let rows_for = |column| if needs.covers(column) { rows } else { 0 };
        resize_snugly(&mut self.actors, rows_for(Needs::ACTOR), None);
        for (index, values) in self.values.iter_mut().enumerate() {
            let is_absent = AIM_OFFSETS.contains(&index) && self.aims.is_empty();
            resize_snugly(values, if is_absent { 0 } else { rows_for(Needs::value(index)) }, 0.0);
        }
        for kind in ClaimKind::EACH {
            resize_snugly(&mut self.capacities[kind as usize], rows_for(Needs::capacity(kind)), 0.0);
        }
        for kind in [NameKind::Category, NameKind::Tag] {
            resize_snugly(
                &mut self.name_sets[kind as usize],
                rows_for(Needs::name_set(kind)),
                NameSet::default(),
            );
        }
    }

    /// For a row that is [`Flag::Boxed`].
    pub fn set_box(&mut self, row: u32, body: Solid) {
        resize_snugly(&mut self.boxes, self.rows.len(), Solid::POINT);
        self.boxes[row as usize] = body;
    }

    #[inline(always)]
    pub fn unit(&self, row: u32) -> Unit<'_> {
        Unit { row: &self.rows[row as usize], table: self, at: row as usize }
    }

    #[inline(always)]
    pub fn key(&self, row: u32) -> u64 {
        self.keys.get(row as usize).copied().unwrap_or_else(|| self.rows[row as usize].id.into())
    }

    #[inline(always)]
    pub fn tiebreak(&self, row: u32) -> Tiebreak {
        Tiebreak { key: self.key(row), id: self.rows[row as usize].id }
    }
}

impl TableSlice<'_> {
    /// Fills the [`AIM_OFFSETS`], if it has them, from its rows and their aim points.
    #[inline]
    pub fn measure_aims(&mut self, up: Up) {
        let [aside, low, high] = &mut self.values[AIM_OFFSETS] else { return };
        for at in 0..aside.len() {
            [aside[at], low[at], high[at]] = self.aims[at].as_aims().offsets_from(self.rows[at].position, up);
        }
    }
}

/// One row, and the way to its other columns. Those that [`Needs`] lists must be there to be asked for.
#[derive(Clone, Copy)]
pub(crate) struct Unit<'a> {
    pub row: &'a Row,
    table: &'a Table,
    at: usize,
}

impl<'a> Unit<'a> {
    #[inline(always)]
    pub fn is_seen_by(self, side: Side) -> bool {
        self.table.seen_by.get(self.at).is_none_or(|teams| side.sees(*teams))
    }

    #[inline(always)]
    pub fn key(self) -> u64 {
        self.table.key(self.at as u32)
    }

    #[inline(always)]
    pub fn body(self) -> Solid {
        if self.row.is(Flag::Boxed) { self.table.boxes[self.at] } else { Body::round(self.row.extent).into() }
    }

    #[inline(always)]
    pub fn facing(self) -> Vec3 {
        self.table.facings[self.at]
    }

    #[inline(always)]
    pub fn eye_offset(self) -> Vec3 {
        self.table.eyes.get(self.at).copied().unwrap_or_default()
    }

    #[inline(always)]
    pub fn aims(self) -> Aims<'a> {
        self.table.aims.get(self.at).map(AimPoints::as_aims).unwrap_or_default()
    }

    #[inline(always)]
    pub fn aim_point(self, aim: u8) -> Vec3 {
        self.aims().point(aim.into(), self.row.position)
    }

    #[inline(always)]
    pub fn value(self, index: usize) -> f32 {
        self.table.values[index][self.at]
    }

    pub fn velocity(self) -> Vec3 {
        Vec3::from([0, 1, 2].map(|axis| self.value(VELOCITY.start + axis)))
    }

    #[inline(always)]
    pub fn has_any(self, names: &NameMask) -> bool {
        (self.row.names & names.bits != 0)
            | (names.has_surplus() && names.surplus.meets(self.name_set(names)))
    }

    #[inline(always)]
    pub fn has_all(self, names: &NameMask) -> bool {
        let has_surplus = || names.surplus.as_slice().iter().all(|name| self.name_set(names).contains(*name));
        self.row.names & names.bits == names.bits && (!names.has_surplus() || has_surplus())
    }

    fn name_set(self, names: &NameMask) -> &'a NameSet {
        &self.table.name_sets[names.kind as usize][self.at]
    }

    /// As an ability's policies see it.
    #[inline(always)]
    pub fn party(self) -> Party<'a> {
        Party {
            position: Some(self.row.position),
            actor: self.table.actors.get(self.at).copied().flatten(),
            facing: self.facing(),
            heading: None,
            eye_offset: self.eye_offset(),
            aims: self.aims(),
            body: self.body(),
            side: self.row.side(),
            ranges: RangeOverride::default(),
        }
    }
}
