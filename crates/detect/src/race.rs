//! Scores readings one after another, and uses the best so far to cut the others short.

use std::ptr;

use crate::doubt::random_cost;
use crate::field::{Entrant, Family};
use crate::lone::Lone;
use crate::model::BIT;
use crate::reading::{NO_RIVAL, Reading};
use crate::sample::Sample;

/// The grace for each byte that reads as in the leader: about the most that a character costs.
const AGREED_BYTE: i32 = 20 * BIT;
/// A ruled line costs nearly all at its start, so a reading needs this much more room to get past.
const RULED_LINE: i32 = 40 * BIT;
/// With fewer bytes beyond ASCII, there is no room for a bad start and a recovery.
const THOROUGH_FROM: usize = 16;
/// A reading is convincing if it costs this much less than random bytes, for each beyond ASCII.
const CONVINCING: i32 = BIT;
/// The most room for a bad start that a convincing leader takes from other families.
const MOST_SEVERITY: i32 = 16 * BIT;
/// A rarer single-byte encoding that starts this far behind a convincing leader is not tried.
const OUT_OF_REACH: i32 = 10 * BIT;

pub(crate) struct Race<'a> {
    pub(crate) readings: Vec<Reading>,
    /// The leader's cost, or the cost to beat until there is one.
    pub(crate) best: i32,
    leader: Option<Entrant>,
    bytes: &'a [u8],
    high_bytes: usize,
    is_complete: bool,
    is_thorough: bool,
    is_ruled: bool,
    /// The cost, without a prior, below which a reading is convincing.
    convincing: i32,
    lone: Option<Lone>,
}

impl<'a> Race<'a> {
    pub(crate) fn new(sample: &'a Sample, is_complete: bool, cost_to_beat: i32) -> Self {
        let high_bytes = sample.high_bytes();
        Self {
            readings: Vec::with_capacity(16),
            best: cost_to_beat,
            leader: None,
            bytes: &sample.bytes,
            high_bytes,
            is_complete,
            // When nothing fits well, the right reading may be one that starts badly.
            is_thorough: cost_to_beat == NO_RIVAL && high_bytes >= THOROUGH_FROM,
            is_ruled: sample.bytes.windows(6).any(|w| !w[0].is_ascii() && w[..4] == w[2..]),
            convincing: random_cost(&sample.bytes) - CONVINCING * high_bytes as i32,
            lone: Lone::find(&sample.bytes),
        }
    }

    /// The cost that the next reading must keep up with.
    pub(crate) fn rival(&self) -> i32 {
        if self.is_thorough { NO_RIVAL } else { self.best }
    }

    pub(crate) fn enter(&mut self, entrant: &Entrant, mut reading: Reading) {
        if let Some(lone) = self.lone {
            reading.cost = lone.correct(entrant, reading.cost);
        }
        if reading.cost < self.best {
            (self.best, self.leader) = (reading.cost, Some(*entrant));
        }
        self.readings.push(reading);
    }

    /// Reads the sample in an encoding that keeps ASCII as it is, unless that has no chance.
    pub(crate) fn read_legacy(&self, entrant: &Entrant) -> Option<Reading> {
        let grace = match self.leader {
            _ if self.is_ruled => RULED_LINE,
            Some(leader) => self.grace(entrant, &leader)?,
            None => 0,
        };
        Reading::of_bytes(entrant, self.bytes, self.is_complete, self.rival(), grace)
    }

    /// How much further than usual `entrant` may fall behind, or `None` if it need not start.
    fn grace(&self, entrant: &Entrant, leader: &Entrant) -> Option<i32> {
        let lead = self.convincing - (self.rival() - leader.prior);
        let rarity = entrant.prior - leader.prior;
        match (leader.family, entrant.family) {
            (Family::Unicode | Family::EastAsian, Family::EastAsian) => Some(0),
            // Text seldom reads well in an encoding of another family.
            (theirs, ours) if theirs != ours && lead > 0 => {
                let room = self.best.max(0) / 20;
                let is_rare = ours != Family::EastAsian && rarity > 2 * BIT;
                let is_out = is_rare && lead + rarity >= OUT_OF_REACH + room;
                (!is_out).then_some(-lead.min(MOST_SEVERITY + room))
            }
            _ => self.grace_for_agreeing(entrant, leader),
        }
    }

    /// However badly a single-byte encoding starts, it is not behind for reading as the leader does.
    fn grace_for_agreeing(&self, entrant: &Entrant, leader: &Entrant) -> Option<i32> {
        let [Some(ours), Some(theirs)] =
            [entrant, leader].map(|e| e.encoding.single_byte_characters())
        else {
            return Some(0);
        };
        let agrees = |&&byte: &&u8| ours[usize::from(byte)] == theirs[usize::from(byte)];
        let high_bytes = || self.bytes.iter().filter(|byte| !byte.is_ascii());
        let mut agreed = high_bytes().take_while(agrees).count();
        // A rarer encoding that gives the same text, as most Latin ones do, adds nothing.
        if agreed == self.high_bytes && entrant.prior > leader.prior {
            return None;
        }
        // Near relatives, such as the two of Greek, may differ on an opening sign and nothing else.
        if ptr::eq(entrant.languages, leader.languages)
            && 2 * high_bytes().filter(agrees).count() > self.high_bytes
        {
            agreed = self.high_bytes;
        }
        Some(AGREED_BYTE * agreed as i32)
    }
}
