//! What to do about a refusal.

use std::path::Path;

use utf8scan_engine::fix::{Fix, Reason, Refusal, Remedy};
use utf8scan_engine::{Label, Name};

use crate::{escape, stdio};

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
        Reason::Undecodable(_, Label::CP950) => "--from big5 reads HKSCS too; --lossy gives it up",
        Reason::Undecodable(..) if is_repair => "--fallback can read it, and --lossy gives it up",
        Reason::Undecodable(..) => "--lossy gives it up",
        Reason::DamagedUtf8 => "repair can read those with --fallback, or give them up",
        Reason::Disagrees(..) if is_repair => "cut the file there, and fix each part",
        Reason::Doubtful(..) if is_repair => "fix that line by itself, or repair a copy with -o",
        Reason::Disagrees(..) | Reason::Doubtful(..) => "cut the file there, or give it --from",
        Reason::DisputedSign(..) => "to take that of Windows, name the file and give --from",
        Reason::LateLabel(_) => "make a copy with -o, and correct the label there",
        Reason::Parts(_) if is_repair => "a copy can be made with -o",
        Reason::Parts(_) => "a copy can be made with --from",
        Reason::ControlBytes => "if it is text, name it on the command line, or copy it with -o",
        _ => return None,
    })
}

/// The words of the command that applies `remedy` to `name`. It overwrites the input only if that
/// was asked for and the remedy is sure.
pub fn command(remedy: &Remedy, name: &Name, output: Option<&Path>) -> String {
    let (verb, label) = match &remedy.fix {
        Fix::Convert(it) => ("convert", it.from.map(|label| ("from", label))),
        Fix::Repair(it) if it.cesu8 => ("repair --cesu8", None),
        Fix::Repair(it) => ("repair", it.fallback.map(|it| ("fallback", it.label()))),
        Fix::StripBom => ("strip-bom", None),
    };
    let is_file = |path: &&Path| !stdio::is_named_by(path);
    let copy = output.filter(is_file).filter(|path| remedy.is_sure || !path.exists());
    let mut words = format!("utf8scan {verb}");
    words.extend(label.map(|(flag, label)| format!(" --{flag} {label}")));
    words.extend((output.is_none() && remedy.is_sure).then_some(" --write"));
    words.extend(copy.map(|path| format!(" -o {}", quoted(path))));
    words.extend(Some(name.path()).filter(is_file).map(|path| format!(" {}", quoted(path))));
    words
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
