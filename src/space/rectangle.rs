use glam::DVec2;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Rectangle {
    pub centre: DVec2,
    pub half_size: DVec2,
    /// Its x axis, of length 1.
    pub ahead: DVec2,
}

impl Rectangle {
    /// In order round it.
    pub fn corners(&self) -> [DVec2; 4] {
        let (x, y) = (self.ahead * self.half_size.x, self.ahead.perp() * self.half_size.y);
        [x + y, y - x, -x - y, x - y].map(|corner| self.centre + corner)
    }

    pub fn in_own_axes(&self, vector: DVec2) -> DVec2 {
        DVec2::new(self.ahead.dot(vector), self.ahead.perp_dot(vector))
    }

    /// The widest gap between the two along an axis of either: 0 if they touch, and negative if they overlap.
    pub fn separation(&self, other: &Self) -> f64 {
        let along_axes_of = |own: &Self, other: &Self| {
            let turn = own.in_own_axes(other.ahead).abs();
            let reach = turn * other.half_size.x + DVec2::new(turn.y, turn.x) * other.half_size.y;
            (own.in_own_axes(other.centre - own.centre).abs() - own.half_size - reach).max_element()
        };
        along_axes_of(self, other).max(along_axes_of(other, self))
    }

    pub fn distance_to_point(&self, point: DVec2) -> f64 {
        (self.in_own_axes(point - self.centre).abs() - self.half_size).max(DVec2::ZERO).length()
    }

    /// Two rectangles that are apart are nearest at a corner of one of them.
    pub fn distance_to(&self, other: &Self) -> f64 {
        if other.half_size == DVec2::ZERO {
            return self.distance_to_point(other.centre);
        }
        if self.separation(other) <= 0.0 {
            return 0.0;
        }
        let to_corners =
            |own: &Self, other: &Self| other.corners().map(|corner| own.distance_to_point(corner));
        to_corners(self, other).into_iter().chain(to_corners(other, self)).fold(f64::INFINITY, f64::min)
    }
}
