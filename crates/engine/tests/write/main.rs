//! The writer as a library. The command's tests add faults, signals and other processes.

#[path = "../../src/write/attributes.rs"]
#[cfg(target_os = "linux")]
#[expect(dead_code)]
mod attributes;
#[path = "../../src/write/swap.rs"]
#[cfg(target_os = "linux")]
mod swap;
#[cfg(target_os = "linux")]
mod swapping;
#[path = "../../src/write/temporary.rs"]
#[expect(dead_code)]
mod temporary;

use std::fs;
use std::io::{self, Read, Write};
use std::path::Path;

use utf8scan_engine::Name;
use utf8scan_engine::write::{Output, Target};

fn open(path: &Path) -> Output {
    Target::Path(path.into()).open().unwrap()
}

fn text(len: usize) -> Vec<u8> {
    let mut rng = fastrand::Rng::with_seed(1);
    (0..len).map(|_| rng.alphanumeric() as u8).collect()
}

fn decompress(name: &str, bytes: &[u8]) -> io::Result<Vec<u8>> {
    if name.to_lowercase().ends_with("zst") {
        return zstd::decode_all(bytes);
    }
    let mut text = Vec::new();
    flate2::read::GzDecoder::new(bytes).read_to_end(&mut text).map(|_| text)
}

#[test]
fn an_output_is_compressed_as_its_name_says() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["a.gz", "b.csv.GZ", "c.zst", "d.Zst"] {
        for text in [0, 1, 700_000].map(text) {
            let path = folder.path().join(name);
            let mut output = open(&path);
            text.chunks(300_001).for_each(|piece| output.write_all(piece).unwrap());
            Output::commit([output]).unwrap();
            let written = fs::read(&path).unwrap();
            assert!(!written.is_empty() && decompress(name, &written).unwrap() == text, "{name}");
        }
    }
}

#[test]
fn another_compression_extension_is_an_error() {
    for name in ["a.xz", "a.csv.BZ2", "a.lz4", "a.zip", "a.tgz", "a.Z"] {
        let error = Target::Path(name.into()).open().err().unwrap();
        assert!(error.to_string().contains(".gz or .zst"), "{name}: {error}");
    }
}

#[test]
fn a_replacement_and_any_other_name_stay_plain() {
    let folder = tempfile::tempdir().unwrap();
    let [plain, misnamed] = ["a.gz.txt", "a.gz"].map(|name| folder.path().join(name));
    fs::write(&misnamed, "old").unwrap();
    let replacement = Output::replacing(&Name::of(&misnamed), fs::metadata(&misnamed).unwrap());
    for (mut output, path) in [(open(&plain), plain), (replacement, misnamed)] {
        output.write_all(b"new").unwrap();
        Output::commit([output]).unwrap();
        assert_eq!(fs::read(path).unwrap(), b"new");
    }
}

#[cfg(unix)]
#[test]
fn a_compressed_stream_that_is_dropped_does_not_look_whole() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["a.gz", "a.zst"] {
        let path = folder.path().join(name);
        assert!(std::process::Command::new("mkfifo").arg(&path).status().unwrap().success());
        let written = std::thread::scope(|scope| {
            scope.spawn(|| open(&path).write_all(&text(700_000)).unwrap());
            fs::read(&path).unwrap()
        });
        assert!(written.len() > 100_000 && decompress(name, &written).is_err(), "{name}");
    }
}

#[test]
fn an_output_that_missed_a_write_is_never_committed() {
    let folder = tempfile::tempdir().unwrap();
    let [path, away] = ["a", "b"].map(|name| folder.path().join(name));
    fs::write(&away, "old").unwrap();
    let mut output = Output::replacing(&Name::of(&path), fs::metadata(&away).unwrap());
    output.write_all(b"new").unwrap_err();
    fs::rename(&away, &path).unwrap();
    assert_eq!(
        Output::commit([output]).unwrap_err().to_string(),
        "not written: an earlier write failed"
    );
    assert_eq!(fs::read(path).unwrap(), b"old");
}

/// The way of systems without nameless files, which the writer never takes on Linux.
#[test]
fn a_named_temporary_is_put_in_place_or_removed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    let holding = |text: &str| {
        let mut temporary =
            temporary::Temporary::named(&path, fs::File::options().write(true).clone()).unwrap();
        temporary.append(text.as_bytes()).unwrap();
        temporary
    };
    let persist = |it: temporary::Temporary| it.close(&path, |own| Ok(own.persist(&path)?));
    let count = || fs::read_dir(folder.path()).unwrap().count();
    persist(holding("first")).unwrap();
    drop(holding("dropped"));
    assert_eq!((fs::read_to_string(&path).unwrap(), count()), ("first".into(), 1));

    let abandoned = holding("abandoned");
    assert_eq!((count(), temporary::abandon_all(count)), (2, 1));
    persist(abandoned).unwrap_err();

    persist(holding("second")).unwrap();
    assert_eq!((fs::read_to_string(&path).unwrap(), count()), ("second".into(), 1));
}
