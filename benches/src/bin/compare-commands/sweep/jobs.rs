//! Every verb in its main modes, each beside its nearest rival.

use crate::expected::Counted::{Errors, Files, Lines};
use crate::expected::Expected::{self, Decoded, GoodLines, Lossy, Same};
use crate::inputs::Codec::{Bzip2, Gzip, Lz4, Xz, Zstd};
use crate::inputs::Kind::{self, *};
use crate::legacy::Legacy::{Big5, Gbk, Windows1252};
use crate::rows::{
    CHECK, DETECT, DROP_ERRORS, GOOD_LINES, INTACT, ISUTF8, ISUTF8_EACH, JSONB, REPAIR, SPLIT,
};
use crate::verdict::Verdict::{self, *};

/// The input, what both commands must answer, our command and the rival's.
pub type Job = (Kind, Verdict, &'static str, &'static str);

const BAD_LINES: &str = "LC_ALL=C.UTF-8 grep -naxv .* IN | cat";
const UCHARDET: &str = "uchardet IN";

/// A rival that writes a file syncs it, as utf8scan does.
#[rustfmt::skip]
pub const JOBS: &[Job] = &[
    (Text, Valid, CHECK, ISUTF8),
    (Text, Valid, "cat IN | utf8scan check", "cat IN | isutf8"),
    (Text, Valid, "utf8scan check --profile postgres IN", ISUTF8),
    (LateError, Finds(Files, Files), CHECK, ISUTF8),
    (LateError, Finds(Files, Files), "cat IN | utf8scan check", "cat IN | isutf8"),
    (Legacy(Big5), Finds(Files, Files), CHECK, ISUTF8),
    (Damaged, Finds(Errors, Lines), "utf8scan check --all IN | cat", BAD_LINES),
    (Legacy(Windows1252), Finds(Errors, Lines), "utf8scan check --all --json IN | cat", BAD_LINES),
    (Legacy(Big5), Finds(Lines, Lines), "utf8scan check --each-record --json IN | cat", BAD_LINES),
    (JsonLines, Valid, JSONB, ISUTF8),
    (Csv, Valid, INTACT, ISUTF8),
    (Tree, Valid, CHECK, ISUTF8_EACH),
    (LegacyTree(Big5), Finds(Files, Files), CHECK, ISUTF8_EACH),
    (LegacyTree(Windows1252), Finds(Files, Files), CHECK, ISUTF8_EACH),
    (LegacyTree(Windows1252), Finds(Files, Files), "utf8scan check -l IN", "find IN -type f -exec isutf8 -l {} +"),
    (Compressed(Gzip), Valid, CHECK, "igzip -dc IN | isutf8"),
    (Compressed(Zstd), Valid, CHECK, "zstd -dc IN | isutf8"),
    (Compressed(Xz), Valid, CHECK, "xz -dc IN | isutf8"),
    (Compressed(Bzip2), Valid, CHECK, "bzip2 -dc IN | isutf8"),
    (Compressed(Lz4), Valid, CHECK, "lz4 -dc IN | isutf8"),
    (Tar, Valid, CHECK, "tar -xOf IN | isutf8"),
    (Zip, Valid, CHECK, "unzip -p IN | isutf8"),

    (Text, Names("utf-8"), DETECT, UCHARDET),
    (Legacy(Big5), Names("big5"), DETECT, UCHARDET),
    (Legacy(Windows1252), Names("windows-1252"), "cat IN | utf8scan detect", "cat IN | uchardet"),
    (Utf16, Names("utf-16"), DETECT, UCHARDET),

    (Text, Gives(GoodLines), SPLIT, GOOD_LINES),
    (Csv, Gives(GoodLines), SPLIT, GOOD_LINES),
    (Damaged, Gives(GoodLines), SPLIT, GOOD_LINES),
    (Legacy(Big5), Gives(GoodLines), SPLIT, GOOD_LINES),

    (Text, Gives(Same), "utf8scan convert IN", "iconv -f utf-8 -t utf-8 IN"),
    (Compressed(Gzip), Gives(Same), "utf8scan convert IN", "igzip -dc IN | iconv -f utf-8 -t utf-8"),
    (Legacy(Big5), Gives(Decoded(Big5)), "utf8scan convert IN", "iconv -f big5 -t utf-8 IN"),
    (Utf16, Gives(Expected::Utf16), "utf8scan convert IN", "iconv -f utf-16 -t utf-8 IN"),
    (Legacy(Big5), Gives(Decoded(Big5)), "utf8scan convert --from big5 IN",
        "iconv -f big5 -t utf-8 IN"),
    (Legacy(Gbk), Gives(Decoded(Gbk)), "cat IN | utf8scan convert --from gbk",
        "cat IN | iconv -f gbk -t utf-8"),
    (Legacy(Windows1252), Gives(Decoded(Windows1252)), "utf8scan convert --from cp1252 IN -o OUT",
        "iconv -f cp1252 -t utf-8 IN -o OUT ; sync OUT"),
    (Legacy(Big5), Gives(Decoded(Big5)), "cp IN OUT ; utf8scan convert --from big5 --write OUT",
        "cp IN OUT ; iconv -f big5 -t utf-8 OUT | sponge OUT ; sync OUT"),

    (Text, Gives(Same), REPAIR, DROP_ERRORS),
    (Damaged, Mends(Lossy), REPAIR, DROP_ERRORS),
    (Damaged, Mends(Lossy), "cat IN | utf8scan repair", "cat IN | iconv -c -f utf-8 -t utf-8"),
    (Damaged, Mends(Lossy), "cp IN OUT ; utf8scan repair --lossy --write OUT",
        "cp IN OUT ; iconv -c -f utf-8 -t utf-8 OUT | sponge OUT ; sync OUT"),
    (Legacy(Windows1252), Mends(Decoded(Windows1252)), "utf8scan repair --fallback cp1252 IN",
        DROP_ERRORS),
    (Legacy(Big5), Mends(Decoded(Big5)), "utf8scan repair --fallback big5 IN", DROP_ERRORS),
    (Cesu8, Mends(Expected::Cesu8), "utf8scan repair --cesu8 IN", DROP_ERRORS),

    (Bom, Gives(Same), "cp IN OUT ; utf8scan strip-bom --write OUT",
        "cp IN OUT ; sed -i 1s/^\u{FEFF}// OUT ; sync OUT"),
];
