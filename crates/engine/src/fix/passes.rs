//! Takes one input through the survey, the decision and the rewrite.

use std::io::{self, Write};

use utf8scan_archive::Input;
use utf8scan_detect::{
    Detection, Detector, Encoding, declarations, detect_among, ill_formed_lines,
};

use super::decide::{self, Method, Plan};
use super::options::{Convert, Fix, Mode, Repair};
use super::outcome::{Error, Fixed};
use super::refusal::{Reason, Refusal};
use super::remedy::advise;
use super::rewrite::rewrite;
use super::strip_bom::strip_bom;
use super::survey::Survey;
use crate::binary::{control_runs, is_binary};

impl Fix {
    /// Writes the fixed `input` to `output`, taking it for plain text and reading it at most twice.
    ///
    /// If there is [no change](Fixed::is_change), only a copy is written. A refusal can come after
    /// the blocks before its place have been.
    pub fn apply(
        &self,
        mut input: Input<'_>,
        mode: Mode,
        output: &mut dyn Write,
    ) -> Result<Fixed, Error> {
        let (survey, plan, among) = match self {
            Self::StripBom => return strip_bom(&mut input, mode, output),
            Self::Repair(options) if mode == Mode::Copy && !needs_survey(options, &mut input)? => {
                let plan = Plan::plain(Method::Mend(Repair { lossy: true, ..*options }));
                return rewrite(&mut input, plan, &[], mode, output);
            }
            Self::Repair(options) => {
                input.spool().map_err(Error::Read)?;
                let survey = Survey::of(&mut input, |survey, _, is_valid| {
                    survey.is_full() || mode == Mode::Copy && !is_valid
                })?;
                let plan = decide::repair(*options, mode, &survey);
                (survey, plan, &[][..])
            }
            Self::Convert(options) => {
                input.spool().map_err(Error::Read)?;
                let (survey, detection) = survey_and_detect(options, mode, &mut input)?;
                let plan = decide::convert(options, mode, &survey, &detection);
                (survey, plan, &options.among[..])
            }
        };
        let outcome = plan.map_err(Error::Refused).and_then(|plan| match plan {
            Plan { method: Method::Keep, relabels: false, .. } if mode != Mode::Copy => {
                Ok(Fixed { size: survey.size, ..Fixed::default() })
            }
            plan => rewrite(&mut input, plan, among, mode, output),
        });
        let Err(Error::Refused(refusal)) = outcome else { return outcome };
        if mode == Mode::ReplaceFound && is_data(&survey, &refusal) {
            return Err(Error::NotText("binary data"));
        }
        let refusal = first_disagreement(&refusal, &survey, among, &mut input).unwrap_or(refusal);
        Err(advise(refusal, self, &survey).into())
    }
}

/// Whether the control bytes of a refused text show that it is none.
fn is_data(survey: &Survey, refusal: &Refusal) -> bool {
    let runs = control_runs(&survey.head);
    match refusal.reason {
        Reason::WellFormed(_) => runs > 0 && !survey.detect_head(&[]).is_sure(),
        _ => is_binary(runs, survey.head.len() as u64) && survey.wide_encoding().is_none(),
    }
}

/// Detection is in doubt about a text that joins two encodings. The second pass, which is not
/// needed for writing then, can say where the likeliest stops fitting.
fn first_disagreement(
    doubt: &Refusal,
    survey: &Survey,
    among: &[Encoding],
    input: &mut Input<'_>,
) -> Option<Refusal> {
    let best = match doubt.reason {
        Reason::Unsure(best) | Reason::Misfit(best, _) => best,
        Reason::WellFormed(best) | Reason::OtherEncoding(best, _) if best.is_utf16() => best,
        Reason::Ambiguous => doubt.readings.first()?.encoding,
        Reason::Unknown if doubt.readings.is_empty() => {
            let first = ill_formed_lines(&survey.bad_lines).next()?;
            Some(detect_among(&survey.bad_lines[first], among))
                .filter(Detection::is_sure)?
                .encoding()?
        }
        _ => return None,
    };
    let method = Method::Decode { label: best.into(), is_vouched_for: false, lossy: true };
    match rewrite(input, Plan::plain(method), among, Mode::Copy, &mut io::sink()) {
        // Against a reading that is itself in doubt, a mere doubt says nothing new.
        Err(Error::Refused(refusal)) if !matches!(refusal.reason, Reason::Doubtful(..)) => {
            Some(refusal)
        }
        _ => None,
    }
}

/// A repaired copy takes one pass, unless the text has a label that a fallback may make untrue.
fn needs_survey(options: &Repair, input: &mut Input<'_>) -> Result<bool, Error> {
    Ok(options.fallback.is_some()
        && declarations(&input.head().map_err(Error::Read)?).next().is_some())
}

/// Reads for as long as the rest could change the answer in a way that the second pass would miss.
fn survey_and_detect(
    options: &Convert,
    mode: Mode,
    input: &mut Input<'_>,
) -> Result<(Survey, Detection), Error> {
    let field = decide::field(options, mode);
    let (mut detector, mut is_whole, mut is_settled) = (Detector::among(&field), false, None);
    let survey = Survey::of(input, |survey, block, is_valid| {
        if !(is_valid && detector.has_enough()) {
            detector.push(block.bytes);
        }
        is_whole = block.is_last;
        // Single-byte encodings decode almost anything, and may differ in one late letter.
        let settles = || {
            let sample = detect_among(&survey.bad_lines, &field);
            sample.is_safe_to_rewrite() && !sample.encoding().is_some_and(Encoding::is_single_byte)
        };
        let has_wide_bom =
            Encoding::for_bom(&survey.head).is_some_and(|(e, _)| e != Encoding::UTF_8);
        is_whole
            || has_wide_bom
            || survey.is_full()
                && (options.from.is_some() || *is_settled.get_or_insert_with(settles))
    })?;
    Ok((survey, if is_whole { detector.finish() } else { detector.finish_cut() }))
}
