//! The format of the model's tables. The generator compiles this file too, so the two cannot drift.
//!
//! | Table | Holds |
//! |---|---|
//! | `pages.bin` | For each page of code points, its number in `characters.bin` |
//! | `characters.bin` | For each code point of each distinct page, its number in `rows.bin` |
//! | `rows.bin` | Rows: a character's cost within its class in each language, its class, and the distance to its pair key |
//! | `transitions.bin` | The cost of each class after each class, in each language |
//! | `pairs.bin` | A hash table of corrections for particular pairs of characters |
//! | `rare-pairs.bin` | A Bloom filter of the other pairs of Han and Hangul that occur in words |
//! | `spellings.bin` | A hash table of what a Latin letter costs after up to two others, in each language |
//!
//! Numbers are little-endian.

use std::ops::Range;

/// A cost is a probability's negative logarithm. This is the cost of one halving.
pub const BIT: i32 = 4;

/// The languages, or groups of related languages, that the model tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// Every script and symbol, those without training text too.
    Any,
    SimplifiedChinese,
    TraditionalChinese,
    Japanese,
    Korean,
    /// Foreign names as Chinese spells them, in either script.
    ChineseLoans,
    /// Chinese names of people, in either script.
    ChineseNames,
    /// Japanese names of people and places.
    JapaneseNames,
    /// A mix of the Western European languages, as in a list of names; and those of them that have
    /// few letters beyond ASCII.
    Western,

    French,
    German,
    Spanish,
    Portuguese,
    Italian,
    Catalan,
    /// Danish, Norwegian and Swedish.
    Scandinavian,
    Finnish,
    Icelandic,
    Irish,
    Albanian,

    Polish,
    Czech,
    Slovak,
    Hungarian,
    Romanian,
    CroatianSlovene,
    Turkish,
    Lithuanian,
    Latvian,
    Estonian,
    Esperanto,
    Maltese,

    Vietnamese,
    RussianBulgarian,
    UkrainianBelarusian,
    SerbianMacedonian,
    Greek,
    Hebrew,
    ArabicPersian,
    Thai,
}

pub const LANGUAGES: usize = Language::Thai as usize + 1;

/// Characters that keep the same sort of company.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// ASCII punctuation and controls, and both ends of the text.
    Break,
    Space,
    Digit,
    AsciiLower,
    AsciiUpper,
    LatinLower,
    LatinUpper,
    CyrillicLower,
    CyrillicUpper,
    GreekLower,
    GreekUpper,
    ArmenianLower,
    ArmenianUpper,
    Hebrew,
    Arabic,
    Thai,
    Han,
    Hiragana,
    Katakana,
    HalfwidthKana,
    Hangul,
    OtherLetter,
    Accent,
    Punctuation,
    WidePunctuation,
    WideAlphanumeric,
    Symbol,
    Emoji,
    /// C1 controls, private use and unassigned code points.
    Junk,
    /// U+FFFD, which stands for ill-formed bytes.
    Replacement,
}

pub const CLASSES: usize = Class::Replacement as usize + 1;

/// Code points in a page.
pub const PAGE: usize = 128;
/// Bytes in a row.
pub const ROW: usize = LANGUAGES + 3;

pub const BUCKETS: usize = 1 << 14;
pub const SLOTS: usize = 4;
/// Bytes in a bucket: each slot's fingerprint, then each slot's signed correction.
pub const BUCKET: usize = 3 * SLOTS;

/// Blocks in the filter of rare pairs, each of four bytes.
pub const BLOCKS: usize = 3 << 15;
/// The bonus of a pair that is in that filter.
pub const RARE_PAIR_BONUS: i32 = 3 * BIT;

/// The languages that are written in Latin letters.
pub const LATIN: Range<usize> = Language::Western as usize..Language::Vietnamese as usize + 1;
/// A spelling has a cost in each of those, and last in English.
pub const SPELLING: usize = LATIN.end - LATIN.start + 1;
pub const SPELLING_BUCKETS: usize = 896;
pub const SPELLING_SLOTS: usize = 8;
/// Bytes in a bucket: each slot's fingerprint, then each slot's costs.
pub const SPELLING_BUCKET: usize = SPELLING_SLOTS * (2 + SPELLING);
/// What a letter costs on top of itself, if it is not listed after the one before.
pub const UNLISTED_SPELLING: i32 = 3 * BIT;

/// The bucket and the fingerprint of three keys. A shorter spelling starts with zeros.
pub fn locate_spelling([first, second, third]: [u32; 3]) -> (usize, u16) {
    let hash = hash_pair(first << 16 | second, third);
    // An empty slot has no bit set.
    ((((hash >> 32) * SPELLING_BUCKETS as u64) >> 32) as usize, (hash >> 16) as u16 | 1)
}

fn hash_pair(first: u32, second: u32) -> u64 {
    let hash = (u64::from(first) << 21 | u64::from(second)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (hash ^ hash >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

/// The block of a pair of keys, and the bits that it sets there.
pub fn locate_rare_pair(first: u32, second: u32) -> (usize, u32) {
    let hash = hash_pair(first, second);
    let bits = [12, 17, 22, 27].map(|shift| 1 << (hash >> shift & 31));
    ((((hash >> 32) * BLOCKS as u64) >> 32) as usize, bits[0] | bits[1] | bits[2] | bits[3])
}

/// The bucket and the fingerprint of a pair of keys.
pub fn locate_pair(first: u32, second: u32) -> (usize, u16) {
    let hash = hash_pair(first, second);
    ((hash >> (64 - BUCKETS.ilog2())) as usize, (hash >> 33) as u16)
}

/// The cost of an ASCII character after another, which is the same in every language.
#[inline]
pub fn ascii_cost(byte: u8) -> i32 {
    static BITS: [u8; 256] = {
        let (mut bits, mut byte) = ([0; 256], 0);
        while byte < 0x80 {
            bits[byte as usize] = ascii_bits(byte);
            byte += 1;
        }
        bits
    };
    BIT * i32::from(BITS[usize::from(byte)])
}

const fn ascii_bits(byte: u8) -> u8 {
    match byte {
        b' ' => 3,
        b'a'..=b'z' | b'0'..=b'9' | b'\n' | b'"' | b',' | b'.' => 5,
        b'A'..=b'Z' | b'\r' | b'<' | b'>' | b':' | b'-' | b'\'' | b'(' | b')' => 6,
        b'\t' | b'/' | b'=' | b';' | b'!' | b'?' => 7,
        b'!'..=b'~' | 0x1B => 9,
        0 => 11,
        _ => 16,
    }
}
