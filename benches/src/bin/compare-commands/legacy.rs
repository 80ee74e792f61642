//! Text in the encodings that came before UTF-8.

use encoding_rs::Encoding;
use utf8scan_benches::sample::Sample;

#[derive(Clone, Copy, PartialEq)]
pub enum Legacy {
    Big5,
    Gbk,
    Windows1252,
}

impl Legacy {
    /// The name that both utf8scan and iconv know.
    pub fn label(self) -> &'static str {
        match self {
            Self::Big5 => "big5",
            Self::Gbk => "gbk",
            Self::Windows1252 => "windows-1252",
        }
    }

    /// The sample that has most to convert, of those that keep most of their characters beyond
    /// ASCII in this encoding. It loses the others. If no sample will do, two sentences stand in,
    /// since detection needs language.
    pub fn text(self, samples: &[Sample]) -> Vec<u8> {
        let stand_in = match self {
            Self::Big5 => "訂單已經出貨，請於三個工作天內查收。\n如果還有問題，歡迎與我們聯絡。\n",
            Self::Gbk => "订单已经发货，请在三个工作日内查收。\n如果还有问题，欢迎与我们联系。\n",
            Self::Windows1252 => {
                "Votre commande a été expédiée.\nÀ bientôt, et très bonne journée !\n"
            }
        };
        let texts = samples.iter().filter_map(|sample| self.encode(&sample.text));
        let richest = texts.max_by_key(|text| text.iter().filter(|byte| !byte.is_ascii()).count());
        richest.or_else(|| self.encode(&stand_in.repeat(5000))).unwrap_or_default()
    }

    /// Keeps to the characters on which the WHATWG's tables and iconv's agree, unless too few are left
    /// for the text to be language.
    fn encode(self, text: &str) -> Option<Vec<u8>> {
        let encoding = Encoding::for_label(self.label().as_bytes()).expect("a WHATWG label");
        let is_common = |c: &char| match self {
            Self::Big5 | Self::Gbk => {
                matches!(c, '一'..='龥' | '，' | '。' | '、' | '：' | '「' | '」')
            }
            Self::Windows1252 => matches!(c, '\u{A0}'..='ÿ' | '‘'..='…' | '€' | 'œ'),
        };
        let (mut bytes, mut kept) = (Vec::new(), 0);
        for c in text.chars().filter(|c| c.is_ascii() || is_common(c)) {
            let mut utf8 = [0; 4];
            let (encoded, _, is_missing) = encoding.encode(c.encode_utf8(&mut utf8));
            let is_big5_extension = self == Self::Big5
                && matches!(*encoded, [0xC6, 0xA1..=0xFE] | [0xC7 | 0xC8 | 0xFA..=0xFE, _]);
            if !is_missing && !is_big5_extension {
                bytes.extend_from_slice(&encoded);
                kept += usize::from(!c.is_ascii());
            }
        }
        (2 * kept > text.chars().filter(|c| !c.is_ascii()).count()).then_some(bytes)
    }
}
