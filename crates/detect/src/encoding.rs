//! Encodings, their labels and their byte order marks.

use std::fmt;
use std::str::FromStr;
use std::sync::OnceLock;

/// An encoding of the WHATWG Encoding Standard, or UTF-32.
///
/// It parses from any of its labels, in any case, and prints as its name in lower case.
///
/// ```
/// use utf8scan_detect::Encoding;
///
/// assert_eq!("GB2312".parse(), Ok(Encoding::GBK));
/// assert_eq!("Latin1".parse::<Encoding>().unwrap().to_string(), "windows-1252");
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Encoding(u8);

/// Each encoding's name and decoder. An [`Encoding`] is a place in this table.
static TABLE: &[(&str, Option<&encoding_rs::Encoding>)] = &[
    ("utf-8", Some(&encoding_rs::UTF_8_INIT)),
    ("utf-16le", Some(&encoding_rs::UTF_16LE_INIT)),
    ("utf-16be", Some(&encoding_rs::UTF_16BE_INIT)),
    ("big5", Some(&encoding_rs::BIG5_INIT)),
    ("gbk", Some(&encoding_rs::GBK_INIT)),
    ("gb18030", Some(&encoding_rs::GB18030_INIT)),
    ("shift_jis", Some(&encoding_rs::SHIFT_JIS_INIT)),
    ("euc-jp", Some(&encoding_rs::EUC_JP_INIT)),
    ("iso-2022-jp", Some(&encoding_rs::ISO_2022_JP_INIT)),
    ("euc-kr", Some(&encoding_rs::EUC_KR_INIT)),
    ("windows-874", Some(&encoding_rs::WINDOWS_874_INIT)),
    ("windows-1250", Some(&encoding_rs::WINDOWS_1250_INIT)),
    ("windows-1251", Some(&encoding_rs::WINDOWS_1251_INIT)),
    ("windows-1252", Some(&encoding_rs::WINDOWS_1252_INIT)),
    ("windows-1253", Some(&encoding_rs::WINDOWS_1253_INIT)),
    ("windows-1254", Some(&encoding_rs::WINDOWS_1254_INIT)),
    ("windows-1255", Some(&encoding_rs::WINDOWS_1255_INIT)),
    ("windows-1256", Some(&encoding_rs::WINDOWS_1256_INIT)),
    ("windows-1257", Some(&encoding_rs::WINDOWS_1257_INIT)),
    ("windows-1258", Some(&encoding_rs::WINDOWS_1258_INIT)),
    ("iso-8859-2", Some(&encoding_rs::ISO_8859_2_INIT)),
    ("iso-8859-3", Some(&encoding_rs::ISO_8859_3_INIT)),
    ("iso-8859-4", Some(&encoding_rs::ISO_8859_4_INIT)),
    ("iso-8859-5", Some(&encoding_rs::ISO_8859_5_INIT)),
    ("iso-8859-6", Some(&encoding_rs::ISO_8859_6_INIT)),
    ("iso-8859-7", Some(&encoding_rs::ISO_8859_7_INIT)),
    ("iso-8859-8", Some(&encoding_rs::ISO_8859_8_INIT)),
    ("iso-8859-8-i", Some(&encoding_rs::ISO_8859_8_I_INIT)),
    ("iso-8859-10", Some(&encoding_rs::ISO_8859_10_INIT)),
    ("iso-8859-13", Some(&encoding_rs::ISO_8859_13_INIT)),
    ("iso-8859-14", Some(&encoding_rs::ISO_8859_14_INIT)),
    ("iso-8859-15", Some(&encoding_rs::ISO_8859_15_INIT)),
    ("iso-8859-16", Some(&encoding_rs::ISO_8859_16_INIT)),
    ("koi8-r", Some(&encoding_rs::KOI8_R_INIT)),
    ("koi8-u", Some(&encoding_rs::KOI8_U_INIT)),
    ("ibm866", Some(&encoding_rs::IBM866_INIT)),
    ("macintosh", Some(&encoding_rs::MACINTOSH_INIT)),
    ("x-mac-cyrillic", Some(&encoding_rs::X_MAC_CYRILLIC_INIT)),
    ("x-user-defined", Some(&encoding_rs::X_USER_DEFINED_INIT)),
    ("utf-32le", None),
    ("utf-32be", None),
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

    /// The name, in lower case.
    pub fn name(self) -> &'static str {
        TABLE[usize::from(self.0)].0
    }

    /// The encoding to decode with. UTF-32 has none.
    pub fn whatwg(self) -> Option<&'static encoding_rs::Encoding> {
        TABLE[usize::from(self.0)].1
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
        self.whatwg().is_some_and(encoding_rs::Encoding::is_single_byte)
    }

    /// What each byte decodes to, if this is a single-byte encoding: U+FFFD if nothing. For a few
    /// bytes, this is far quicker than starting a decoder.
    pub fn single_byte_characters(self) -> Option<&'static [char; 256]> {
        static DECODED: [OnceLock<Option<Box<[char; 256]>>>; TABLE.len()] =
            [const { OnceLock::new() }; TABLE.len()];
        let decode = || {
            let whatwg = self.whatwg().filter(|whatwg| whatwg.is_single_byte())?;
            let bytes: Vec<_> = (0..=u8::MAX).collect();
            let characters: Box<[_]> =
                whatwg.decode_without_bom_handling(&bytes).0.chars().collect();
            characters.try_into().ok()
        };
        DECODED[usize::from(self.0)].get_or_init(decode).as_deref()
    }

    /// Whether it is UTF-16, in either byte order.
    pub fn is_utf16(self) -> bool {
        matches!(self, Self::UTF_16LE | Self::UTF_16BE)
    }

    /// Whether ASCII text is the same in this encoding.
    pub fn is_ascii_compatible(self) -> bool {
        self.whatwg().is_some_and(encoding_rs::Encoding::is_ascii_compatible)
    }

    /// The character of one UTF-32 code unit in this encoding's byte order.
    pub(crate) fn utf32_character(self, unit: [u8; 4]) -> Option<char> {
        let is_big = self == Self::UTF_32BE;
        char::from_u32(if is_big { u32::from_be_bytes(unit) } else { u32::from_le_bytes(unit) })
    }
}

impl FromStr for Encoding {
    type Err = UnknownLabel;

    fn from_str(label: &str) -> Result<Self, UnknownLabel> {
        if let Some(encoding) = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()) {
            return Ok(Self::named(encoding.name()));
        }
        match label.trim_ascii().to_ascii_lowercase().as_str() {
            "utf-32" | "utf-32le" => Ok(Self::UTF_32LE),
            "utf-32be" => Ok(Self::UTF_32BE),
            _ => Err(UnknownLabel(label.to_owned())),
        }
    }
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

/// A label that names no [`Encoding`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownLabel(String);

impl fmt::Display for UnknownLabel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "unknown encoding {:?}: use a WHATWG label, such as utf-8, big5, gbk, shift_jis, \
             euc-kr or windows-1252",
            self.0
        )
    }
}

impl std::error::Error for UnknownLabel {}
