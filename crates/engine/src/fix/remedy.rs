//! Rule 5: finds the fix that a refused text does need. Nothing here reads or writes.

use utf8scan_detect::strays::{has_cut_character, rival_without_c1};
use utf8scan_detect::{Agreement, Decoder, Encoding, Label, detect};

use super::{Convert, Fallback, Fix, Reason, Refusal, Remedy, Repair, survey::Survey};

/// Adds a remedy to the `refusal` of `fix` or, failing that, the readings to choose from.
pub fn advise(mut refusal: Refusal, fix: &Fix, survey: &Survey) -> Refusal {
    let convert = |from: Encoding, is_sure| Remedy {
        fix: Fix::Convert(Convert { from: Some(from.into()), ..Convert::default() }),
        is_sure,
    };
    let remedy = match refusal.reason {
        Reason::Unsure(best) | Reason::WellFormed(best) => Some(convert(best, false)),
        Reason::Mislabelled(Encoding::UTF_8, _) => Some(convert(Encoding::UTF_8, true)),
        Reason::OtherEncoding(wide, _) if survey.wide_encoding() == Some(wide) => {
            Some(guarded_conversion(survey).unwrap_or(convert(wide, false)))
        }
        Reason::Undecodable(..) if !matches!(fix, Fix::Repair(_)) => None,
        Reason::OtherEncoding(..) | Reason::DamagedUtf8 => by_bad_lines(&mut refusal, survey),
        Reason::Disagrees(..) | Reason::Undecodable(..) => by_bad_lines(&mut refusal, survey),
        _ => None,
    };
    // What has just been refused is no remedy.
    refusal.remedy = remedy.filter(|remedy| remedy.fix != *fix || !remedy.is_sure).map(Box::new);
    refusal
}

/// A conversion on a guess, which holds every line against it, if that is likely to be made.
fn guarded_conversion(survey: &Survey) -> Option<Remedy> {
    let head = survey.detect_head(&[]);
    (head.is_safe_to_rewrite() && !head.is_valid_utf8())
        .then(|| Remedy { fix: Fix::Convert(Convert::default()), is_sure: true })
}

/// The fix for the bad lines, if they are all CESU-8 or clearly in one encoding.
fn by_bad_lines(refusal: &mut Refusal, survey: &Survey) -> Option<Remedy> {
    let is_mixed =
        matches!(refusal.reason, Reason::DamagedUtf8 | Reason::Disagrees(Encoding::UTF_8, _));
    // The line may lie past what was surveyed.
    if matches!(refusal.reason, Reason::Disagrees(..)) && !is_mixed && survey.is_full()
        || survey.is_well_formed()
        || survey.parts(Encoding::UTF_8).is_some()
    {
        return None;
    }
    if survey.legacy_text(true, None).is_empty() {
        let fix = Fix::Repair(Repair { cesu8: true, ..Repair::default() });
        return Some(Remedy { fix, is_sure: true });
    }
    let has_utf8 = detect(&survey.bad_lines).damaged() == Some(Encoding::UTF_8);
    // Any single-byte encoding would do to tell that apart. What is left may be cut characters.
    let legacy = survey.legacy_text(false, has_utf8.then_some(Encoding::WINDOWS_1252));
    let detection = detect(&legacy);
    refusal.place = refusal.place.or(survey.first_error);
    detection.other_encoding().filter(|other| !has_utf8 || other.is_single_byte())?;
    if refusal.readings.is_empty() {
        *refusal = refusal.clone().with_candidates(&detection);
    }
    let encoding = detection.encoding().filter(|_| !detection.is_ambiguous())?;
    let fallback = Fallback::new(encoding.into())?;
    let agreement = Agreement::new(encoding, &[]);
    let agrees = |text| agreement.check(text, 0).is_none();
    if !Decoder::new(Label::guessed(encoding)).accepts(&legacy, true) || !agrees(&legacy) {
        return None;
    }
    let is_all_seen = survey.size == survey.head.len() as u64;
    let is_wholly_legacy =
        !is_mixed && (survey.utf8_len == 0 || is_all_seen && agrees(&survey.head));
    let is_sure = !has_utf8
        && detection.is_safe_to_rewrite()
        && !has_cut_character(&legacy)
        && rival_without_c1(encoding, &legacy, &[]).is_none();
    let repair = Fix::Repair(Repair { fallback: Some(fallback), ..Repair::default() });
    let conversion = is_wholly_legacy.then(|| guarded_conversion(survey)).flatten();
    Some(conversion.unwrap_or(Remedy { fix: repair, is_sure }))
}
