//! Makes each input once, and keeps it.

use crate::inputs::{Codec, Input, Kind, Layout};
use crate::legacy::Legacy;
use crate::records;
use anyhow::{Context, Result, ensure};
use std::fs::{self, File};
use std::io::{self, Write};
use std::iter;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use utf8scan_benches::sample::{self, Sample};

const SMALL_FILE: RangeInclusive<usize> = 200..=8000;
const STRAY: &[u8] = b"\xE9 ";

/// Makes what `cache` lacks, in a folder for this text and scale, and returns that folder.
pub fn prepare(cache: &Path, paths: &[PathBuf], scale: f64, wanted: &[Input]) -> Result<PathBuf> {
    let samples = sample::load(paths)?;
    let text: String = samples.iter().map(|sample| &sample.text[..]).collect();
    let folder = cache.join(format!("{:08x}-x{scale}", crc32fast::hash(text.as_bytes())));
    fs::create_dir_all(&folder).with_context(|| format!("cannot make {folder:?}"))?;
    let text = String::from_utf8(beyond_ascii_first(text.into_bytes()))?;
    let samples = if paths.is_empty() { Vec::new() } else { samples };
    let maker = Maker { samples, all: Sample { name: String::new(), text } };
    for input in wanted {
        let name = input.file_name();
        if !folder.join(&name).exists() {
            eprintln!("making {name}");
            // An input gets its place only when it is whole.
            let scratch = tempfile::tempdir_in(&folder)?;
            let len = (input.len as f64 * scale).ceil() as usize;
            match maker.make(input.kind, len, &scratch.path().join(&name)) {
                Ok(()) => fs::rename(scratch.path().join(&name), folder.join(&name))?,
                Err(error) => eprintln!("cannot make {name}: {error:#}"),
            }
        }
    }
    Ok(std::path::absolute(folder)?)
}

struct Maker {
    /// Those that are language, which generated ones are not.
    samples: Vec<Sample>,
    /// All the samples, one after another.
    all: Sample,
}

impl Maker {
    fn make(&self, kind: Kind, len: usize, path: &Path) -> Result<()> {
        let text = repeat(self.all.text.as_bytes(), len);
        let strings = text.clone().map(String::from_utf8_lossy);
        let legacy_text = |legacy: Legacy| beyond_ascii_first(legacy.text(&self.samples));
        match kind {
            Kind::Text => write(path, text),
            Kind::Line => write(path, strings.map(|text| text.replace('\n', " "))),
            Kind::Bom => write(path, iter::once("\u{FEFF}".as_bytes()).chain(text)),
            Kind::LateError => write(path, text.chain([STRAY])),
            Kind::Damaged => {
                let stretches = text.flat_map(|text| stretches(text, 100_000));
                write(path, stretches.flat_map(|stretch| [stretch, STRAY]))
            }
            Kind::Cesu8 => {
                let words = text.flat_map(|text| text.split(|&byte| byte == b' '));
                write(path, words.flat_map(|word| [word, b"\xED\xA0\xBD\xED\xB8\x80"]))
            }
            Kind::Utf16 => {
                let encode =
                    |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
                write(path, iter::once("\u{FEFF}".into()).chain(strings).map(|text| encode(&text)))
            }
            Kind::Csv => write(path, whole_records(&records::csv(&self.all.text), "\r\n", len)),
            Kind::JsonLines => {
                write(path, whole_records(&records::json_lines(&self.all.text), "\n", len))
            }
            Kind::Legacy(legacy) => write(path, repeat(&legacy_text(legacy), len)),
            Kind::Tree => self.tree(path, len, SMALL_FILE),
            Kind::LegacyTree(legacy) => {
                let text = legacy_text(legacy);
                let files = repeat(&text, len).flat_map(|text| stretches(text, 4000));
                write_tree(path, files.filter(|text| !text.is_ascii()))
            }
            Kind::Compressed(codec) => compress(codec, text, path),
            Kind::Pieces(layout) => self.pieces(layout, len, path),
            Kind::Tar => self.pack(["tar", "-cf"], len, SMALL_FILE, path),
            Kind::Zip => self.pack(["zip", "-qr"], len, 100_000..=400_000, path),
            Kind::Archives => {
                const FILES: usize = 64;
                let first = path.with_extension("gz");
                self.make(Kind::Compressed(Codec::Gzip), len / FILES, &first)?;
                write_tree(path, iter::repeat_n(fs::read(first)?, FILES))
            }
        }
    }

    /// Compresses a part of the text once, since that is slow, and joins copies of it.
    fn pieces(&self, layout: Layout, len: usize, path: &Path) -> Result<()> {
        // Two blocks of xz's default size, with room for `repeat` to end a line.
        let part_len = len.min(if layout == Layout::Xz { (48 << 20) - 4096 } else { 16_000_000 });
        let text = repeat(self.all.text.as_bytes(), part_len);
        match layout {
            Layout::Bzip2 => compress(Codec::Bzip2, text, path)?,
            Layout::Bgzf => pipe_through(&["bgzip"], text, path)?,
            Layout::Xz => pipe_through(&["xz", "-1", "-T2", "--block-size=24MiB"], text, path)?,
            Layout::Pzstd => pipe_through(&["pzstd", "-q"], text, path)?,
            Layout::Records => {
                let mut members = Vec::new();
                for record in text.flat_map(|text| stretches(text, 20_000)) {
                    compress(Codec::Gzip, [record], path)?;
                    members.push(fs::read(path)?);
                }
                write(path, members)?;
            }
        }
        write(path, iter::repeat_n(fs::read(path)?, (len + part_len / 2) / part_len))
    }

    /// Slices of the text, `len` bytes in all.
    fn tree(&self, root: &Path, len: usize, lengths: RangeInclusive<usize>) -> Result<()> {
        match len / lengths.start().midpoint(*lengths.end()) {
            0 => write_tree(root, self.all.slices(1, len..=len)),
            files => write_tree(root, self.all.slices(files, lengths)),
        }
    }

    /// Such a tree, as the archive that `tool` makes of it.
    fn pack(
        &self,
        [tool, flags]: [&'static str; 2],
        len: usize,
        lengths: RangeInclusive<usize>,
        path: &Path,
    ) -> Result<()> {
        // zip adds an extension to a name without one.
        let (members, archive) = (path.with_extension("d"), path.with_extension(tool));
        self.tree(&members, len, lengths)?;
        let mut command = Command::new(tool);
        command.arg(flags).arg(std::path::absolute(&archive)?).arg(".").current_dir(members);
        ensure!(command.status().context(tool)?.success(), "{tool} failed");
        Ok(fs::rename(archive, path)?)
    }
}

/// Rotates `text`, so that not even a tiny part from its start is plain ASCII.
fn beyond_ascii_first(mut text: Vec<u8>) -> Vec<u8> {
    let first = text.iter().position(|byte| !byte.is_ascii()).unwrap_or(0);
    text.rotate_left(first);
    text
}

/// Cuts `text` at the first space or punctuation after every `len` bytes, which is between two
/// characters in each encoding that extends ASCII.
fn stretches(mut text: &[u8], len: usize) -> impl Iterator<Item = &[u8]> + Clone {
    iter::from_fn(move || {
        let end = (len..text.len()).find(|&at| text[at] < b'0').map_or(text.len(), |at| at + 1);
        text.split_off(..end).filter(|stretch| !stretch.is_empty())
    })
}

/// Copies of `unit`, the last of them cut, that come to about `len` bytes and end a line.
fn repeat(unit: &[u8], len: usize) -> impl Iterator<Item = &[u8]> + Clone {
    let last = stretches(unit, len % unit.len()).take(1);
    iter::repeat_n(unit, len / unit.len()).chain(last).chain([&b"\n"[..]])
}

/// The records of `text`, each with its `end`, over and over until they come to `len` bytes.
fn whole_records<'a>(text: &'a str, end: &'a str, len: usize) -> impl Iterator<Item = &'a str> {
    text.split_inclusive(end).cycle().scan(0, move |size, record| {
        (std::mem::replace(size, *size + record.len()) < len).then_some(record)
    })
}

/// Compresses with the real tool at its default level, as users' files are.
fn compress(codec: Codec, pieces: impl IntoIterator<Item: AsRef<[u8]>>, path: &Path) -> Result<()> {
    match codec {
        // Its default window would hold all the text that is repeated.
        Codec::Xz => pipe_through(&["xz", "-1"], pieces, path),
        _ => pipe_through(&[codec.tool()], pieces, path),
    }
}

fn pipe_through(
    words: &[&'static str],
    pieces: impl IntoIterator<Item: AsRef<[u8]>>,
    path: &Path,
) -> Result<()> {
    let tool = words[0];
    let mut child = Command::new(tool)
        .args(&words[1..])
        .arg("-c")
        .stdin(Stdio::piped())
        .stdout(File::create(path)?)
        .spawn()
        .context(tool)?;
    let written = write_to(child.stdin.take().context(tool)?, pieces);
    ensure!(child.wait()?.success(), "{tool} failed");
    written
}

/// Writes `files`, a hundred to a folder.
fn write_tree(root: &Path, files: impl IntoIterator<Item: AsRef<[u8]>>) -> Result<()> {
    for (n, bytes) in files.into_iter().enumerate() {
        let folder = root.join((n / 100).to_string());
        fs::create_dir_all(&folder)?;
        fs::write(folder.join(n.to_string()), bytes)?;
    }
    Ok(())
}

fn write(path: &Path, pieces: impl IntoIterator<Item: AsRef<[u8]>>) -> Result<()> {
    write_to(File::create(path)?, pieces)
}

fn write_to(output: impl Write, pieces: impl IntoIterator<Item: AsRef<[u8]>>) -> Result<()> {
    let mut output = io::BufWriter::new(output);
    pieces.into_iter().try_for_each(|piece| output.write_all(piece.as_ref()))?;
    Ok(output.flush()?)
}
