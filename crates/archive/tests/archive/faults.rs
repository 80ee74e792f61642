//! Every format cut at every point and with every byte changed. None may pass for what it was not.

use utf8scan_archive::Opener;

use crate::build::*;
use crate::scan::*;

/// Past this length, a cut archive is always recognised.
const LONGEST_MAGIC: usize = 6;

/// A tar has no magic number before its name and first number.
const TAR_FIELDS: usize = 108;

fn samples() -> Vec<(String, Vec<u8>)> {
    let (first, second) = (prose(700), prose(300));
    let files: [(&str, &[u8]); 2] = [("a", &first), ("b", &second)];
    let streamed =
        |name, data| ZipMember { flags: ZipMember::STREAMED, ..ZipMember::deflated(name, data) };
    let mut samples = vec![
        ("tar".into(), [pax(&[("path", "a")]), tar(&files)].concat()),
        ("zip".into(), zip(&files)),
        ("zip64".into(), zip_of(&[streamed("a", &first), streamed("b", &second)], true)),
        ("zip in zip".into(), zip_of(&[ZipMember::stored("inner", &zip(&files))], false)),
    ];
    for (name, compress) in CODECS {
        samples.push((name.into(), compress(&first)));
        samples.push((format!("{name} of tar"), compress(&tar(&files))));
    }
    samples
}

fn contents(seen: &[Seen]) -> Vec<&[u8]> {
    seen.iter()
        .map(|seen| if let Seen::Text(_, bytes) = seen { &bytes[..] } else { b"?" })
        .collect()
}

#[test]
fn every_cut_is_a_failure() {
    let opener = Opener::default();
    for (name, bytes) in samples() {
        assert_eq!(failures(&scan(&bytes)), [], "{name}");
        for len in if name == "tar" { TAR_FIELDS } else { LONGEST_MAGIC }..bytes.len() {
            // One block of zeros is an end marker too.
            if name == "tar" && len == bytes.len() - 512 {
                continue;
            }
            let failures = failures(&scan_pipe(&opener, &bytes[..len]));
            assert!(!failures.is_empty(), "{name} cut to {len} bytes");
        }
    }
}

#[test]
fn a_changed_byte_is_a_failure_or_changes_no_content() {
    let opener = Opener::default();
    let mut rng = fastrand::Rng::with_seed(1);
    for (name, mut bytes) in samples() {
        let intact = scan(&bytes);
        for at in 0..bytes.len() {
            for flip in [1 << rng.u8(..8), 0xFF] {
                bytes[at] ^= flip;
                let seen = scan_pipe(&opener, &bytes);
                bytes[at] ^= flip;
                let is_sound = if seen == [Seen::NoArchive] {
                    // The caller then judges the bytes themselves.
                    at < 16 && name != "tar"
                } else if name == "tar" {
                    // Its data has no checksum, so a change there is shown as it is.
                    let texts = seen.iter().filter(|seen| matches!(seen, Seen::Text(..)));
                    !failures(&seen).is_empty() || texts.count() == intact.len()
                } else {
                    !failures(&seen).is_empty() || contents(&seen) == contents(&intact)
                };
                assert!(is_sound, "{name}, byte {at} ^ {flip:#x}: {seen:?}");
            }
        }
    }
}

/// Checksums stop most damage early. Here they are made right again, so that it gets further.
#[test]
fn hostile_tar_headers_end_in_a_report() {
    let opener = Opener::default();
    let mut rng = fastrand::Rng::with_seed(2);
    let sparse = pax(&[("GNU.sparse.major", "1"), ("GNU.sparse.realsize", "9")]);
    let bytes = [sparse, tar(&[("a", &[in_blocks(b"1\n0\n4\n"), prose(4)].concat())])].concat();
    for _ in 0..5000 {
        let mut bytes = bytes.clone();
        let block = &mut bytes[1024 * rng.usize(..2)..][..512];
        let mut header = tar::Header::from_byte_slice(block).clone();
        header.as_old_mut().linkflag = [rng.choice(*b"0xgLKSM").unwrap()];
        header.set_size(rng.u64(1..) >> rng.u32(..64) | 1);
        header.set_cksum();
        block.copy_from_slice(header.as_bytes());
        assert!(!scan_pipe(&opener, &bytes).is_empty() || header.size().unwrap() < 2560);
    }
}
