//! An archive gives its true members, and a damaged one gives those or a failure.

#![no_main]

// The writers and the visitor of the archive crate's tests, of which only a part is needed here.
#[allow(dead_code)]
#[path = "../../../crates/archive/tests/archive/build.rs"]
mod build;
mod recipe;
#[allow(dead_code)]
#[path = "../../../crates/archive/tests/archive/scan.rs"]
mod scan;

use arbitrary::Arbitrary;
use utf8scan_archive::{HEAD_LEN, Input, Opened, Opener, sniff};
use utf8scan_fuzz::Damage;

use recipe::{Built, Recipe};
use scan::{Seen, Trickle, failures, visit_reading};

const MAX_LAYERS: u32 = 4;

/// More than any true member holds. A sparse one may claim a GiB.
const MAX_READ: u64 = 1 << 20;

#[derive(Arbitrary, Debug)]
struct Case {
    damage: Vec<(u32, Damage)>,
    way: Way,
    recipe: Recipe,
}

/// A second way to read the same bytes, which must show what a pipe does.
#[derive(Arbitrary, Debug)]
enum Way {
    FileInParts,
    /// The visitor reads nothing.
    Unread,
    InsideTar,
    InsideZip,
}

libfuzzer_sys::fuzz_target!(|case: Case| {
    let built = case.recipe.build(MAX_LAYERS);
    let mut bytes = built.bytes.clone();
    case.damage.iter().for_each(|(at, damage)| damage.apply(&mut bytes, *at as usize));

    let Some(seen) = read_pipe(&bytes, MAX_READ) else {
        // The first few bytes tell the format, and a tar has no more than its first header.
        let kept = bytes.iter().zip(&built.bytes).take_while(|(new, old)| new == old).count();
        let is_known = built.members.is_some() && sniff(&built.bytes).is_some();
        assert!(!is_known || kept < if let Recipe::Tar(..) = case.recipe { 512 } else { 16 });
        return;
    };
    check_way(&case.way, &bytes, &seen);
    check_members(&case, &built, &bytes, &seen);
});

fn read_pipe(bytes: &[u8], most: u64) -> Option<Vec<Seen>> {
    let buffer = &mut [0; 2 * HEAD_LEN];
    match Opener::default().open(b"", Input::stream(Trickle::new(bytes), buffer).unwrap()).unwrap()
    {
        Opened::Archive(archive) => Some(visit_reading(archive, most)),
        _ => None,
    }
}

fn check_way(way: &Way, bytes: &[u8], piped: &[Seen]) {
    let seen = match way {
        Way::FileInParts => {
            let parts = scan::parts(scan::archive_of(&Opener::default(), bytes));
            Some(parts.flat_map(|part| visit_reading(part, MAX_READ)).collect())
        }
        Way::Unread => read_pipe(bytes, 0),
        Way::InsideTar => read_pipe(&build::tar(&[("outer", bytes)]), MAX_READ),
        Way::InsideZip => read_pipe(&build::zip(&[("outer", bytes)]), MAX_READ),
    };
    let seen = seen.expect("an archive");
    // How much text comes before a failure depends on the pieces that the bytes come in.
    let has_failed = !failures(piped).is_empty();
    assert_eq!(!failures(&seen).is_empty(), has_failed, "{:?}", failures(piped));
    assert!(has_failed || seen.len() == piped.len());
    assert!(has_failed || matches!(way, Way::Unread) || texts(&seen) == texts(piped));
}

fn check_members(case: &Case, built: &Built, bytes: &[u8], seen: &[Seen]) {
    let Some(members) = &built.members else { return };
    let members = Vec::from_iter(members.iter().map(|(names, text)| scan::text(names, text)));
    if bytes == built.bytes {
        assert_eq!(failures(seen), []);
        return assert!(seen == members);
    }
    if !failures(seen).is_empty() {
        return;
    }
    match (&case.recipe, &case.damage[..]) {
        // A tar has no checksum for its data, so one member may show the change.
        (Recipe::Tar(..), [(_, Damage::Flip(_))]) => {
            let mut changed =
                members.iter().filter(|member| !seen.contains(member)).map(outer_name);
            let first = changed.next();
            assert!(changed.all(|name| Some(name) == first));
        }
        // One block of zeros is an end marker too.
        (Recipe::Tar(..), [(_, Damage::Cut)]) => assert_eq!(bytes.len() + 512, built.bytes.len()),
        // Names have no checksum.
        (Recipe::Compressed { .. } | Recipe::Zip { .. }, [_]) => {
            assert!(texts(seen) == texts(&members), "{} of {} members", seen.len(), members.len());
        }
        // Other damage can leave a sound archive of something else.
        _ => {}
    }
}

fn texts(seen: &[Seen]) -> Vec<Option<&[u8]>> {
    let texts = seen.iter().map(|seen| match seen {
        Seen::Text(_, text) => Some(&text[..]),
        _ => None,
    });
    texts.collect()
}

fn outer_name(member: &Seen) -> &str {
    let Seen::Text(names, _) = member else { unreachable!("true members are texts") };
    names.split('!').next().unwrap_or(names)
}
