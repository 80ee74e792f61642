//! What is known of a character without any text: its class, and a first guess at its frequency.

use encoding_rs::{BIG5, EUC_JP, EUC_KR, Encoding, GBK};
use unicode_properties::{
    GeneralCategory as Category, GeneralCategoryGroup as Group, UnicodeGeneralCategory,
};
use unicode_script::{Script, UnicodeScript};

use crate::layout::{BIT, Class, Language, ascii_cost};

/// The kinds of name, which have their own characters but no sentences.
pub const NAMES: [Language; 3] =
    [Language::ChineseLoans, Language::ChineseNames, Language::JapaneseNames];
pub const EAST_ASIAN: [Language; 7] = [
    Language::Korean,
    Language::Japanese,
    Language::TraditionalChinese,
    Language::SimplifiedChinese,
    NAMES[0],
    NAMES[1],
    NAMES[2],
];

/// The class of every code point.
pub struct Classes(Vec<Class>);

impl Classes {
    pub fn new() -> Self {
        let points = 0..=u32::from(char::MAX);
        Self(points.map(|point| char::from_u32(point).map_or(Class::Junk, classify)).collect())
    }

    pub fn of(&self, character: char) -> Class {
        self.0[character as usize]
    }
}

fn classify(character: char) -> Class {
    let cased = |lower, upper| if character.is_uppercase() { upper } else { lower };
    match character {
        ' ' => return Class::Space,
        '0'..='9' => return Class::Digit,
        'a'..='z' | 'A'..='Z' => return cased(Class::AsciiLower, Class::AsciiUpper),
        '\0'..='\x7F' => return Class::Break,
        'ª' | 'º' | 'µ' => return Class::Symbol,
        'ー' => return Class::Katakana,
        '\u{591}'..='\u{5BD}' | '\u{5C1}' | '\u{5C2}' | '\u{730}'..='\u{74A}' => {
            return Class::Accent;
        }
        '々' | '〇' => return Class::Han,
        'ـ' | '\u{64B}'..='\u{655}' => return Class::Arabic,
        'ʻ' | 'ʼ' | 'ʽ' | 'ʾ' | 'ʿ' | 'ˈ' | 'ˌ' | 'ː' => return Class::LatinLower,
        '｡'..='ﾟ' => return Class::HalfwidthKana,
        '０'..='９' | 'Ａ'..='Ｚ' | 'ａ'..='ｚ' => return Class::WideAlphanumeric,
        '\u{3000}'..='〟' | '・' | '︐'..='﹫' | '！'..='｠' => {
            return Class::WidePunctuation;
        }
        '\u{200D}' | '\u{20E3}' | '\u{FE0F}' | '☀'..='➿' | '⭐' | '⭕' => {
            return Class::Emoji;
        }
        '\u{1F000}'..='\u{1FAFF}' | '\u{E0020}'..='\u{E007F}' => return Class::Emoji,
        char::REPLACEMENT_CHARACTER => return Class::Replacement,
        _ => {}
    }
    match (character.general_category_group(), character.script()) {
        (Group::Other, _) if character.general_category() != Category::Format => Class::Junk,
        (Group::Other | Group::Separator | Group::Punctuation, _) => Class::Punctuation,
        (Group::Symbol, _) | (Group::Number | Group::Letter, Script::Common) => Class::Symbol,
        (Group::Number, Script::Latin) => Class::Symbol,
        (_, Script::Latin) => cased(Class::LatinLower, Class::LatinUpper),
        (_, Script::Cyrillic) => cased(Class::CyrillicLower, Class::CyrillicUpper),
        (_, Script::Greek) => cased(Class::GreekLower, Class::GreekUpper),
        (_, Script::Armenian) => cased(Class::ArmenianLower, Class::ArmenianUpper),
        (_, Script::Hebrew) => Class::Hebrew,
        (_, Script::Arabic) => Class::Arabic,
        (_, Script::Thai) => Class::Thai,
        (_, Script::Han) => Class::Han,
        (_, Script::Hiragana) => Class::Hiragana,
        (_, Script::Katakana) => Class::Katakana,
        (_, Script::Hangul) => Class::Hangul,
        (_, Script::Inherited) => Class::Accent,
        _ => Class::OtherLetter,
    }
}

/// Romanian's letters as most legacy encodings spell them. The bytes cannot show which spelling was
/// meant, so both must cost the same.
pub fn with_cedilla(character: char) -> char {
    match character {
        'ș' => 'ş',
        'ț' => 'ţ',
        'Ș' => 'Ş',
        'Ț' => 'Ţ',
        _ => character,
    }
}

/// The name under which a character is counted: its lower case, and one name each for ASCII's
/// digits and its separators.
pub fn key(character: char) -> char {
    let character = with_cedilla(character);
    match character {
        '0'..='9' => '0',
        '\0'..='\x7F' if !character.is_ascii_alphabetic() => ' ',
        'İ' => character,
        _ => {
            let lower = character.to_lowercase().next().unwrap_or(character);
            let is_near = i16::try_from(lower as i32 - character as i32).is_ok();
            if is_near && lower.is_ascii() == character.is_ascii() { lower } else { character }
        }
    }
}

/// How common a character is within its class, going by its place in Unicode alone.
pub fn weight(character: char, class: Class) -> f64 {
    match (class, character) {
        (Class::Break, _) => (-f64::from(ascii_cost(character as u8) / BIT)).exp2(),
        (Class::Symbol, '€' | '£' | '©' | '®' | '°' | '™' | '×' | '№') => 600.0,
        (Class::Symbol, '¥' | '±' | '²' | '³' | 'µ' | 'º' | 'ª' | '½' | '→' | '℃') => {
            200.0
        }
        (Class::Symbol, '¢' | '¼' | '¾' | '÷' | '´' | '¹' | '￥' | '←' | '≤' | '≥' | '−') => {
            60.0
        }
        (Class::Symbol, '■' | '□' | '▲' | '△' | '▼' | '◆' | '○' | '●' | '─' | '│') => {
            60.0
        }
        (Class::Symbol, '\u{80}'..='ÿ' | '₠'..='₿' | 'Ⅰ'..='Ⅻ' | '①'..='⑩') => 10.0,
        (Class::Symbol, '℀'..='◿') => 2.0,
        (Class::Symbol, '\u{10000}'..) => 0.2,
        (Class::Punctuation, '\u{A0}' | '–' | '—' | '‘' | '’' | '“' | '”' | '•' | '…') => {
            300.0
        }
        (Class::Punctuation, '«' | '»' | '„' | '·' | '§' | '¿' | '¡' | '\u{FEFF}') => 100.0,
        (Class::Punctuation, '\u{80}'..='ÿ' | '\u{2000}'..='\u{206F}' | '।' | '։') => 10.0,
        (Class::WidePunctuation, '\u{3000}'..='】' | '！'..='～') => 10.0,
        (Class::LatinLower | Class::LatinUpper, '\u{80}'..='ž') => 20.0,
        (Class::LatinLower | Class::LatinUpper, 'Ḁ'..='ỿ') => 4.0,
        (Class::LatinLower | Class::LatinUpper, _) if "əɛɔɓɗƙƴŋʻʼʿˈː".contains(key(character)) => {
            20.0
        }
        (Class::LatinLower, 'ɐ'..='ʒ') => 3.0,
        (Class::CyrillicLower | Class::CyrillicUpper, 'Ѐ'..='џ') => 20.0,
        (Class::CyrillicLower | Class::CyrillicUpper, _)
            if "ґғҗҙқҡңҫүұҳҷһӏӑӕӗәӣөӯӳ".contains(key(character)) =>
        {
            10.0
        }
        (Class::GreekLower | Class::GreekUpper, 'Ά'..='ώ') => 30.0,
        (Class::Hebrew, 'א'..='ת') | (Class::Arabic, 'ء'..='\u{652}' | '٠'..='٩') => 60.0,
        (Class::Accent, '\u{5B0}'..='\u{5C2}') => 30.0,
        (Class::Arabic, 'ٹ'..='۹') => 10.0,
        (Class::Accent, '\u{300}'..='\u{30C}' | '\u{323}'..='\u{328}' | '\u{3099}') => 100.0,
        (Class::OtherLetter, '\u{900}'..='\u{DFF}' | 'ა'..='ჰ') => 8.0,
        (Class::OtherLetter, 'ހ'..='\u{7B0}' | '\u{E80}'..='\u{137F}' | 'ក'..='៩') => 3.0,
        (Class::OtherLetter, '\u{10000}'..) => 0.1,
        (Class::Hangul, 'ㄱ'..='ㅣ' | 'ᄀ'..='ᄒ' | 'ᅡ'..='ᅵ' | 'ᆨ'..='ᇂ') => 20.0,
        (Class::Han, '一'..='\u{9FFF}') => 1.0,
        (Class::Han, '\u{10000}'..) => 0.01,
        (Class::Han, _) => 0.05,
        (Class::Junk, '\u{80}'..='\u{F8FF}') => 20.0,
        _ => 1.0,
    }
}

/// The characters that a language's national standard counts as common, each with a factor for its
/// [`weight`].
pub fn standard_characters(language: Language) -> Vec<(char, f64)> {
    let levels: &[(&Encoding, _, _)] = match language {
        Language::SimplifiedChinese => &[(GBK, 0xB0A1..=0xD7FE, 200.), (GBK, 0xD8A1..=0xF7FE, 40.)],
        Language::TraditionalChinese => {
            &[(BIG5, 0xA440..=0xC67E, 200.), (BIG5, 0xC940..=0xF9D5, 8.)]
        }
        Language::Japanese | Language::JapaneseNames => {
            &[(EUC_JP, 0xB0A1..=0xCFFE, 400.), (EUC_JP, 0xD0A1..=0xF4FE, 30.)]
        }
        Language::Korean => &[(EUC_KR, 0xB0A1..=0xC8FE, 200.), (EUC_KR, 0xCAA1..=0xFDFE, 200.)],
        Language::ChineseLoans | Language::ChineseNames => {
            &[(GBK, 0xB0A1..=0xF7FE, 100.), (BIG5, 0xA440..=0xC67E, 100.)]
        }
        _ => &[],
    };
    let mut characters = Vec::new();
    for (encoding, codes, factor) in levels {
        // The lower trail bytes of GBK and EUC-KR hold later extensions.
        let first_trail = u16::to_be_bytes(*codes.start())[1];
        for code in codes.clone().map(u16::to_be_bytes).filter(|code| code[1] >= first_trail) {
            let text = encoding.decode_without_bom_handling_and_without_replacement(&code);
            characters.extend(text.and_then(|text| text.chars().next()).map(|c| (c, *factor)));
        }
    }
    characters
}
