//! Decides what to do with a text, or why not to. Nothing here reads or writes.

use utf8scan_detect::binary::{control_runs, is_binary};
use utf8scan_detect::strays::{is_mostly_utf8, rival_without_c1, without_undecodable};
use utf8scan_detect::{Declaration, ascii_utf16, declarations_in, ill_formed_lines};
use utf8scan_detect::{detect, detect_among};

use super::{Convert, Mode, Reason, Refusal, Repair, decode::Decoding, survey::Survey};
use crate::{Detection, Encoding, Label};

/// With less confidence than this, a text is not in the encoding that it was said to be in.
const FAIR_CHANCE: f64 = 0.01;
/// Fewer bytes than this may be given up unless detection is sure of their encoding.
const FEW_BYTES: usize = 4;

/// What the second pass is to do.
pub struct Plan {
    pub method: Method,
    pub mode: Mode,
    /// Whether the text's labels are to say UTF-8.
    pub relabels: bool,
    /// A label under which the text must not have a [disputed sign](Declaration::disputed_signs).
    pub disputed: Option<Declaration>,
    /// What would have been a refusal, if this were not a copy.
    pub warning: Option<Refusal>,
}

pub enum Method {
    /// The text is UTF-8 already.
    Keep,
    Decode(Decoding),
    Mend(Repair),
}

impl Plan {
    pub fn plain(method: Method, mode: Mode) -> Self {
        Self { method, mode, relabels: false, disputed: None, warning: None }
    }

    /// Rule 4, for a text that is about to stop being in `encoding`.
    fn relabelling(method: Method, mode: Mode, survey: &Survey, encoding: Encoding) -> Self {
        let warning = survey.parts(encoding);
        Self { method, mode, relabels: warning.is_none(), disputed: None, warning }
    }

    fn without_doubt(self) -> Result<Self, Refusal> {
        self.warning.clone().map_or(Ok(self), Err)
    }
}

/// Decides on a conversion. The survey has detected among the [`field`] of `options`.
pub fn convert(options: &Convert, mode: Mode, survey: &Survey) -> Result<Plan, Refusal> {
    let label = match (survey.wide_mark(), options.from) {
        (Some(marked), Some(from)) if !from.encoding().byte_orders().contains(&marked) => {
            return Err(Refusal::new(Reason::OtherEncoding(marked, from.encoding())));
        }
        (Some(marked), _) => marked.into(),
        _ if survey.is_well_formed() => match overrule(options, mode, survey)? {
            Some(label) => label,
            None => return keep(options, mode, survey),
        },
        (None, Some(from)) => given(from, mode, options.lossy, survey)?,
        (None, None) => guess(options, mode, survey)?,
    };
    let is_vouched_for = options.from.is_some() && mode != Mode::ReplaceFound;
    let lossy = options.lossy && mode != Mode::ReplaceFound;
    let method = Method::Decode(Decoding { label, is_vouched_for, lossy });
    let mut plan = Plan::relabelling(method, mode, survey, label.encoding());
    if !is_vouched_for && label.encoding().is_ascii_compatible() {
        let mut declared = declarations_in(label.encoding(), &survey.head).into_iter();
        plan.disputed = declared.find(|found| !found.disputed_signs().is_empty());
    }
    if is_vouched_for && mode == Mode::Copy { Ok(plan) } else { plan.without_doubt() }
}

/// The encodings to detect among. UTF-8 is one, or a second run could convert the first's result.
pub fn field(options: &Convert, mode: Mode) -> Vec<Encoding> {
    let mut field = match options.from {
        // What is said of a folder must hold up against all others.
        Some(_) if mode == Mode::ReplaceFound => Vec::new(),
        Some(from) if from.lacks_byte_order() => from.encoding().byte_orders(),
        Some(from) => vec![from.encoding()],
        None => options.among.clone(),
    };
    field.extend((!field.is_empty()).then_some(Encoding::UTF_8));
    field
}

/// Rule 2: the encoding from which to convert a text although it is well-formed UTF-8.
fn overrule(options: &Convert, mode: Mode, survey: &Survey) -> Result<Option<Label>, Refusal> {
    let is_asked = mode != Mode::ReplaceFound && !field(options, mode).is_empty();
    let (from, detection) = (options.from.filter(|_| is_asked), &survey.detection);
    // It is all ASCII, so its escapes are the only sign, and they may be anywhere.
    if from == Some(Encoding::ISO_2022_JP.into()) && survey.utf8_len == 0 && survey.has_escape {
        return Ok(from);
    }
    let best = detection.encoding().or(detection.damaged().filter(|_| from.is_some()));
    let Some(best) = best.filter(|&best| best != Encoding::UTF_8) else {
        return survey.wide_line.clone().map_or(Ok(None), Err);
    };
    match from {
        Some(from) if mode == Mode::Copy || !detection.is_ambiguous() => {
            given(from, mode, options.lossy, survey).map(Some)
        }
        None if is_asked && !detection.is_ambiguous() => Ok(Some(best.into())),
        _ => Err(Refusal::new(Reason::WellFormed(best)).with_candidates(detection)),
    }
}

/// A label that belies well-formed UTF-8 is corrected on request, and in a copy of markup. Programs
/// have been run under the other forms, and would no longer do the same.
fn keep(options: &Convert, mode: Mode, survey: &Survey) -> Result<Plan, Refusal> {
    let is_asked = options.from == Some(Encoding::UTF_8.into()) && mode != Mode::ReplaceFound;
    let misleads = |found: &Declaration| {
        let other = found.encoding().filter(|&other| other != Encoding::UTF_8);
        other.is_some_and(|other| survey.utf8_len > 0 || !other.is_ascii_compatible())
            && (found.is_markup() || is_asked && found.governs_file())
    };
    match declarations_in(Encoding::UTF_8, &survey.head).into_iter().find(misleads) {
        Some(stale) if !is_asked && mode != Mode::Copy => {
            Err(Refusal::new(Reason::Mislabelled(Encoding::UTF_8, stale.into())))
        }
        stale => Ok(Plan { relabels: stale.is_some(), ..Plan::plain(Method::Keep, mode) }),
    }
}

/// The encoding that the caller gave, with its byte order, unless the text is plainly not in it.
fn given(from: Label, mode: Mode, lossy: bool, survey: &Survey) -> Result<Label, Refusal> {
    let (encoding, detection) = (from.encoding(), &survey.detection);
    // UTF-32 decodes as UTF-16 too, into text that is half NULs.
    let wide = ascii_utf16(&survey.head, survey.head.len() as u64);
    if let Some(wide) = wide.filter(|wide| wide.is_utf32() && encoding.is_utf16()) {
        return Err(Refusal::new(Reason::OtherEncoding(wide, encoding)));
    }
    if from.lacks_byte_order() {
        let order = survey.detect_head(&encoding.byte_orders());
        let clear = order.encoding().filter(|_| !order.is_ambiguous()).or(order.damaged());
        let clear = clear.filter(|&clear| clear != Encoding::UTF_8);
        let clear = clear.ok_or_else(|| Refusal::new(Reason::Ambiguous).with_candidates(&order))?;
        return given(clear.into(), mode, lossy, survey);
    }
    let is_damaged_utf8 = detection.damaged() == Some(Encoding::UTF_8);
    if encoding == Encoding::UTF_8 || is_damaged_utf8 && is_mostly_utf8(&survey.head) {
        return Err(Refusal::new(Reason::DamagedUtf8));
    }
    // It has too few characters of UTF-8 to be called that.
    let is_unknown = || is_damaged_utf8 && detection.confidence_in(encoding) < FAIR_CHANCE;
    match mode {
        Mode::ReplaceFound if is_unknown() => return Err(Refusal::new(Reason::Unknown)),
        Mode::ReplaceFound => bears_out(detection, encoding, mode)?,
        Mode::ReplaceNamed if lossy && utf8scan::is_valid(&survey.head) => {
            bears_out(&detect(&survey.bad_lines), encoding, mode)?;
        }
        Mode::ReplaceNamed if lossy => bears_out(&survey.detect_head(&[]), encoding, mode)?,
        _ => {}
    }
    Ok(from)
}

/// Refuses a text that is clearly not in `assumed` or, if it was only found, in no encoding at all.
fn bears_out(detection: &Detection, assumed: Encoding, mode: Mode) -> Result<(), Refusal> {
    let reason = match detection.encoding().or(detection.damaged()) {
        best if best == Some(assumed) || detection.confidence_in(assumed) >= FAIR_CHANCE => None,
        Some(best) if !detection.is_ambiguous() => Some(Reason::OtherEncoding(best, assumed)),
        _ if mode != Mode::ReplaceFound || detection.encoding().is_some() => None,
        Some(best) => Some(Reason::OtherEncoding(best, assumed)),
        None => Some(Reason::Unknown),
    };
    reason.map_or(Ok(()), |reason| Err(Refusal::new(reason).with_candidates(detection)))
}

/// The encoding of an ill-formed text, if detection is as sure of it as `mode` needs.
fn guess(options: &Convert, mode: Mode, survey: &Survey) -> Result<Label, Refusal> {
    let detection = match survey.detection.damaged() {
        Some(Encoding::UTF_8) => return Err(Refusal::new(Reason::DamagedUtf8)),
        // The second pass finds the damage. The rest must be as clear as a sound text.
        Some(other) => {
            let sample = if other.is_ascii_compatible() { &survey.bad_lines } else { &survey.head };
            &detect_among(&without_undecodable(other, sample), &options.among)
        }
        None => &survey.detection,
    };
    let refuse = |reason| Err(Refusal::new(reason).with_candidates(detection));
    let Some(best) = detection.encoding() else { return refuse(Reason::Unknown) };
    if let Some(misfit) = detection.misfit() {
        return refuse(Reason::Misfit(best, misfit.into()));
    }
    if detection.is_ambiguous() || survey.detection.damaged().is_some_and(|it| it != best) {
        return refuse(Reason::Ambiguous);
    }
    if mode != Mode::Copy && !detection.is_safe_to_rewrite() {
        return refuse(Reason::Unsure(best));
    }
    if let Some((rival, line)) = rival_without_c1(best, &survey.bad_lines, &options.among) {
        return Err(Refusal::new(Reason::Ambiguous).with_readings([rival, best], line));
    }
    let mut declared = declarations_in(best, &survey.head).into_iter();
    if let Some(other) = declared.find(|it| it.reads_otherwise(best, &survey.bad_lines)) {
        return refuse(Reason::Mislabelled(best, other.into()));
    }
    Ok(if options.among.contains(&best) { best.into() } else { Label::guessed(best) })
}

/// Decides on a repair. What it would lose, and lines that disagree, show in the second pass.
pub fn repair(options: Repair, mode: Mode, survey: &Survey) -> Result<Plan, Refusal> {
    let lossy = mode == Mode::Copy || options.lossy && mode == Mode::ReplaceNamed;
    let method = Method::Mend(Repair { lossy, ..options });
    let fallback = options.fallback.map(|fallback| fallback.label().encoding());
    let other =
        |found| Refusal::new(Reason::OtherEncoding(found, fallback.unwrap_or(Encoding::UTF_8)));
    if survey.is_well_formed() {
        let wide = ascii_utf16(&survey.head, survey.size).filter(|_| mode != Mode::Copy);
        return wide.map_or(Ok(Plan::plain(Method::Keep, mode)), |wide| Err(other(wide)));
    }
    if mode == Mode::Copy {
        return Ok(Plan::relabelling(method, mode, survey, Encoding::UTF_8));
    }
    if let Some(wide) = survey.wide_encoding() {
        return Err(other(wide));
    }
    let legacy = survey.legacy_text(options.cesu8, fallback);
    match fallback {
        _ if legacy.is_empty() => {}
        Some(fallback) => bears_out(&detect(&legacy), fallback, mode)?,
        // Lines may be given up on request, but not the better part of the text.
        None if lossy && survey.bad_len > survey.utf8_len => may_erase(&legacy, survey)?,
        None => {}
    }
    Plan::relabelling(method, mode, survey, Encoding::UTF_8).without_doubt()
}

/// Refuses to erase bad `lines` that are surely text in another encoding, or most of the input.
fn may_erase(lines: &[u8], survey: &Survey) -> Result<(), Refusal> {
    let detection = detect(lines);
    let lost: usize = lines.utf8_chunks().map(|chunk| chunk.invalid().len()).sum();
    let reason = match detection.other_encoding().or(detection.damaged()) {
        _ if lost < FEW_BYTES && !detection.is_sure() => return Ok(()),
        Some(other) if other != Encoding::UTF_8 => Reason::OtherEncoding(other, Encoding::UTF_8),
        _ if 2 * lost > lines.len() && 2 * survey.bad_len > survey.size => Reason::Unknown,
        _ => return Ok(()),
    };
    Err(Refusal::new(reason).with_candidates(&detection))
}

/// Whether the control bytes of a refused text show that it is none.
pub fn is_data(refusal: &Refusal, survey: &Survey) -> bool {
    let runs = control_runs(&survey.head);
    match refusal.reason {
        Reason::WellFormed(_) => runs > 0 && !survey.detect_head(&[]).is_sure(),
        _ => is_binary(runs, survey.head.len() as u64) && survey.wide_encoding().is_none(),
    }
}

/// Detection is in `doubt` about a text that joins two encodings. A trial conversion from the
/// likeliest shows where that stops fitting.
pub fn trial(doubt: &Refusal, survey: &Survey, among: &[Encoding]) -> Option<Plan> {
    let best = match doubt.reason {
        Reason::Unsure(best) | Reason::Misfit(best, _) => best,
        Reason::WellFormed(best) | Reason::OtherEncoding(best, _) if best.is_utf16() => best,
        Reason::Ambiguous => doubt.readings.first()?.encoding,
        Reason::Unknown if doubt.readings.is_empty() => {
            let first = &survey.bad_lines[ill_formed_lines(&survey.bad_lines).next()?];
            Some(detect_among(first, among)).filter(Detection::is_sure)?.encoding()?
        }
        _ => return None,
    };
    let decoding = Decoding { label: best.into(), is_vouched_for: false, lossy: true };
    Some(Plan::plain(Method::Decode(decoding), Mode::Copy))
}
