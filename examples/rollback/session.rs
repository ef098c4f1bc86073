//! All that joins the game to ggrs.

use std::net::SocketAddr;

use ggrs::{Config, GgrsRequest, PredictRepeatLast};

use crate::game::{Buttons, Game, Save};

#[derive(Debug)]
pub struct Rollback;

impl Config for Rollback {
    type Input = Buttons;
    type InputPredictor = PredictRepeatLast;
    type State = Save;
    type Address = SocketAddr;
}

/// What a session has asked of a game so far.
#[derive(Default)]
pub struct Log {
    /// By frame. A frame that is played again replaces its checksum.
    pub checksums: Vec<u64>,
    pub rollbacks: usize,
}

pub fn obey(game: &mut Game, requests: Vec<GgrsRequest<Rollback>>, log: &mut Log) {
    for request in requests {
        match request {
            GgrsRequest::SaveGameState { cell, frame } => {
                let save = game.save();
                let checksum = save.checksum();
                log.checksums.truncate(frame as usize);
                log.checksums.push(checksum);
                cell.save(frame, Some(save), Some(checksum.into()));
            }
            GgrsRequest::LoadGameState { cell, .. } => {
                game.load(cell.load().expect("ggrs loads only what it saved"));
                log.rollbacks += 1;
            }
            GgrsRequest::AdvanceFrame { inputs } => _ = game.advance([inputs[0].0, inputs[1].0]),
        }
    }
}
