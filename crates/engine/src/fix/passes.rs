//! Takes one input through the survey, the decision and the rewrite.

use std::io::{self, Write};

use utf8scan_archive::Input;
use utf8scan_detect::{Detection, Detector, Encoding, declarations, detect_among};

use super::decide::{self, Method, Plan};
use super::options::{Convert, Fix, Mode, Repair};
use super::outcome::{Error, Fixed};
use super::{
    refusal::Reason, remedy::advise, rewrite::rewrite, strip_bom::strip_bom, survey::Survey,
};
use crate::event::Failure;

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
        let (input, is_copy) = (&mut input, mode == Mode::Copy);
        let (plan, survey, among) = match *self {
            Self::StripBom => return Ok(strip_bom(input, mode, output)?),
            // A repaired copy takes one pass, unless it has a label that a fallback may make untrue.
            Self::Repair(options)
                if is_copy
                    && (options.fallback.is_none()
                        || declarations(&input.head()?).next().is_none()) =>
            {
                let plan = Plan::plain(Method::Mend(Repair { lossy: true, ..options }));
                return rewrite(input, &plan, &[], mode, output);
            }
            Self::Repair(options) => {
                let survey =
                    Survey::of(input, |it, _, is_valid| it.is_full() || is_copy && !is_valid)?;
                (decide::repair(options, mode, &survey), survey, &[][..])
            }
            Self::Convert(ref options) => {
                let (survey, detection) = survey_and_detect(options, mode, input)?;
                (decide::convert(options, mode, &survey, &detection), survey, &options.among[..])
            }
        };
        let outcome = plan.map_err(Error::Refused).and_then(|plan| match plan {
            Plan { method: Method::Keep, relabels: false, .. } if !is_copy => {
                Ok(Fixed { size: survey.size, ..Fixed::default() })
            }
            plan => rewrite(input, &plan, among, mode, output),
        });
        let Err(Error::Refused(mut refusal)) = outcome else { return outcome };
        if mode == Mode::ReplaceFound && decide::is_data(&refusal, &survey) {
            return Err(Failure::NotText("binary data").into());
        }
        // The second pass is not needed for writing, and so can look for the line to blame. Against
        // a reading that is itself in doubt, a mere doubt says nothing new.
        if let Some(trial) = decide::trial(&refusal, &survey, among)
            && let Err(Error::Refused(found)) =
                rewrite(input, &trial, among, Mode::Copy, &mut io::sink())
            && !matches!(found.reason, Reason::Doubtful(..))
        {
            refusal = found;
        }
        Err(advise(refusal, self, &survey).into())
    }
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
            detector.push(&block.bytes);
        }
        is_whole = block.is_last;
        // Single-byte encodings decode almost anything, and may differ in one late letter.
        let settles = || {
            let sample = detect_among(&survey.bad_lines, &field);
            sample.is_safe_to_rewrite() && !sample.encoding().is_some_and(Encoding::is_single_byte)
        };
        is_whole
            || survey.wide_mark().is_some()
            || survey.is_full()
                && (options.from.is_some() || *is_settled.get_or_insert_with(settles))
    })?;
    Ok((survey, if is_whole { detector.finish() } else { detector.finish_cut() }))
}
