//! Encodings, their tables and their byte order marks.

use std::fmt;
use std::sync::OnceLock;

use oem_cp::code_table::DECODING_TABLE_CP_MAP;
use oem_cp::code_table_type::TableType;

use Definition::{Dos, Utf32, Whatwg};

/// An encoding of the WHATWG Encoding Standard, a DOS code page, or UTF-32.
///
/// It parses from any [`Label`](crate::Label), and prints as its name in lower case.
///
/// ```
/// use utf8scan_detect::Encoding;
///
/// assert_eq!("GB2312".parse(), Ok(Encoding::GBK));
/// assert_eq!("Latin1".parse::<Encoding>().unwrap().to_string(), "windows-1252");
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Encoding(u8);

/// What defines an encoding.
#[derive(Clone, Copy)]
enum Definition {
    Whatwg(&'static encoding_rs::Encoding),
    /// The number of a code page that oem_cp has.
    Dos(u16),
    Utf32,
}

/// An [`Encoding`] is a place in this table.
static TABLE: &[(&str, Definition)] = &[
    ("utf-8", Whatwg(&encoding_rs::UTF_8_INIT)),
    ("utf-16le", Whatwg(&encoding_rs::UTF_16LE_INIT)),
    ("utf-16be", Whatwg(&encoding_rs::UTF_16BE_INIT)),
    ("big5", Whatwg(&encoding_rs::BIG5_INIT)),
    ("gbk", Whatwg(&encoding_rs::GBK_INIT)),
    ("gb18030", Whatwg(&encoding_rs::GB18030_INIT)),
    ("shift_jis", Whatwg(&encoding_rs::SHIFT_JIS_INIT)),
    ("euc-jp", Whatwg(&encoding_rs::EUC_JP_INIT)),
    ("iso-2022-jp", Whatwg(&encoding_rs::ISO_2022_JP_INIT)),
    ("euc-kr", Whatwg(&encoding_rs::EUC_KR_INIT)),
    ("windows-874", Whatwg(&encoding_rs::WINDOWS_874_INIT)),
    ("windows-1250", Whatwg(&encoding_rs::WINDOWS_1250_INIT)),
    ("windows-1251", Whatwg(&encoding_rs::WINDOWS_1251_INIT)),
    ("windows-1252", Whatwg(&encoding_rs::WINDOWS_1252_INIT)),
    ("windows-1253", Whatwg(&encoding_rs::WINDOWS_1253_INIT)),
    ("windows-1254", Whatwg(&encoding_rs::WINDOWS_1254_INIT)),
    ("windows-1255", Whatwg(&encoding_rs::WINDOWS_1255_INIT)),
    ("windows-1256", Whatwg(&encoding_rs::WINDOWS_1256_INIT)),
    ("windows-1257", Whatwg(&encoding_rs::WINDOWS_1257_INIT)),
    ("windows-1258", Whatwg(&encoding_rs::WINDOWS_1258_INIT)),
    ("iso-8859-2", Whatwg(&encoding_rs::ISO_8859_2_INIT)),
    ("iso-8859-3", Whatwg(&encoding_rs::ISO_8859_3_INIT)),
    ("iso-8859-4", Whatwg(&encoding_rs::ISO_8859_4_INIT)),
    ("iso-8859-5", Whatwg(&encoding_rs::ISO_8859_5_INIT)),
    ("iso-8859-6", Whatwg(&encoding_rs::ISO_8859_6_INIT)),
    ("iso-8859-7", Whatwg(&encoding_rs::ISO_8859_7_INIT)),
    ("iso-8859-8", Whatwg(&encoding_rs::ISO_8859_8_INIT)),
    ("iso-8859-8-i", Whatwg(&encoding_rs::ISO_8859_8_I_INIT)),
    ("iso-8859-10", Whatwg(&encoding_rs::ISO_8859_10_INIT)),
    ("iso-8859-13", Whatwg(&encoding_rs::ISO_8859_13_INIT)),
    ("iso-8859-14", Whatwg(&encoding_rs::ISO_8859_14_INIT)),
    ("iso-8859-15", Whatwg(&encoding_rs::ISO_8859_15_INIT)),
    ("iso-8859-16", Whatwg(&encoding_rs::ISO_8859_16_INIT)),
    ("koi8-r", Whatwg(&encoding_rs::KOI8_R_INIT)),
    ("koi8-u", Whatwg(&encoding_rs::KOI8_U_INIT)),
    ("ibm866", Whatwg(&encoding_rs::IBM866_INIT)),
    ("macintosh", Whatwg(&encoding_rs::MACINTOSH_INIT)),
    ("x-mac-cyrillic", Whatwg(&encoding_rs::X_MAC_CYRILLIC_INIT)),
    ("x-user-defined", Whatwg(&encoding_rs::X_USER_DEFINED_INIT)),
    ("utf-32le", Utf32),
    ("utf-32be", Utf32),
    ("ibm437", Dos(437)),
    ("ibm720", Dos(720)),
    ("ibm737", Dos(737)),
    ("ibm775", Dos(775)),
    ("ibm850", Dos(850)),
    ("ibm852", Dos(852)),
    ("ibm855", Dos(855)),
    ("ibm857", Dos(857)),
    ("ibm858", Dos(858)),
    ("ibm860", Dos(860)),
    ("ibm861", Dos(861)),
    ("ibm862", Dos(862)),
    ("ibm863", Dos(863)),
    ("ibm864", Dos(864)),
    ("ibm865", Dos(865)),
    ("ibm869", Dos(869)),
];

/// UTF-32 comes first, since its little-endian mark starts with UTF-16's.
const BOMS: [(Encoding, &[u8]); 5] = [
    (Encoding::UTF_32LE, b"\xFF\xFE\0\0"),
    (Encoding::UTF_32BE, b"\0\0\xFE\xFF"),
    (Encoding::UTF_8, b"\xEF\xBB\xBF"),
    (Encoding::UTF_16LE, b"\xFF\xFE"),
    (Encoding::UTF_16BE, b"\xFE\xFF"),
];

impl Encoding {
    /// UTF-8, which includes plain ASCII.
    pub const UTF_8: Self = Self::named("utf-8");
    /// Little-endian UTF-16, as Windows writes it.
    pub const UTF_16LE: Self = Self::named("utf-16le");
    /// Big-endian UTF-16.
    pub const UTF_16BE: Self = Self::named("utf-16be");
    /// Little-endian UTF-32, which is recognised by its byte order mark or in the ASCII range.
    pub const UTF_32LE: Self = Self::named("utf-32le");
    /// Big-endian UTF-32, which is recognised by its byte order mark or in the ASCII range.
    pub const UTF_32BE: Self = Self::named("utf-32be");
    /// Big5, for Traditional Chinese.
    pub const BIG5: Self = Self::named("big5");
    /// GBK, for Simplified Chinese. The label GB2312 means this.
    pub const GBK: Self = Self::named("gbk");
    /// GB18030, which adds four-byte characters to GBK.
    pub const GB18030: Self = Self::named("gb18030");
    /// Shift_JIS, for Japanese.
    pub const SHIFT_JIS: Self = Self::named("shift_jis");
    /// EUC-JP, for Japanese.
    pub const EUC_JP: Self = Self::named("euc-jp");
    /// ISO-2022-JP, for Japanese in seven bits.
    pub const ISO_2022_JP: Self = Self::named("iso-2022-jp");
    /// EUC-KR, for Korean.
    pub const EUC_KR: Self = Self::named("euc-kr");
    /// Windows-1251, for Cyrillic.
    pub const WINDOWS_1251: Self = Self::named("windows-1251");
    /// Windows-1252, for Western Europe. The labels Latin1 and ISO-8859-1 mean this.
    pub const WINDOWS_1252: Self = Self::named("windows-1252");

    /// The encoding with a name from the table, in any case.
    pub(crate) const fn named(name: &str) -> Self {
        let mut place = 0;
        while !TABLE[place].0.eq_ignore_ascii_case(name) {
            place += 1;
        }
        Self(place as u8)
    }

    /// How many there are.
    pub(crate) const COUNT: usize = TABLE.len();

    /// Every encoding.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT as u8).map(Self)
    }

    /// A number below [`COUNT`](Self::COUNT), for tables with an entry for each encoding.
    pub(crate) fn index(self) -> usize {
        self.0.into()
    }

    /// The name, in lower case.
    pub fn name(self) -> &'static str {
        TABLE[self.index()].0
    }

    /// The same encoding in encoding_rs, which lacks UTF-32 and most DOS code pages.
    /// A [`Decoder`](crate::Decoder) reads them all.
    pub fn whatwg(self) -> Option<&'static encoding_rs::Encoding> {
        match self.source() {
            Whatwg(whatwg) => Some(whatwg),
            Dos(_) | Utf32 => None,
        }
    }

    fn source(self) -> Definition {
        TABLE[self.index()].1
    }

    /// The encoding whose byte order mark `head` starts with, and the length of that mark.
    pub fn for_bom(head: &[u8]) -> Option<(Self, usize)> {
        let (encoding, bom) = BOMS.into_iter().find(|(_, bom)| head.starts_with(bom))?;
        Some((encoding, bom.len()))
    }

    /// The byte order mark, for the Unicode encodings that have one.
    pub fn bom(self) -> Option<&'static [u8]> {
        BOMS.into_iter().find(|&(encoding, _)| encoding == self).map(|(_, bom)| bom)
    }

    /// Whether every character takes one byte.
    pub fn is_single_byte(self) -> bool {
        self.whatwg().map_or(!self.is_utf32(), encoding_rs::Encoding::is_single_byte)
    }

    /// What each byte decodes to, if this is a single-byte encoding: U+FFFD if nothing. For a few
    /// bytes, this is far quicker than starting a decoder.
    pub fn single_byte_characters(self) -> Option<&'static [char; 256]> {
        static DECODED: [OnceLock<Option<Box<[char; 256]>>>; TABLE.len()] =
            [const { OnceLock::new() }; TABLE.len()];
        let decode = || match self.source() {
            Whatwg(whatwg) if whatwg.is_single_byte() => {
                let bytes: Vec<_> = (0..=u8::MAX).collect();
                let characters: Box<[_]> =
                    whatwg.decode_without_bom_handling(&bytes).0.chars().collect();
                characters.try_into().ok()
            }
            Dos(page) => Some(Box::new(dos_characters(&DECODING_TABLE_CP_MAP[&page]))),
            _ => None,
        };
        DECODED[self.index()].get_or_init(decode).as_deref()
    }

    /// It in both byte orders, if it is UTF-16 or UTF-32, and otherwise nothing.
    pub fn byte_orders(self) -> Vec<Self> {
        let pairs = [[Self::UTF_16LE, Self::UTF_16BE], [Self::UTF_32LE, Self::UTF_32BE]];
        pairs.into_iter().find(|pair| pair.contains(&self)).map_or_else(Vec::new, Vec::from)
    }

    /// Whether it is UTF-16, in either byte order.
    pub fn is_utf16(self) -> bool {
        matches!(self, Self::UTF_16LE | Self::UTF_16BE)
    }

    /// Whether it is UTF-32, in either byte order.
    pub fn is_utf32(self) -> bool {
        matches!(self.source(), Utf32)
    }

    /// Whether ASCII text is the same in this encoding.
    pub fn is_ascii_compatible(self) -> bool {
        self.whatwg().map_or(!self.is_utf32(), encoding_rs::Encoding::is_ascii_compatible)
    }

    /// The character of one UTF-32 code unit in this encoding's byte order.
    pub(crate) fn utf32_character(self, unit: [u8; 4]) -> Option<char> {
        let is_big = self == Self::UTF_32BE;
        char::from_u32(if is_big { u32::from_be_bytes(unit) } else { u32::from_le_bytes(unit) })
    }
}

/// Windows fills the gaps of a code page with C1 controls, which no DOS text holds.
fn dos_characters(upper_half: &TableType) -> [char; 256] {
    std::array::from_fn(|byte| {
        let character = match (byte.checked_sub(0x80), upper_half) {
            (None, _) => return char::from(byte as u8),
            (Some(place), TableType::Complete(table)) => Some(table[place]),
            (Some(place), TableType::Incomplete(table)) => table[place],
        };
        character.filter(|character| !character.is_control()).unwrap_or(char::REPLACEMENT_CHARACTER)
    })
}

impl fmt::Display for Encoding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl fmt::Debug for Encoding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
