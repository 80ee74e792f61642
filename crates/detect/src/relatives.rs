//! Code pages that cannot be decoded here, and are so like others that their text passes for those.
//!
//! Hungarian in Mac Central European is Mac Roman but for ő and ű. Such a reading is never the
//! answer. It competes, so that its relative is not trusted in its place. The letters are those of
//! Python's codecs, and of the GNU C library for MIK.

use std::sync::LazyLock;

use crate::Encoding;
use crate::estimate::Estimator;
use crate::interpretation::Interpretation;
use crate::model::{BIT, Language::*, Languages};
use crate::priors::{self, Hypothesis, only};
use crate::sample::Sample;

/// The prior cost of each, which is that of the rarest encodings that are considered.
const PRIOR: i32 = 19 * BIT;
/// It grows by a bit for so many bytes beyond ASCII: a long text would differ in many places.
const BYTES_PER_BIT: usize = 8;

struct Relative {
    /// Its name in the GNU C library's iconv, or else in libiconv.
    name: &'static str,
    like: Encoding,
    languages: &'static Languages,
    /// Where it has other letters and punctuation: the first byte of each row of them.
    rows: &'static [(u8, &'static str)],
}

const MAC_ROMAN: Encoding = Encoding::named("macintosh");
const IBM866: Encoding = Encoding::named("ibm866");

#[rustfmt::skip]
static RELATIVES: [Relative; 13] = [
    Relative {
        name: "MAC-CENTRALEUROPE",
        like: MAC_ROMAN,
        languages: &only(&[
            (Polish, 0), (Czech, 0), (Slovak, 0), (Hungarian, 0), (Lithuanian, 0), (Latvian, 0),
            (Estonian, 0), (CroatianSlovene, 2),
        ]),
        rows: &[
            (0x81, "Āā"), (0x84, "Ą"), (0x88, "ąČäčĆćéŹźĎíďĒēĖóė"), (0x9D, "Ěě"), (0xA2, "Ę"),
            (0xAB, "ę"), (0xAE, "ģĮįĪ"), (0xB4, "īĶ"), (0xB8, "łĻļĽľĹĺŅņŃ"), (0xC4, "ńŇ"),
            (0xCB, "ňŐÕőŌ"), (0xD8, "ōŔŕŘ"), (0xDE, "řŖŗŠ"), (0xE4, "šŚśÁŤťÍŽžŪ"),
            (0xF0, "ūŮÚůŰűŲųÝýķŻŁżĢ"),
        ],
    },
    Relative {
        name: "MAC-IS",
        like: MAC_ROMAN,
        languages: &only(&[(Icelandic, 0)]),
        rows: &[(0xA0, "Ý"), (0xDC, "ÐðÞþý")],
    },
    Relative {
        name: "MacTurkish",
        like: MAC_ROMAN,
        languages: &only(&[(Turkish, 0)]),
        rows: &[(0xDA, "ĞğİıŞş")],
    },
    Relative {
        name: "MacRomania",
        like: MAC_ROMAN,
        languages: &only(&[(Romanian, 0)]),
        rows: &[(0xAE, "ĂȘ"), (0xBE, "ăș"), (0xDE, "Țț")],
    },
    Relative {
        name: "MacCroatian",
        like: MAC_ROMAN,
        languages: &only(&[(CroatianSlovene, 2)]),
        rows: &[
            (0xA9, "Š"), (0xAE, "Ž"), (0xB9, "š"), (0xBE, "ž"), (0xC6, "Ć"), (0xC8, "Č"),
            (0xD0, "Đ"), (0xDF, "»–"), (0xE6, "ć"), (0xE8, "č"), (0xF0, "đ"),
        ],
    },
    Relative {
        name: "MacGreek",
        like: MAC_ROMAN,
        languages: &only(&[(Greek, 0)]),
        rows: &[
            (0xA1, "ΓΔΘΛΞΠ"), (0xAA, "ΣΪ"), (0xB0, "Α"), (0xB5, "ΒΕΖΗΙΚΜΦΫΨΩάΝ¬ΟΡ≈Τ"),
            (0xCB, "ΥΧΆΈ"), (0xD7, "ΉΊΌΎέήίόΏύαβψδεφγηιξκλμνοπώρστθωςχυζϊϋΐΰ"),
        ],
    },
    Relative {
        name: "HP-ROMAN8",
        like: Encoding::WINDOWS_1252,
        languages: &priors::WESTERN,
        rows: &[
            (0xA1, "ÀÂÈÊËÎÏ"), (0xAD, "ÙÛ"), (0xB4, "ÇçÑñ¡¿"),
            (0xC0, "âêôûáéóúàèòùäëöüÅîØÆåíøæÄìÖÜÉïßÔÁÃãÐðÍÌÓÒÕõŠšÚŸÿÞþ"), (0xF9, "ªº«■»"),
        ],
    },
    Relative {
        name: "ISO-8859-14",
        like: Encoding::WINDOWS_1252,
        languages: &only(&[(French, 4)]),
        rows: &[(0xD0, "Ŵ"), (0xDE, "Ŷ"), (0xF0, "ŵ"), (0xFE, "ŷ")],
    },
    Relative {
        name: "CP1125",
        like: IBM866,
        languages: &only(&[(UkrainianBelarusian, 0)]),
        rows: &[(0xF2, "ҐґЄєІіЇї")],
    },
    Relative {
        name: "MIK",
        like: IBM866,
        languages: &only(&[(RussianBulgarian, 0)]),
        rows: &[(0xB0, "рстуфхцчшщъыьэюя"), (0xE0, "αßΓπΣσµτΦΘΩδ∞φε∩")],
    },
    Relative {
        name: "RK1048",
        like: Encoding::WINDOWS_1251,
        languages: &CENTRAL_ASIAN,
        rows: &[
            (0x8D, "ҚҺ"), (0x9D, "қһ"), (0xA1, "ҰұӘ¤Ө"), (0xAA, "Ғ"), (0xAF, "Ү"), (0xB4, "ө"),
            (0xBA, "ғ»әҢңү"),
        ],
    },
    Relative {
        name: "PT154",
        like: Encoding::WINDOWS_1251,
        languages: &CENTRAL_ASIAN,
        rows: &[
            (0x80, "ҖҒӮғ"), (0x86, "ҶҮҲүҠӢҢҚҺҸҗ"), (0x98, "ҳҷҡӣңқһҹ"), (0xA4, "ӨҘҰ"), (0xAA, "Ә"),
            (0xAD, "ӯ"), (0xAF, "Ҝ°ұ"), (0xB4, "ҙө"), (0xBA, "ә"), (0xBD, "Ҫҫҝ"),
        ],
    },
    Relative {
        name: "KOI8-T",
        like: Encoding::named("koi8-r"),
        languages: &CENTRAL_ASIAN,
        rows: &[
            (0x80, "қғ‚Ғ„"), (0x8A, "ҳ‹ҲҷҶ"), (0x90, "Қ‘’“”•–—"), (0xA1, "ӯӮ"), (0xA5, "ӣ"),
            (0xAB, "«"), (0xB5, "Ӣ"), (0xB9, "№"), (0xBB, "»"),
        ],
    },
];

static CENTRAL_ASIAN: Languages = only(&[(RussianBulgarian, 0), (UkrainianBelarusian, 0)]);

/// The model has no Kazakh, Kyrgyz, Tajik or Welsh. Their letters are scored as these, which
/// stand in the same places in a word.
const STAND_INS: [&str; 2] =
    ["әғқҡҝңөұүӯӣһҳҷҹҗҙҫŵŷӘҒҚҠҜҢӨҰҮӮӢҺҲҶҸҖҘҪŴŶ", "агккгноуууиххччжзсûîАГККГНОУУУИХХЧЧЖЗСÛÎ"];

impl Relative {
    fn characters(&self) -> [char; 256] {
        let mut characters = *self.like.single_byte_characters().expect("it is a code page");
        for &(first, row) in self.rows {
            for (place, letter) in characters[usize::from(first)..].iter_mut().zip(row.chars()) {
                let mut pairs = STAND_INS[0].chars().zip(STAND_INS[1].chars());
                *place = pairs.find(|pair| pair.0 == letter).map_or(letter, |pair| pair.1);
            }
        }
        characters
    }
}

/// The name and the cost of the relative that reads `sample` best, if that is another text than
/// the `best` reading's and costs no more than `limit`.
pub(crate) fn best(
    sample: &Sample,
    best: &Interpretation,
    limit: i32,
) -> Option<(&'static str, i32)> {
    static PAGES: LazyLock<Vec<(Hypothesis, [char; 256])>> = LazyLock::new(|| {
        let hypothesis = |it: &Relative| Hypothesis::single_byte(it.like, 0, it.languages);
        RELATIVES.iter().map(|relative| (hypothesis(relative), relative.characters())).collect()
    });
    static ESTIMATOR: LazyLock<Estimator<16>> = LazyLock::new(|| {
        Estimator::new(PAGES.iter().enumerate().map(|(place, page)| (place, &page.0, &page.1)))
    });
    let prior = PRIOR + BIT * (sample.high_bytes() / BYTES_PER_BIT) as i32;
    let estimates = ESTIMATOR.estimate(&sample.bytes);
    let readings = PAGES.iter().enumerate().filter_map(|(place, (hypothesis, characters))| {
        estimates.of(place).filter(|estimate| prior + estimate <= limit + estimates.error)?;
        let like = hypothesis.encoding.single_byte_characters()?;
        sample
            .bytes
            .iter()
            .find(|&&byte| characters[usize::from(byte)] != like[usize::from(byte)])?;
        let hypothesis = Hypothesis { prior, ..*hypothesis };
        let reading = Interpretation::of_code_page(&hypothesis, characters, &sample.bytes, limit)?;
        (reading.text != best.text).then_some((RELATIVES[place].name, reading.cost))
    });
    readings.min_by_key(|&(_, cost)| cost)
}
