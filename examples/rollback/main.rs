//! Two peers play one battle over loopback with ggrs, roll back their wrong guesses, and compare checksums.
//!
//! ```sh
//! cargo run --example rollback
//! ```

#[expect(dead_code, reason = "a tick's news is for drawing and for the tests")]
mod game;
mod peers;
mod session;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    const FRAMES: usize = 120;
    let [left, right] = peers::play(400, FRAMES)?;
    for (frame, (ours, theirs)) in left.checksums.iter().zip(&right.checksums).enumerate() {
        if ours != theirs {
            return Err(format!("desync at frame {frame}: {ours:016x} and {theirs:016x}").into());
        }
        if frame % 20 == 0 {
            println!("frame {frame:3}: {ours:016x} {theirs:016x}");
        }
    }
    println!(
        "the peers agree on {FRAMES} frames, after {} and {} rollbacks",
        left.rollbacks, right.rollbacks
    );
    Ok(())
}
