//! Picks targets for units that live in plain arrays: `cargo run --example without_hecs`.

use swarmlock::prelude::*;
use swarmlock::topics::performance::{ColumnSearch, Columns};

fn main() -> Result<(), swarmlock::Error> {
    let positions = [[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [0.0, 5.0, 0.0], [90.0, 0.0, 0.0]];
    let teams = [Team(0), Team(1), Team(1), Team(1)];
    let health = [1.0, 1.0, 0.2, 0.1];

    let finisher = Profile::within(20.0).policy(Distance::new()).policy(Hurt::new());
    let mut search = ColumnSearch::new(Up::Z, &finisher)?;

    let picks = search.pick_all(&Columns::new(&positions).teams(&teams).health(&health))?;
    for (row, pick) in picks.iter().enumerate() {
        match pick {
            Some(pick) => println!("unit {row} picks unit {}, scoring {:.2}", pick.row, pick.score),
            None => println!("unit {row} has nobody in range"),
        }
    }
    Ok(())
}
