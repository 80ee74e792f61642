//! What the engine's own profiles refuse.

use utf8scan_engine::check::{Check, Kind, Profile, Wanted};
use utf8scan_engine::{Encoding, Run, Source};

use crate::oracle::findings;

fn found(profile: &str, text: &str) -> Vec<(u64, Kind)> {
    let check =
        Check { wanted: Wanted::All, profile: profile.parse().unwrap(), ..Check::default() };
    let mut events = Vec::new();
    check.run([Source::bytes("", text.as_bytes())], &Run::default(), &mut events);
    findings(events).iter().map(|finding| (finding.offset, finding.kind)).collect()
}

#[test]
fn json_follows_backslashes() {
    for (profile, text, expected) in [
        ("json", r#""\ud83c\udf32 \\ud800 \u0000""#, &[][..]),
        ("json", r#""\\\uD800 \udc00""#, &[(3, "json"), (10, "json")]),
        ("json", r#""\ud800\ud83c\udf32""#, &[(1, "json")]),
        ("json", "\u{FEFF}\"\u{FEFF}\"\n\u{FEFF}1", &[(0, "json"), (9, "json")]),
        ("JSONB", "\"\\u0000\0\\\\u0000\"", &[(1, "jsonb"), (7, "postgres")]),
    ] {
        let found =
            found(profile, text).into_iter().map(|(at, kind)| (at, kind.profile().unwrap()));
        assert_eq!(Vec::from_iter(found), expected, "{text}");
    }
}

#[test]
fn intact_finds_earlier_damage() {
    let was = |original| Kind::DoubleEncoded(original, Encoding::WINDOWS_1252);
    assert_eq!(found("intact", "un cafÃ© noir"), [(6, was('é'))]);
    assert_eq!(found("intact", "it\u{E2}\u{80}\u{99}s"), [(2, was('’'))]);
    assert_eq!(
        found("intact", "a\u{FFFD}b\u{85}"),
        [(1, Kind::Replacement), (5, Kind::C1Control('\u{85}'))]
    );
    assert_eq!(found("intact", "VOCÊ… NESTLÉ® «ça» 20 °C"), []);
}

#[test]
fn only_strict_profiles_combine() {
    assert!("jsonb, Intact,xml".parse::<Profile>().is_ok());
    for names in ["json,rfc2279", "structural,jsonb", "intact,structural"] {
        assert!(names.parse::<Profile>().unwrap_err().to_string().contains("cannot be combined"));
    }
    assert!("jsn".parse::<Profile>().unwrap_err().to_string().ends_with("json, jsonb, intact"));
}
