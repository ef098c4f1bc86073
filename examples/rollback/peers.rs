//! Two peers in one process, each with its own game and its own UDP socket on 127.0.0.1.

use std::error::Error;
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use ggrs::{Message, NonBlockingSocket, P2PSession, PlayerType, SessionBuilder, SessionState};

use crate::game::{Game, scripted_buttons};
use crate::session::{Log, Rollback, obey};

/// ggrs's own socket listens on every interface, and this one on loopback alone.
struct Loopback(UdpSocket);

impl NonBlockingSocket<SocketAddr> for Loopback {
    fn send_to(&mut self, message: &Message, to: &SocketAddr) {
        // ggrs sends again what gets lost.
        _ = self.0.send_to(&postcard::to_allocvec(message).expect("messages are plain data"), to);
    }

    fn receive_all_messages(&mut self) -> Vec<(SocketAddr, Message)> {
        let (mut packet, mut messages) = ([0; 4096], Vec::new());
        while let Ok((len, from)) = self.0.recv_from(&mut packet) {
            messages.extend(postcard::from_bytes(&packet[..len]).ok().map(|message| (from, message)));
        }
        messages
    }
}

struct Peer {
    player: usize,
    session: P2PSession<Rollback>,
    game: Game,
    log: Log,
}

impl Peer {
    fn new(player: usize, socket: UdpSocket, other: SocketAddr, units: u64) -> Result<Self, Box<dyn Error>> {
        socket.set_nonblocking(true)?;
        let session = SessionBuilder::new()
            .with_num_players(2)?
            .with_disconnect_timeout(PATIENCE)
            .add_player(PlayerType::Local, player)?
            .add_player(PlayerType::Remote(other), 1 - player)?
            .start_p2p_session(Loopback(socket))?;
        Ok(Self { player, session, game: Game::new(units), log: Log::default() })
    }

    fn step(&mut self) -> Result<(), Box<dyn Error>> {
        self.session.poll_remote_clients();
        if self.session.current_state() == SessionState::Running {
            self.session.add_local_input(self.player, scripted_buttons(self.player, self.game.tick))?;
            obey(&mut self.game, self.session.advance_frame()?, &mut self.log);
        }
        Ok(())
    }
}

const PATIENCE: Duration = Duration::from_secs(120);

/// Plays until both peers have confirmed `frames` frames, and returns their logs of those.
pub fn play(units: u64, frames: usize) -> Result<[Log; 2], Box<dyn Error>> {
    let bind = || UdpSocket::bind((Ipv4Addr::LOCALHOST, 0));
    let (left, right) = (bind()?, bind()?);
    let (left_address, right_address) = (left.local_addr()?, right.local_addr()?);
    let mut peers = [Peer::new(0, left, right_address, units)?, Peer::new(1, right, left_address, units)?];

    let start = Instant::now();
    while peers.iter().any(|peer| peer.session.confirmed_frame() < frames as i32) {
        if start.elapsed() > PATIENCE {
            return Err("the peers did not hear from each other".into());
        }
        // Each runs a few frames ahead in turn, so it has to guess the other's buttons and then roll back.
        for turn in 0..2 {
            let steps = (peers[1 - turn].game.tick + 3).saturating_sub(peers[turn].game.tick).max(1);
            (0..steps).try_for_each(|_| peers[turn].step())?;
        }
    }
    Ok(peers.map(|mut peer| {
        peer.log.checksums.truncate(frames);
        peer.log
    }))
}
