//! What bytes cost as language in one encoding.

use crate::Encoding;
use crate::model::{BIT, Scorer};
use crate::priors::{self, Hypothesis};

/// What it costs a text to go on in another language of its encoding.
const OTHER_LANGUAGE: i32 = 6 * BIT;

/// An encoding, with the languages that are written in it.
#[derive(Clone, Copy)]
pub(super) struct Reader {
    pub(super) encoding: Encoding,
    /// What the encoding costs before any text is seen.
    pub(super) prior: i32,
    hypothesis: Hypothesis,
}

impl Reader {
    pub(super) fn of(encoding: Encoding) -> Self {
        Self::new(&priors::hypotheses(&[encoding], None)[0])
    }

    /// UTF-8, and the encodings of `among` or all the usual ones, as far as they keep ASCII.
    pub(super) fn all(among: &[Encoding]) -> Vec<Self> {
        let usual = priors::hypotheses(among, None);
        let legacy = usual.iter().map(Self::new).filter(|reader| {
            reader.encoding.is_ascii_compatible() && reader.encoding != Encoding::UTF_8
        });
        legacy.chain([Self::of(Encoding::UTF_8)]).collect()
    }

    fn new(hypothesis: &Hypothesis) -> Self {
        Self { encoding: hypothesis.encoding, prior: hypothesis.prior, hypothesis: *hypothesis }
    }

    /// The score of a text that has not begun.
    pub(super) fn start(&self) -> Score {
        let scorer = Scorer::new(self.hypothesis.languages, self.hypothesis.any_sign);
        Score { scorer, recent: ['\0'; 2] }
    }

    /// Lets the next line be in another language, at a price.
    pub(super) fn next_line(&self, score: &mut Score) {
        score.scorer.allow_switch(self.hypothesis.languages, OTHER_LANGUAGE);
    }

    /// Puts what `bytes` decode to in `text`.
    pub(super) fn decode(&self, bytes: &[u8], text: &mut Vec<char>) {
        text.clear();
        match self.encoding.single_byte_characters() {
            Some(table) => text.extend(bytes.iter().map(|&byte| table[usize::from(byte)])),
            None => text.extend(self.encoding.decode_lossy(bytes).chars()),
        }
    }

    /// What `text` costs by itself.
    pub(super) fn cost(&self, text: impl IntoIterator<Item = char>) -> i32 {
        let mut score = self.start();
        text.into_iter().for_each(|character| score.push(character));
        score.total()
    }

    /// What `bytes` cost by themselves.
    pub(super) fn cost_of_bytes(&self, bytes: &[u8]) -> i32 {
        self.cost(self.encoding.decode_lossy(bytes).chars())
    }
}

/// The running cost of a text.
pub(super) struct Score {
    scorer: Scorer,
    recent: [char; 2],
}

impl Score {
    #[inline(always)]
    pub(super) fn push(&mut self, character: char) {
        // A ruled line can be of any length, so only its start counts.
        if self.recent != [character; 2] || character.is_ascii() {
            self.scorer.push(character);
        }
        self.recent = [self.recent[1], character];
    }

    #[inline(always)]
    pub(super) fn total(&self) -> i32 {
        self.scorer.so_far()
    }
}
