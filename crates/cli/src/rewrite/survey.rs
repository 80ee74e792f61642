//! How much of an input is UTF-8.
//!
//! Detection scores the start of a text. That cannot tell that a log changed its encoding half way,
//! or that two files were joined, and a fix that suits one half ruins the other.

use std::convert::Infallible;
use std::io::BufRead;
use std::ops::ControlFlow;

use utf8scan::parallel::Chunk;
use utf8scan::{Piece, Profile, Scanner};
use utf8scan_detect::{Encoding, detect};
use utf8scan_scalar::is_continuation;

use super::Stop;
use super::transform::for_each_piece;
use crate::rewrite::Content;

const BLOCK_LEN: usize = 4096;
/// A block with fewer non-ASCII bytes is too easily well-formed by accident.
const TELLING_BYTES: u16 = 8;
/// So many blocks with an error are all that detection needs.
const TELLING_BLOCKS: u64 = 32;

/// A count of blocks, all through an input.
#[derive(Default)]
pub struct Survey {
    /// The blocks that are well-formed, and not just ASCII.
    pub well_formed: u64,
    /// The blocks with an error.
    pub ill_formed: u64,
    /// How long a start has so many of those that the rest could only confirm what it shows.
    pub telling_start: Option<u64>,
    /// Where the last block ends.
    end: u64,
    /// The first well-formed block.
    example: Option<Vec<u8>>,
}

impl Survey {
    pub fn of(content: &mut Content) -> Result<Self, Stop> {
        let mut whole = Self::default();
        let surveyed = content.in_chunks(Self::of_chunk, |part| {
            whole.well_formed += part.well_formed;
            whole.ill_formed += part.ill_formed;
            if whole.ill_formed >= TELLING_BLOCKS {
                whole.telling_start.get_or_insert(part.end);
            }
            whole.example = whole.example.take().or(part.example);
            ControlFlow::<Infallible>::Continue(())
        });
        surveyed.map(|_| whole).map_err(Stop::Read)
    }

    /// Whether some stretch is real text in UTF-8.
    pub fn found_utf8(&self) -> bool {
        self.example.as_ref().is_some_and(|block| detect(block).encoding() == Some(Encoding::UTF_8))
    }

    fn of_chunk(chunk: Chunk<'_>) -> Self {
        let mut survey = Self { end: chunk.offset + chunk.bytes.len() as u64, ..Self::default() };
        for (index, block) in chunk.bytes.chunks(BLOCK_LEN).enumerate() {
            // A character may be cut at either edge, but not by the start of the input.
            let max_cut = if chunk.offset == 0 && index == 0 { 0 } else { 3 };
            let block =
                &block[block.iter().take(max_cut).take_while(|&&b| is_continuation(b)).count()..];
            let whole = match utf8scan::from_utf8(block) {
                Ok(_) => block,
                Err(cut) if cut.error_len().is_none() => &block[..cut.valid_up_to()],
                Err(_) => {
                    survey.ill_formed += 1;
                    continue;
                }
            };
            if whole.iter().map(|byte| u16::from(byte >> 7)).sum::<u16>() >= TELLING_BYTES {
                survey.well_formed += 1;
                survey.example.get_or_insert_with(|| whole.to_vec());
            }
        }
        survey
    }
}

/// The evidence for and against UTF-8 that owes nothing to a model of language.
#[derive(Default)]
pub struct Count {
    /// Well-formed characters beyond ASCII.
    pub characters: usize,
    /// Ill-formed sequences, but for a cut last character.
    pub errors: usize,
    /// The ill-formed sequence, if all are the same, a cut last character too.
    pub only_error: Option<Vec<u8>>,
    /// The bytes of well-formed characters, ASCII too.
    pub well_formed_len: usize,
}

impl Count {
    pub fn of(input: impl BufRead) -> Result<Self, Stop> {
        let (mut scanner, mut count) = (Scanner::new(Profile::default()), Self::default());
        let (mut first_error, mut errors_differ) = (None, false);
        let mut differs = |bytes: &[u8]| first_error.get_or_insert_with(|| bytes.to_vec()) != bytes;
        let mut take = |piece: Piece<'_>| {
            match piece {
                Piece::Valid(valid) => {
                    count.well_formed_len += valid.len();
                    if !valid.is_ascii() {
                        count.characters += valid.iter().filter(|&&b| b >= 0xC0).count();
                    }
                }
                Piece::Invalid(finding) => {
                    count.errors += 1;
                    errors_differ |= differs(finding.bytes());
                }
            }
            Ok(())
        };
        for_each_piece(input, |bytes| scanner.push(bytes, &mut take))?;
        errors_differ |= scanner.finish().is_err_and(|cut| differs(cut.bytes()));
        Ok(Self { only_error: first_error.filter(|_| !errors_differ), ..count })
    }
}
