//! What to do about a refusal.

use std::path::Path;

use utf8scan_engine::Label;
use utf8scan_engine::Name;
use utf8scan_engine::fix::{Fix, Reason, Refusal, Remedy};

use crate::{escape, stdio};

/// Where the user has asked for the fixed text to go.
#[derive(Clone, Copy)]
pub enum Destination<'a> {
    InPlace,
    Copy(&'a Path),
}

/// The flags that get past a refusal of `fix`, for someone who knows better.
pub fn hint(refusal: &Refusal, fix: &Fix) -> Option<&'static str> {
    let is_repair = matches!(fix, Fix::Repair(_));
    Some(match &refusal.reason {
        Reason::Unsure(_) | Reason::WellFormed(_) => "confirm with --from",
        _ if refusal.remedy.is_some() => return None,
        Reason::Unknown if is_repair => "name it with convert --from, or repair a copy with -o",
        Reason::Unknown => "name it with --from, or use iconv",
        Reason::Misfit(..) => "confirm with --from, or use iconv",
        Reason::Ambiguous | Reason::Mislabelled(..) => "choose with --from",
        Reason::Undecodable(_, Label::CP950) => {
            "--from big5 reads HKSCS too, and --lossy gives up the rest"
        }
        Reason::Undecodable(..) if is_repair => "--fallback can read it, and --lossy gives it up",
        Reason::Undecodable(..) => "--lossy gives it up",
        Reason::DamagedUtf8 => "repair can read those with --fallback, or give them up",
        Reason::Disagrees(..) => "cut the file there, and fix each part",
        Reason::Doubtful(..) if is_repair => "if it is not, repair a copy with -o",
        Reason::Doubtful(..) => "cut the file there, or name it and confirm with --from",
        Reason::DisputedSign(..) => {
            "to take that of Windows, name the file and confirm with --from"
        }
        Reason::LateLabel(_) => "make a copy with -o, and correct the label there",
        Reason::Parts(_) if is_repair => "a copy can be made with -o",
        Reason::Parts(_) => "a copy can be made with --from",
        Reason::ControlBytes => {
            "if it is text, name it on the command line, or make a copy with -o"
        }
        _ => return None,
    })
}

/// The words of the command that applies `remedy` to `name`. It overwrites the input only if that
/// was asked for and the remedy is sure.
pub fn command(remedy: &Remedy, name: &Name, to: Destination<'_>) -> String {
    let (verb, option, cesu8) = match &remedy.fix {
        Fix::Convert(options) => ("convert", options.from.map(|from| ("--from", from)), false),
        Fix::Repair(options) => {
            ("repair", options.fallback.map(|it| ("--fallback", it.label())), options.cesu8)
        }
        Fix::StripBom => ("strip-bom", None, false),
    };
    let mut words = vec![format!("utf8scan {verb}")];
    words.extend(option.map(|(flag, label)| format!("{flag} {label}")));
    words.extend(cesu8.then(|| "--cesu8".into()));
    let input = Some(name.path()).filter(|path| !stdio::is_named_by(path));
    match to {
        Destination::InPlace if remedy.is_sure => words.push("--write".into()),
        Destination::Copy(output)
            if !stdio::is_named_by(output) && (remedy.is_sure || !output.exists()) =>
        {
            words.push(format!("-o {}", quoted(output)));
        }
        _ => {}
    }
    words.extend(input.map(quoted));
    words.join(" ")
}

/// `path` as one word for a POSIX shell, which neither that nor the terminal nor we act on.
fn quoted(path: &Path) -> String {
    let bytes = path.as_os_str().as_encoded_bytes();
    let bytes = [if bytes.starts_with(b"-") { &b"./"[..] } else { b"" }, bytes].concat();
    let is_plain = |c: char| c.is_alphanumeric() || "_-./+,:@".contains(c);
    match str::from_utf8(&bytes) {
        Ok(text) if text.chars().all(is_plain) => text.into(),
        Ok(text) if !text.chars().any(escape::is_unprintable) => {
            format!("'{}'", text.replace('\'', r"'\''"))
        }
        _ => format!("$'{}'", bytes.escape_ascii()),
    }
}
