//! The jobs that are timed at full size, and who competes in each.

use crate::expected::{Counted, Expected};
use crate::inputs::{Codec, Input, Kind, Layout};
use crate::legacy::Legacy;
use crate::verdict::Verdict;
use clap::ValueEnum;

pub const CHECK: &str = "utf8scan check IN";
const ONE_THREAD: &str = "utf8scan check -j 1 IN";
pub const JSONB: &str = "utf8scan check --profile jsonb IN";
pub const INTACT: &str = "utf8scan check --profile intact IN";
pub const DETECT: &str = "utf8scan detect IN";
pub const CONVERT: &str = "utf8scan convert IN";
pub const REPAIR: &str = "utf8scan repair IN";
pub const SPLIT: &str = "utf8scan split IN --good - --bad /dev/null | cat";

pub const ISUTF8: &str = "isutf8 IN";
pub const ISUTF8_EACH: &str = "find IN -type f -exec isutf8 {} +";
pub const DROP_ERRORS: &str = "iconv -c -f utf-8 -t utf-8 IN";
/// grep stops at its first match if it writes to the null device.
pub const GOOD_LINES: &str = "LC_ALL=C.UTF-8 grep -ax .* IN | cat";

const MB: usize = 1_000_000;

#[derive(Clone, Copy, ValueEnum)]
pub enum RowName {
    /// Check a 2 GB file
    File,
    /// Check a 2 GB pipe that is one line
    Pipe,
    /// Check 1 GB of text as one .gz
    Gz,
    /// Check 1 GB of text as one .zst
    Zst,
    /// Check 200 MB of text as one .bz2
    Bzip2,
    /// Check 400 MB of text as BGZF
    Bgzf,
    /// Check 400 MB of text as a .gz with a member for each record
    Records,
    /// Check 400 MB of text as an .xz in blocks
    Xz,
    /// Check 400 MB of text as pzstd writes it
    Pzstd,
    /// Check a zip of 1,000 members
    Zip,
    /// Check a folder of 64 .gz files
    Archives,
    /// Check a tree of 20,000 small files
    Tree,
    /// Check a tree of 5,000 small Big5 files
    InvalidTree,
    /// Check one tiny file
    Tiny,
    /// Report every finding in 100 MB of Big5 text, and in a tenth of it
    Findings,
    /// Detect the encoding of a valid 2 GB file
    Detect,
    /// Convert 500 MB from Big5
    Big5,
    /// Convert 500 MB from GBK
    Gbk,
    /// Convert 500 MB from Windows-1252
    #[value(name = "windows-1252")]
    Windows1252,
    /// Repair 500 MB of mostly valid text
    Repair,
    /// Split the bad lines off 500 MB of mostly valid text
    Split,
    /// Check 1 GB of CSV as lines, as records, and under `jsonb` and `intact`
    Csv,
    /// Check 1 GB of JSON lines for PostgreSQL's jsonb
    Jsonb,
    /// Split 1 GB of CSV as lines and as records
    SplitCsv,
}

pub struct Row {
    /// Ours comes first.
    pub contenders: Vec<Contender>,
    pub verdict: Verdict,
}

pub struct Contender {
    /// Words, `|` and `;`, with `IN` for the input and `OUT` for a file that takes the output.
    pub command: String,
    pub input: Input,
}

impl Row {
    pub fn new(input: Input, verdict: Verdict, commands: &[&str]) -> Self {
        let contender = |&command: &&str| Contender { command: command.into(), input };
        Self { contenders: commands.iter().map(contender).collect(), verdict }
    }

    pub fn inputs(self) -> impl Iterator<Item = Input> {
        self.contenders.into_iter().map(|contender| contender.input)
    }
}

impl RowName {
    pub fn row(self) -> Row {
        let check =
            |input, rivals: &[&str]| Row::new(input, Verdict::Valid, &[&[CHECK], rivals].concat());
        let convert = |legacy: Legacy| {
            let from = legacy.label();
            let ours = format!("utf8scan convert --from {from} IN");
            let iconv = format!("iconv -f {from} -t utf-8 IN");
            let verdict = Verdict::Gives(Expected::Decoded(legacy));
            Row::new(Kind::Legacy(legacy).of_len(500 * MB), verdict, &[&ours, CONVERT, &iconv])
        };
        let text = Kind::Text.of_len(2000 * MB);
        let damaged = Kind::Damaged.of_len(500 * MB);
        let big5 = |len| Kind::Legacy(Legacy::Big5).of_len(len);
        let compressed = |codec| Kind::Compressed(codec).of_len(1000 * MB);
        let pieces = |layout, len, rivals: &[&str]| {
            let threads = std::thread::available_parallelism().map_or(1, usize::from).to_string();
            let mut row =
                check(Kind::Pieces(layout).of_len(len), &[&[ONE_THREAD], rivals].concat());
            row.contenders.iter_mut().for_each(|it| it.command = it.command.replace('#', &threads));
            row
        };
        match self {
            Self::File => check(text, &["simdutf8-mmap IN", ISUTF8]),
            Self::Pipe => Row::new(
                Kind::Line.of_len(2000 * MB),
                Verdict::Valid,
                &["cat IN | utf8scan check", "cat IN | isutf8"],
            ),
            Self::Gz => check(compressed(Codec::Gzip), &["igzip -dc IN | isutf8", "igzip -t IN"]),
            Self::Zst => check(compressed(Codec::Zstd), &["zstd -qt IN"]),
            Self::Bzip2 => pieces(Layout::Bzip2, 200 * MB, &["lbzip2 -n# -t IN"]),
            Self::Bgzf => pieces(Layout::Bgzf, 400 * MB, &["bgzip -@# -t IN", "igzip -t IN"]),
            Self::Records => pieces(Layout::Records, 400 * MB, &["bgzip -@# -t IN", "igzip -t IN"]),
            Self::Xz => pieces(Layout::Xz, 400 * MB, &["xz -T# -t IN"]),
            Self::Pzstd => pieces(Layout::Pzstd, 400 * MB, &["pzstd -q -p# -t IN"]),
            Self::Zip => check(Kind::Zip.of_len(250 * MB), &[ONE_THREAD]),
            Self::Archives => check(Kind::Archives.of_len(512 * MB), &[ONE_THREAD]),
            Self::Tree => check(Kind::Tree.of_len(82 * MB), &[ISUTF8_EACH]),
            Self::InvalidTree => Row::new(
                Kind::LegacyTree(Legacy::Big5).of_len(20 * MB),
                Verdict::Finds(Counted::Files, Counted::Files),
                &[CHECK, "utf8scan check -l IN", ISUTF8_EACH],
            ),
            Self::Tiny => check(Kind::Text.of_len(100), &[ISUTF8]),
            Self::Findings => {
                let command = "utf8scan check --all --json IN";
                let mut row = Row::new(
                    big5(100 * MB),
                    Verdict::Finds(Counted::Errors, Counted::Errors),
                    &[command; 2],
                );
                row.contenders[1].input = big5(10 * MB);
                row
            }
            Self::Detect => Row::new(text, Verdict::Names("utf-8"), &[DETECT]),
            Self::Big5 => convert(Legacy::Big5),
            Self::Gbk => convert(Legacy::Gbk),
            Self::Windows1252 => convert(Legacy::Windows1252),
            Self::Repair => {
                Row::new(damaged, Verdict::Mends(Expected::Lossy), &[REPAIR, DROP_ERRORS])
            }
            Self::Split => {
                Row::new(damaged, Verdict::Gives(Expected::GoodLines), &[SPLIT, GOOD_LINES])
            }
            Self::Csv => check(
                Kind::Csv.of_len(1000 * MB),
                &["utf8scan check --records lines IN", JSONB, INTACT],
            ),
            Self::Jsonb => check(Kind::JsonLines.of_len(1000 * MB), &[JSONB]),
            Self::SplitCsv => Row::new(
                Kind::Csv.of_len(1000 * MB),
                Verdict::Gives(Expected::Same),
                &["utf8scan split IN --records lines --good - --bad /dev/null | cat", SPLIT],
            ),
        }
    }
}
