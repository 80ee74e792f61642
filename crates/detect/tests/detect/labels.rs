use utf8scan_detect::{Encoding, Label};

#[test]
fn every_whatwg_encoding_has_its_name_in_lower_case() {
    let parts =
        (2..=16).filter(|part| ![9, 11, 12].contains(part)).map(|n| format!("ISO-8859-{n}"));
    let pages = (1250..=1258).chain([874]).map(|page| format!("Windows-{page}"));
    let others = "UTF-8 UTF-16LE UTF-16BE Big5 GBK GB18030 Shift_JIS EUC-JP ISO-2022-JP EUC-KR KOI8-R \
        KOI8-U IBM866 Macintosh X-Mac-Cyrillic X-User-Defined ISO-8859-8-I";
    let names: Vec<_> = parts.chain(pages).chain(others.split(' ').map(String::from)).collect();
    assert_eq!(names.len(), 39);
    for name in names {
        let encoding: Encoding = name.parse().unwrap();
        assert_eq!(encoding.to_string(), name.to_lowercase());
        assert!(encoding.whatwg().unwrap().name().eq_ignore_ascii_case(&name));
    }
}

#[test]
fn labels_mean_what_the_standard_says() {
    assert_eq!("GB2312".parse(), Ok(Encoding::GBK));
    assert_eq!(" utf8 ".parse(), Ok(Encoding::UTF_8));
    assert_eq!("ISO-8859-1".parse(), Ok(Encoding::WINDOWS_1252));
    assert_eq!("UTF-32BE".parse(), Ok(Encoding::UTF_32BE));
    assert_eq!(Encoding::UTF_32BE.whatwg(), None);
}

#[test]
fn an_unknown_label_is_named_and_escaped() {
    for label in ["", "klingon", "iso-2022-kr", "\x1B[2J"] {
        let message = label.parse::<Encoding>().unwrap_err().to_string();
        assert!(message.contains(&format!("{label:?}")), "{message}");
    }
}

#[test]
fn every_name_parses_to_itself() {
    for encoding in Encoding::all() {
        assert_eq!(encoding.name().parse(), Ok(Label::from(encoding)));
    }
}

#[test]
fn labels_parse_as_people_type_them() {
    for (name, typed) in [
        ("utf-8", "UTF8 utf_8 utf8mb4 utf-8-sig cp65001"),
        ("shift_jis", "cp932 MS932 SJIS Shift-JIS shiftjis Windows-31J"),
        ("gbk", "cp936 EUC_CN x-mswin-936 WIN936"),
        ("euc-kr", "cp949 euckr UHC x-windows-949"),
        ("euc-jp", "ujis EUC_JP eucjp"),
        ("big5", "BIG-5 big5hkscs Big5_HKSCS"),
        ("cp950", "CP950 ms950 x-windows-950 950"),
        ("windows-874", "cp874 WIN874 tis620"),
        ("windows-1252", "latin-1 latin_1 WIN1252 Cp1252 ISO8859_1 8859_1 1252"),
        ("iso-8859-15", "LATIN9 iso885915 8859_15"),
        ("utf-16le", "utf_16_le UTF16LE UnicodeLittleUnmarked"),
        ("utf-16", "UTF16 ucs2 Unicode"),
        ("utf-32", "utf_32 UCS-4"),
        ("macintosh", "macroman mac_roman x-MacRoman"),
        ("us-ascii", "ASCII ANSI_X3.4-1968 646"),
        ("ibm437", "cp437 437 IBM-437 csIBM437"),
        ("ibm858", "IBM00858 CCSID00858"),
    ] {
        for typed in typed.split(' ') {
            assert_eq!(typed.parse().map(Label::name), Ok(name), "{typed}");
        }
    }
}

#[test]
fn only_labels_without_le_or_be_lack_a_byte_order() {
    let lacks = |name: &str| name.parse::<Label>().unwrap().lacks_byte_order();
    assert!(["utf-16", "utf-32", "ucs-2"].into_iter().all(lacks));
    assert!(!["utf-16le", "utf-32le", "utf-16be", "utf-8"].into_iter().any(lacks));
}

#[test]
fn an_unknown_label_suggests_the_nearest() {
    let nearest = |name: &str| name.parse::<Label>().unwrap_err().nearest();
    assert_eq!(nearest("windwos-1251"), Some("windows-1251"));
    assert_eq!(nearest("shit_jis"), Some("shift_jis"));
    assert_eq!(nearest("uft8"), Some("utf-8"));
    assert_eq!(nearest("latn1"), Some("latin-1"));
    assert_eq!(nearest("klingon"), None);
    assert_eq!(nearest(""), None);
}

#[test]
fn a_real_encoding_is_not_taken_for_its_neighbour() {
    for name in
        ["cp037", "IBM-1047", "cp1125", "KOI8_T", "iso2022_kr", "UTF-7", "IBM932", "x-IBM949"]
    {
        let error = name.parse::<Label>().unwrap_err();
        assert_eq!(error.nearest(), None, "{name}");
        assert!(error.to_string().ends_with("is not supported: try iconv"), "{error}");
    }
}
