//! The transforms against plain models, with edges of buffers and chunks everywhere.

use std::io::BufReader;

use fastrand::Rng;
use utf8scan::Profile;
use utf8scan_cli::rewrite::transform::sort_lines;

const PAIR: &[u8] = b"\xED\xA0\xBC\xED\xBC\xB2";

/// Seeded scraps of good and bad UTF-8, each with a length of buffer to read it through.
fn scraps() -> impl Iterator<Item = (Vec<u8>, usize)> {
    let parts = [
        b"a",
        &b"\n"[..],
        b"\xEF\xBF\xBD",
        b"\xFF\x80\x80",
        b"\r\n",
        b"\xC0\x80",
        b"\xE9",
        "水".as_bytes(),
        "🌲".as_bytes(),
        PAIR,
    ];
    let mut random = Rng::with_seed(1);
    (0..20_000).map(move |_| {
        let mut bytes = Vec::new();
        for _ in 0..random.usize(..12) {
            let part = parts[random.usize(..parts.len())];
            bytes.extend(if random.u8(..4) == 0 {
                &part[..random.usize(..part.len())]
            } else {
                part
            });
        }
        (bytes, random.usize(1..20))
    })
}

#[test]
fn lines_are_sorted_as_one_by_one() {
    for (bytes, capacity) in scraps() {
        let lines = bytes.split_inclusive(|&byte| byte == b'\n');
        let model: (Vec<_>, Vec<_>) = lines.partition(|line| str::from_utf8(line).is_ok());
        let (mut good, mut bad) = (Vec::new(), Vec::new());
        let input = BufReader::with_capacity(capacity, &bytes[..]);
        let counts = sort_lines(input, Profile::default(), &mut good, &mut bad).unwrap();
        assert_eq!((good, bad), (model.0.concat(), model.1.concat()));
        assert_eq!((counts.good, counts.bad), (model.0.len() as u64, model.1.len() as u64));
    }
}
