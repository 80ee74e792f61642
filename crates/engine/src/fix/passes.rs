//! Takes one input through the survey, the decision and the rewrite.

use std::io::{self, Write};

use utf8scan_detect::declarations;

use super::decide::{self, Method, Plan};
use super::{Error, Fix, Fixed, Mode, Reason, Repair, remedy, strip_bom, survey::Survey};
use crate::{Failure, Input};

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
            Self::StripBom => return Ok(strip_bom::copy(input, mode, output)?),
            Self::Repair(options) => {
                // A copy takes one pass, unless it has a label that a fallback may make untrue.
                let has_label = declarations(&input.head()?).next().is_some();
                if is_copy && !(has_label && options.fallback.is_some()) {
                    let plan = Plan::plain(Method::Mend(Repair { lossy: true, ..options }), mode);
                    return plan.carry_out(input, &[], output);
                }
                let survey = Survey::of(input, |it, _, valid| it.is_full() || is_copy && !valid)?;
                (decide::repair(options, mode, &survey), survey, &[][..])
            }
            Self::Convert(ref options) => {
                let field = decide::field(options, mode);
                let survey = Survey::with_detection(input, &field, options.from.is_some())?;
                (decide::convert(options, mode, &survey), survey, &options.among[..])
            }
        };
        let outcome = plan.map_err(Error::Refused).and_then(|plan| match plan {
            Plan { method: Method::Keep, relabels: false, .. } if !is_copy => {
                Ok(Fixed { size: survey.size, ..Fixed::default() })
            }
            plan => plan.carry_out(input, among, output),
        });
        let Err(Error::Refused(mut refusal)) = outcome else { return outcome };
        if mode == Mode::ReplaceFound && decide::is_data(&refusal, &survey) {
            return Err(Failure::NotText("binary data").into());
        }
        // The second pass is not needed for writing, and so can look for the line to blame. Against
        // a reading that is itself in doubt, a mere doubt says nothing new.
        if let Some(trial) = decide::trial(&refusal, &survey, among)
            && let Err(Error::Refused(found)) = trial.carry_out(input, among, &mut io::sink())
            && !matches!(found.reason, Reason::Doubtful(..))
        {
            refusal = found;
        }
        Err(remedy::advise(refusal, self, &survey).into())
    }
}
