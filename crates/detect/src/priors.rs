//! The encodings that are considered, and how likely each is before any text is seen.

use std::borrow::Cow;

use crate::Encoding;
use crate::model::{BIT, IMPOSSIBLE, Language, Language::*, Languages};

/// An encoding, its cost before any text is seen, and the languages that are written in it.
#[derive(Clone, Copy)]
pub(crate) struct Hypothesis {
    pub(crate) encoding: Encoding,
    pub(crate) prior: i32,
    pub(crate) languages: &'static Languages,
    /// What it costs to pick any one of the encoding's signs, among thousands, hundreds or dozens.
    pub(crate) any_sign: i32,
}

/// The bonus of an encoding that the document declares: enough for a close call, and no more,
/// because declarations lie. UTF-8 gets half, since templates declare it whatever they hold.
const DECLARED_BONUS: i32 = 5 * BIT;
/// An encoding that the caller or the document names costs no more than this, however rare it is.
const NAMED_PRIOR: i32 = 8 * BIT;

/// These languages and no others, each at so many bits.
pub(crate) const fn only(languages: &[(Language, i16)]) -> Languages {
    Languages::new(languages, IMPOSSIBLE)
}

static UNICODE: Languages = Languages::new(
    &[(Any, 2), (SimplifiedChinese, 3), (TraditionalChinese, 3), (Japanese, 3), (Korean, 3)],
    4,
);
static SIMPLIFIED: Languages = only(&[
    (SimplifiedChinese, 0),
    (ChineseLoans, 3),
    (ChineseNames, 3),
    (TraditionalChinese, 5),
    (Any, 9),
]);
static TRADITIONAL: Languages =
    only(&[(TraditionalChinese, 0), (ChineseLoans, 3), (ChineseNames, 3), (Any, 9)]);
static JAPANESE: Languages = only(&[(Japanese, 0), (JapaneseNames, 3), (Any, 9)]);
static KOREAN: Languages = only(&[(Korean, 0), (Any, 9)]);
pub(crate) static WESTERN: Languages = only(&[
    (Western, 1),
    (French, 2),
    (German, 2),
    (Spanish, 2),
    (Portuguese, 2),
    (Italian, 3),
    (Scandinavian, 3),
    (Catalan, 4),
    (Finnish, 4),
    (Estonian, 5),
    (Icelandic, 6),
    (Irish, 6),
    (Albanian, 6),
    (Any, 7),
]);
static CENTRAL: Languages = only(&[
    (Polish, 1),
    (Czech, 2),
    (Hungarian, 2),
    (Slovak, 3),
    (CroatianSlovene, 3),
    (Romanian, 4),
    (Any, 9),
]);
/// ISO-8859-16 is made to win where it differs from the older encodings only in having Romanian's
/// ș and ț for their stand-ins ş and ţ: that spelling is the right one, whichever the file meant.
static ROMANIAN: Languages =
    only(&[(Romanian, 0), (Polish, 4), (CroatianSlovene, 4), (Hungarian, 16), (Any, 16)]);
static BALTIC: Languages = only(&[
    (Lithuanian, 1),
    (Latvian, 1),
    (Estonian, 2),
    (Polish, 5),
    (CroatianSlovene, 6),
    (Any, 9),
]);
static NORDIC: Languages = only(&[
    (Lithuanian, 1),
    (Latvian, 1),
    (Icelandic, 2),
    (Scandinavian, 2),
    (Estonian, 3),
    (Any, 7),
]);
static SOUTHERN: Languages = only(&[(Esperanto, 0), (Maltese, 2), (Turkish, 4), (Any, 12)]);
static CYRILLIC: Languages =
    only(&[(RussianBulgarian, 0), (UkrainianBelarusian, 2), (SerbianMacedonian, 3), (Any, 7)]);
static PORTUGUESE: Languages = only(&[(Portuguese, 0)]);
static ICELANDIC: Languages = only(&[(Icelandic, 0)]);
static FRENCH: Languages = only(&[(French, 0)]);
static SCANDINAVIAN: Languages = only(&[(Scandinavian, 0)]);
static TURKISH: Languages = only(&[(Turkish, 0), (Any, 9)]);
static VIETNAMESE: Languages = only(&[(Vietnamese, 0), (Any, 9)]);
static GREEK: Languages = only(&[(Greek, 0), (Any, 9)]);
static HEBREW: Languages = only(&[(Hebrew, 0), (Any, 9)]);
static ARABIC: Languages = only(&[(ArabicPersian, 0), (Any, 9)]);
static THAI: Languages = only(&[(Thai, 0), (Any, 9)]);

const fn single_byte(name: &str, bits: i32, languages: &'static Languages) -> Hypothesis {
    Hypothesis::single_byte(Encoding::named(name), bits * BIT, languages)
}

const fn multi_byte(name: &str, bits: i32, languages: &'static Languages) -> Hypothesis {
    Hypothesis { any_sign: 11 * BIT, ..single_byte(name, bits, languages) }
}

const fn unicode(name: &str, bits: i32) -> Hypothesis {
    Hypothesis { any_sign: 18 * BIT, ..single_byte(name, bits, &UNICODE) }
}

pub(crate) static UTF_8: Hypothesis = unicode("utf-8", 1);

/// Likelier encodings come first, because a good early reading cuts the others short.
pub(crate) static USUAL: &[Hypothesis] = &[
    UTF_8,
    multi_byte("shift_jis", 7, &JAPANESE),
    multi_byte("gbk", 8, &SIMPLIFIED),
    multi_byte("big5", 8, &TRADITIONAL),
    multi_byte("euc-kr", 7, &KOREAN),
    multi_byte("euc-jp", 7, &JAPANESE),
    unicode("utf-16le", 6),
    unicode("utf-16be", 7),
    single_byte("windows-1252", 6, &WESTERN),
    single_byte("windows-1251", 5, &CYRILLIC),
    single_byte("windows-1250", 11, &CENTRAL),
    single_byte("iso-8859-2", 13, &CENTRAL),
    single_byte("iso-8859-15", 13, &WESTERN),
    single_byte("windows-1254", 13, &TURKISH),
    single_byte("ibm850", 12, &WESTERN),
    single_byte("ibm437", 13, &WESTERN),
    single_byte("macintosh", 12, &WESTERN),
    single_byte("windows-1257", 14, &BALTIC),
    single_byte("windows-1253", 14, &GREEK),
    single_byte("windows-1255", 14, &HEBREW),
    single_byte("windows-1256", 14, &ARABIC),
    single_byte("windows-874", 14, &THAI),
    single_byte("koi8-r", 14, &CYRILLIC),
    single_byte("iso-8859-16", 14, &ROMANIAN),
    single_byte("iso-8859-3", 14, &SOUTHERN),
    single_byte("windows-1258", 15, &VIETNAMESE),
    single_byte("ibm852", 15, &CENTRAL),
    single_byte("koi8-u", 16, &CYRILLIC),
    single_byte("ibm866", 16, &CYRILLIC),
    single_byte("iso-8859-7", 16, &GREEK),
    single_byte("iso-8859-5", 17, &CYRILLIC),
    single_byte("ibm857", 17, &TURKISH),
    single_byte("iso-8859-6", 18, &ARABIC),
    single_byte("iso-8859-13", 18, &BALTIC),
    single_byte("iso-8859-4", 18, &BALTIC),
    single_byte("iso-8859-10", 18, &NORDIC),
    single_byte("x-mac-cyrillic", 18, &CYRILLIC),
    single_byte("ibm858", 18, &WESTERN),
    single_byte("ibm855", 19, &CYRILLIC),
    single_byte("ibm865", 19, &SCANDINAVIAN),
    single_byte("ibm860", 20, &PORTUGUESE),
    single_byte("ibm737", 20, &GREEK),
    single_byte("ibm775", 20, &BALTIC),
    single_byte("ibm862", 20, &HEBREW),
    single_byte("ibm720", 22, &ARABIC),
    single_byte("ibm861", 22, &ICELANDIC),
    single_byte("ibm863", 22, &FRENCH),
    single_byte("ibm869", 22, &GREEK),
    multi_byte("iso-2022-jp", 12, &JAPANESE),
    unicode("utf-32le", 12),
    unicode("utf-32be", 12),
];

impl Hypothesis {
    pub(crate) const fn single_byte(
        encoding: Encoding,
        prior: i32,
        languages: &'static Languages,
    ) -> Self {
        Self { encoding, prior, languages, any_sign: 8 * BIT }
    }

    /// Whether it is an uncommon encoding, which neither the caller nor the document has named.
    pub(crate) fn is_rare(&self) -> bool {
        self.prior > NAMED_PRIOR
    }

    fn named(encoding: Encoding) -> Self {
        let like = if encoding == Encoding::GB18030 { Encoding::GBK } else { encoding };
        match USUAL.iter().find(|usual| usual.encoding == like) {
            Some(usual) => Self { encoding, prior: usual.prior.min(NAMED_PRIOR), ..*usual },
            None => Self::single_byte(encoding, NAMED_PRIOR, &UNICODE),
        }
    }
}

pub(crate) fn has_utf8(hypotheses: &[Hypothesis]) -> bool {
    hypotheses.iter().any(|hypothesis| hypothesis.encoding == Encoding::UTF_8)
}

/// The encodings in `among`, or all the usual ones and the declared one.
pub(crate) fn hypotheses(
    among: &[Encoding],
    declared: Option<Encoding>,
) -> Cow<'static, [Hypothesis]> {
    let mut all = Cow::Borrowed(USUAL);
    if !among.is_empty() {
        let is_first = |&(index, encoding): &(usize, &Encoding)| !among[..index].contains(encoding);
        let distinct = among.iter().enumerate().filter(is_first);
        all = distinct.map(|(_, &encoding)| Hypothesis::named(encoding)).collect();
    }
    // A declaration that can be read as ASCII is not in UTF-16, whatever it says.
    if let Some(encoding) = declared.filter(|declared| declared.is_ascii_compatible()) {
        let mut favoured = Hypothesis::named(encoding);
        favoured.prior -= DECLARED_BONUS / if encoding == Encoding::UTF_8 { 2 } else { 1 };
        match all.iter().position(|hypothesis| hypothesis.encoding == encoding) {
            Some(place) => all.to_mut()[place] = favoured,
            None if among.is_empty() => all.to_mut().push(favoured),
            None => {}
        }
        // No text can show which spelling of Romanian is meant, so the declaration decides.
        if std::ptr::eq(favoured.languages, &CENTRAL) {
            all.to_mut().retain(|other| !std::ptr::eq(other.languages, &ROMANIAN));
        }
    }
    all
}
