//! What the commands are given to read.

use crate::legacy::Legacy;
use utf8scan_benches::table::figure;

#[derive(Clone, Copy, PartialEq)]
pub struct Input {
    pub kind: Kind,
    /// About how many bytes of text it is made from.
    pub len: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Text,
    Line,
    Bom,
    /// Text with a Windows-1252 "é" at the end.
    LateError,
    /// The same about every 100 kB too.
    Damaged,
    /// Text with a surrogate pair for each space.
    Cesu8,
    Utf16,
    Csv,
    JsonLines,
    Legacy(Legacy),
    Tree,
    LegacyTree(Legacy),
    Compressed(Codec),
    /// One file of pieces that can be decoded side by side.
    Pieces(Layout),
    Tar,
    Zip,
    Archives,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Codec {
    Gzip,
    Zstd,
    Xz,
    Bzip2,
    Lz4,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    Bzip2,
    Bgzf,
    /// A gzip member for each record, as in a WARC file.
    Records,
    Xz,
    Pzstd,
}

impl Kind {
    pub fn of_len(self, len: usize) -> Input {
        Input { kind: self, len }
    }

    /// What the tables call it.
    pub fn describe(self) -> String {
        match self {
            Self::Text => "Text".into(),
            Self::Line => "One line".into(),
            Self::Bom => "Text with a BOM".into(),
            Self::LateError => "Error at the end".into(),
            Self::Damaged => "Mostly valid text".into(),
            Self::Cesu8 => "CESU-8 text".into(),
            Self::Csv => "CSV".into(),
            Self::JsonLines => "Escaped JSON lines".into(),
            Self::Utf16 => "UTF-16 text".into(),
            Self::Legacy(legacy) => format!("{} text", legacy.label()),
            Self::Tree => "Tree of small files".into(),
            Self::LegacyTree(legacy) => format!("Tree of {} files", legacy.label()),
            Self::Compressed(codec) => format!("One {} file", codec.tool()),
            Self::Pieces(Layout::Bzip2) => "bzip2 blocks".into(),
            Self::Pieces(Layout::Bgzf) => "BGZF".into(),
            Self::Pieces(Layout::Records) => "gzip records".into(),
            Self::Pieces(Layout::Xz) => "xz blocks".into(),
            Self::Pieces(Layout::Pzstd) => "zstd frames".into(),
            Self::Tar => "Tar of small files".into(),
            Self::Zip => "Zip of many members".into(),
            Self::Archives => "Many gzip files".into(),
        }
    }
}

impl Input {
    pub fn file_name(self) -> String {
        let name = self.kind.describe().to_lowercase().replace(' ', "-");
        // igzip and bgzip test no file of another name.
        let suffix = match self.kind {
            Kind::Compressed(Codec::Gzip) | Kind::Pieces(Layout::Bgzf | Layout::Records) => ".gz",
            Kind::Csv => ".csv",
            _ => "",
        };
        format!("{name}-{}{suffix}", self.len)
    }
}

impl Codec {
    pub fn tool(self) -> &'static str {
        match self {
            Self::Gzip => "gzip",
            Self::Zstd => "zstd",
            Self::Xz => "xz",
            Self::Bzip2 => "bzip2",
            Self::Lz4 => "lz4",
        }
    }
}

/// A size as the tables give it.
pub fn size(bytes: u64) -> String {
    let scaled = |unit: u64| match bytes % unit {
        0 => (bytes / unit).to_string(),
        _ => figure(bytes as f64 / unit as f64),
    };
    match bytes {
        ..1_000 => format!("{bytes} B"),
        1_000..1_000_000 => format!("{} kB", scaled(1_000)),
        _ => format!("{} MB", scaled(1_000_000)),
    }
}
