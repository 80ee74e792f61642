//! What bytes cost as language in one encoding.

use crate::Encoding;
use crate::model::{Languages, Scorer};
use crate::priors::{self, Hypothesis};

/// An encoding, with the languages that are written in it.
#[derive(Clone, Copy)]
pub(crate) struct Contender {
    pub(crate) encoding: Encoding,
    /// What the encoding costs before any text is seen.
    pub(crate) prior: i32,
    pub(crate) languages: &'static Languages,
    pub(crate) any_sign: i32,
    /// The character of each byte, if it is a single-byte encoding.
    pub(crate) table: Option<&'static [char; 256]>,
}

impl Contender {
    pub(crate) fn of(encoding: Encoding) -> Self {
        Self::new(&priors::hypotheses(&[encoding], None)[0])
    }

    /// UTF-8, and the encodings of `among` or all the usual ones, as far as they keep ASCII.
    pub(crate) fn all(among: &[Encoding]) -> Vec<Self> {
        let usual = priors::hypotheses(among, None);
        let legacy = usual.iter().map(Self::new).filter(|contender| {
            contender.encoding.is_ascii_compatible() && contender.encoding != Encoding::UTF_8
        });
        legacy.chain([Self::of(Encoding::UTF_8)]).collect()
    }

    fn new(&Hypothesis { encoding, prior, languages, any_sign }: &Hypothesis) -> Self {
        Self { encoding, prior, languages, any_sign, table: encoding.single_byte_characters() }
    }

    /// Gives `each` character of `bytes` and about where it ends, for as long as that returns true.
    #[inline]
    pub(crate) fn all_characters(
        &self,
        bytes: &[u8],
        mut each: impl FnMut(char, usize) -> bool,
    ) -> bool {
        if let Some(table) = self.table {
            return bytes.iter().zip(1..).all(|(&byte, end)| each(table[usize::from(byte)], end));
        }
        let mut end = 0;
        self.encoding.decode_lossy(bytes).chars().all(|character| {
            end += match character {
                _ if self.encoding == Encoding::UTF_8 => character.len_utf8(),
                '\0'..='\x7F' | '｡'..='ﾟ' => 1,
                _ => 2,
            };
            each(character, end)
        })
    }

    /// What `text` costs by itself.
    pub(crate) fn cost(&self, text: impl IntoIterator<Item = char>) -> i32 {
        let mut scorer: Scorer = Scorer::new(self.languages, self.any_sign);
        let mut recent = ['\0'; 2];
        for character in text {
            // A ruled line can be of any length, so only its start counts.
            if recent != [character; 2] || character.is_ascii() {
                scorer.push(character);
            }
            recent = [recent[1], character];
        }
        scorer.so_far()
    }

    /// What `bytes` cost by themselves.
    pub(crate) fn cost_of_bytes(&self, bytes: &[u8]) -> i32 {
        self.cost(self.encoding.decode_lossy(bytes).chars())
    }
}
