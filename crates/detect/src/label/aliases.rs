//! The other names of each label.

/// A usual name, and then its aliases. Each is spelt one way, since case and punctuation are
/// ignored, and each code page is listed as `cp` and its number.
const ALIASES: &[&str] = &[
    "utf-8 cp65001 utf8mb4 utf8mb3 utf-8-sig utf-8-bom u8 utf unicode-1-1-utf-8 unicode20utf8 \
     x-unicode20utf8 iso-ir-193 osf05010001 utf8-ucs2 utf8-ucs4 iso-10646/utf8",
    "utf-16 u16 ucs-2 unicode csunicode iso-10646-ucs-2 iso-10646/ucs2 osf00010100 osf00010101 \
     osf00010102",
    "utf-16le cp1200 ucs-2le unicodefeff unicodelittle unicodelittleunmarked x-utf-16le \
     x-utf-16le-bom",
    "utf-16be cp1201 ucs-2be unicodefffe unicodebig unicodebigunmarked x-utf-16be",
    "utf-32 u32 ucs-4 csucs4 iso-10646-ucs-4 iso-10646/ucs4",
    "utf-32le cp12000 ucs-4le x-utf-32le utf-32le-bom x-utf-32le-bom",
    "utf-32be cp12001 ucs-4be x-utf-32be utf-32be-bom x-utf-32be-bom",
    "us-ascii ascii cp367 cp20127 us 646 ascii7 csascii ansi_x3.4 ansi_x3.4-1968 ansi_x3.4-1986 \
     iso646-us iso_646.irv:1983 iso_646.irv:1991 iso-ir-6 osf00010020",
    "big5 big5-hkscs hkscs big-five big5-tw big5-hk cn-big5 csbig5 x-x-big5 ms950-hkscs \
     x-ms950-hkscs",
    "gbk cp936 gb2312 gb2312-80 gb2312-1980 gb13000 euc-cn x-euc-cn eucgb2312-cn cn-gb chinese \
     csgb2312 csiso58gb231280 iso-ir-58 x-gbk",
    "gb18030 cp54936 gb18030-2000 gb18030-2022",
    "shift_jis cp932 sjis windows-31j cswindows31j ms_kanji csshiftjis x-sjis sjis-open sjis-win \
     x-pck pck",
    "euc-jp cp51932 ujis eucjis x-euc-jp x-euc-jp-linux cseucpkdfmtjapanese osf00030010 \
     extended_unix_code_packed_format_for_japanese",
    "iso-2022-jp cp50220 cp50221 csiso2022jp jis jis_encoding csjisencoding \
     x-windows-iso2022jp",
    "euc-kr cp949 cp51949 uhc korean ksc5601 ks_c_5601-1987 ks_c_5601-1989 ksx1001 5601 cseuckr \
     csksc56011987 iso-ir-149 osf0004000a osf100203b5",
    "windows-874 cp874 tis-620 tis620-0 tis620.2529-0 tis620.2529-1 tis620.2533 tis620.2533-0 \
     iso-8859-11 x-iso-8859-11 iso_8859-11:2001 iso-ir-166 thai",
    "windows-1250 cp1250 cp5346 ms-ee",
    "windows-1251 cp1251 cp5347 ms-cyrl win",
    "windows-1252 cp1252 cp5348 ms-ansi latin-1 iso-8859-1 iso_8859-1:1987 cp819 cp28591 l1 latin \
     8859 csisolatin1 iso-ir-100 osf00010001",
    "windows-1253 cp1253 cp5349 ms-greek",
    "windows-1254 cp1254 cp5350 ms-turk latin-5 iso-8859-9 iso_8859-9:1989 cp920 cp28599 l5 \
     csisolatin5 iso-ir-148 ecma-128 ts-5881 osf00010009",
    "windows-1255 cp1255 ms-hebr",
    "windows-1256 cp1256 ms-arab",
    "windows-1257 cp1257 cp5353 winbaltrim",
    "windows-1258 cp1258",
    "iso-8859-2 latin-2 iso_8859-2:1987 cp912 cp28592 l2 csisolatin2 iso-ir-101 osf00010002",
    "iso-8859-3 latin-3 iso_8859-3:1988 cp913 cp28593 l3 csisolatin3 iso-ir-109 osf00010003",
    "iso-8859-4 latin-4 iso_8859-4:1988 cp914 cp28594 l4 csisolatin4 iso-ir-110 osf00010004",
    "iso-8859-5 cyrillic iso_8859-5:1988 cp915 cp28595 csisolatincyrillic iso-ir-144 osf00010005",
    "iso-8859-6 arabic iso_8859-6:1987 cp1089 cp28596 csisolatinarabic iso-ir-127 asmo-708 \
     ecma-114 iso-8859-6-e iso-8859-6-i csiso88596e csiso88596i osf00010006",
    "iso-8859-7 greek greek8 iso_8859-7:1987 iso_8859-7:2003 cp813 cp28597 csisolatingreek \
     iso-ir-126 ecma-118 elot_928 sun_eu_greek osf00010007",
    "iso-8859-8 hebrew visual iso_8859-8:1988 cp916 cp28598 csisolatinhebrew iso-ir-138 \
     iso-8859-8-e csiso88598e osf00010008",
    "iso-8859-8-i logical csiso88598i",
    "iso-8859-10 latin-6 iso_8859-10:1992 l6 csisolatin6 iso-ir-157 osf0001000a",
    "iso-8859-13 latin-7 cp921 cp28603 l7 iso-ir-179 baltic",
    "iso-8859-14 latin-8 iso_8859-14:1998 l8 iso-celtic iso-ir-199",
    "iso-8859-15 latin-9 latin-0 iso_8859-15:1998 cp923 cp28605 l9 csisolatin9 csisolatin0 \
     csiso885915 iso-ir-203 iso8859_15_fdis",
    "iso-8859-16 latin-10 iso_8859-16:2001 l10 csiso885916 iso-ir-226",
    "koi8-r cp20866 koi8 koi cskoi8r",
    "koi8-u cp21866 koi8-ru",
    "macintosh mac-roman cp10000 mac x-mac-roman csmacintosh",
    "x-mac-cyrillic mac-cyrillic cp10007 mac-uk mac-ukrainian x-mac-ukrainian mac-ukraine \
     x-mac-ukraine ms-mac-cyrillic",
    "ibm437 cp437 cspc8codepage437 osf100201b5",
    "ibm720 cp720",
    "ibm737 cp737",
    "ibm775 cp775 cspc775baltic",
    "ibm850 cp850 cspc850multilingual osf10020352",
    "ibm852 cp852 cspcp852 osf10020354",
    "ibm855 cp855 cspcp855 osf10020357",
    "ibm857 cp857 osf10020359",
    "ibm858 cp858 pc-multilingual-850+euro cspc858multilingual",
    "ibm860 cp860",
    "ibm861 cp861 cp-is osf1002035d",
    "ibm862 cp862 cspc862latinhebrew osf1002035e",
    "ibm863 cp863 osf1002035f",
    "ibm864 cp864 osf10020360",
    "ibm865 cp865",
    "ibm866 cp866 alt",
    "ibm869 cp869 cp-gr osf10020365",
];

/// What can come before the number of a code page, or of a part of ISO 8859, once folded.
const PREFIXES: [&str; 17] = [
    "", "cp", "ibm", "windows", "win", "ms", "dos", "oem", "ansi", "xcp", "xibm", "xwindows",
    "xmswin", "mscp", "csibm", "cpibm", "ccsid",
];

/// Real encodings that are not decoded here, with names close to those above. To take one for a
/// slip of the hand would garble text.
const UNSUPPORTED: &str = "utf-7 cesu-8 sql_ascii euc-tw x-euc-tw euc-jp-ms iso-2022-cn iso-2022-kr \
    iso-2022-jp-1 iso-2022-jp-2 iso-2022-jp-3 koi8-t mac-arabic mac-greek x-mac-greek mac-latin2 \
    mac-romanian x-mac-romania ibm-thai ptcp154 punycode cp37 cp273 cp277 cp278 cp280 cp284 cp285 \
    cp290 cp297 cp300 cp420 cp424 cp500 cp833 cp834 cp838 cp851 cp856 cp868 cp870 cp871 cp875 cp918 \
    cp922 cp930 cp933 cp935 cp937 cp939 cp942 cp943 cp948 cp964 cp970 cp1006 cp1025 cp1026 cp1047 \
    cp1125 cp1140 cp1141 cp1142 cp1143 cp1144 cp1145 cp1146 cp1147 cp1148 cp1149 cp1166 cp1361 cp1364";

/// Numbers under which IBM has a different table from Microsoft's.
const NOT_IBM: [&str; 5] = ["cp874", "cp932", "cp936", "cp949", "cp950"];

/// Whether a folded name is that of a real encoding which is not decoded here.
pub(super) fn is_unsupported(folded: &str) -> bool {
    let listed = as_listed(folded);
    let listed = listed.as_deref().unwrap_or(folded);
    folded.contains("ibm") && NOT_IBM.contains(&listed)
        || UNSUPPORTED.split(' ').any(|name| fold(name) == listed)
}

/// Drops what makes no difference in a name.
pub(super) fn fold(name: &str) -> String {
    let mut folded = name.to_ascii_lowercase();
    folded.retain(|character| !character.is_ascii_whitespace() && !"-_.:".contains(character));
    folded
}

/// The aliases of the label whose usual name is `name`.
pub(super) fn of(name: &str) -> impl Iterator<Item = &'static str> {
    let rest = ALIASES.iter().find_map(|row| row.strip_prefix(name)?.strip_prefix(' '));
    rest.unwrap_or_default().split_ascii_whitespace()
}

/// The listed form of a folded name that is a number, with or without a prefix.
pub(super) fn as_listed(folded: &str) -> Option<String> {
    let (prefix, number) = folded.split_at(folded.find(|c: char| c.is_ascii_digit())?);
    if prefix == "isolatin" {
        return Some(format!("latin{number}"));
    }
    let listed = if number.starts_with("8859") { "iso" } else { "cp" };
    PREFIXES.contains(&prefix).then(|| format!("{listed}{}", number.trim_start_matches('0')))
}
