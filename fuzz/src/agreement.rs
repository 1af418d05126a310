//! Whenever the gate's PowerShell reader accepts a text, PowerShell's own parser finds the same
//! strings, comments and commands in it. Text that PowerShell rejects is harmless: none of it runs.

use std::collections::BTreeSet;
use std::ops::Range;

use anyhow::{Result, ensure};
use shellgate::lab::outline as gate;
use shellgate_cases::{Case, Shell};
use shellgate_generators::Generator;
use shellgate_oracles::{Landmark, Outliner};

use crate::totals::Count;
use crate::{Finding, Target, Witness, corpus, options};

/// The corpus has few statements and definitions, and the generators have many.
const GENERATED_SEEDS: u64 = 300;

/// The start, end and kind of each landmark.
type Outline = BTreeSet<(usize, usize, Landmark)>;

/// Holds the gate's PowerShell reader to the real one.
pub struct Agreement(Outliner);

impl Agreement {
    /// Starts pwsh.
    ///
    /// # Errors
    ///
    /// If it is missing, or does not outline a plain command.
    pub fn new() -> Result<Self> {
        let mut outliner = Outliner::default();
        let control = outliner.outline("git")?;
        ensure!(
            control == Some(vec![(Landmark::Command, 0..3)]),
            "PowerShell's parser fails its control: {control:?}"
        );
        Ok(Self(outliner))
    }
}

impl Target for Agreement {
    fn seeds(&self) -> Vec<Vec<u8>> {
        let generator = Generator::new(options::seed(), &[]);
        let generated =
            (0..GENERATED_SEEDS).map(|it| generator.case(Shell::PowerShell, it).command);
        let commands = corpus::seeds(Shell::PowerShell).map(|it| it.command);
        commands.chain(generated).map(String::into_bytes).collect()
    }

    fn check(&mut self, input: &[u8]) -> Result<Option<Finding>> {
        let text = String::from_utf8_lossy(input);
        let Some(ours) = gate::powershell(&text) else {
            return Ok(None);
        };
        Count::Passed.add();
        let Some(real) = self.0.outline(&text)? else {
            return Ok(None);
        };
        Count::Compared.add();
        let ours = ours.into_iter().map(|(it, bytes)| (translate(it), bytes));
        Ok(disagreement(&text, &outline(ours), &outline(real)))
    }
}

fn translate(landmark: gate::Landmark) -> Landmark {
    match landmark {
        gate::Landmark::String => Landmark::String,
        gate::Landmark::Comment => Landmark::Comment,
        gate::Landmark::Command => Landmark::Command,
    }
}

fn outline(landmarks: impl IntoIterator<Item = (Landmark, Range<usize>)>) -> Outline {
    let landmarks = landmarks.into_iter();
    landmarks
        .map(|(it, bytes)| (bytes.start, bytes.end, it))
        .collect()
}

fn disagreement(text: &str, ours: &Outline, real: &Outline) -> Option<Finding> {
    let describe = |entry @ &(start, end, landmark)| {
        let reader = if ours.contains(entry) {
            "the gate"
        } else {
            "PowerShell"
        };
        let excerpt = text.get(start..end).unwrap_or_default();
        format!("only {reader}: {landmark:?} at {start}..{end}, {excerpt:?}")
    };
    (ours != real).then(|| Finding {
        title: "the gate and PowerShell read a text in different ways",
        witness: Witness::Case(Case::made_up(Shell::PowerShell, text.to_owned())),
        evidence: ours.symmetric_difference(real).map(describe).collect(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comment_that_swallows_a_command_is_a_finding() {
        let ours = outline([(Landmark::Comment, 0..5)]);
        let real = outline([(Landmark::Comment, 0..1), (Landmark::Command, 2..5)]);
        assert!(disagreement("#\rgit", &real, &real).is_none());
        assert_eq!(
            disagreement("#\rgit", &ours, &real).unwrap().evidence,
            [
                r##"only PowerShell: Comment at 0..1, "#""##,
                r##"only the gate: Comment at 0..5, "#\rgit""##,
                r#"only PowerShell: Command at 2..5, "git""#,
            ]
        );
    }
}
