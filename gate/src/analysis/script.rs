//! The part of a file on disk that is being walked.

use std::rc::Rc;

use crate::source::{Location, SourceFile};
use crate::text::{Span, Text};

#[derive(Clone)]
pub(super) struct Script {
    pub(super) file: Rc<SourceFile>,
    /// The arguments of the file, or of the function in it.
    pub(super) handed: Vec<Text>,
    /// Where the text stands in the file, if its origins do not tell.
    pub(super) offset: Option<usize>,
    /// The places that lead here within this walk.
    pub(super) chain: Vec<Location>,
    pub(super) part: Part,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Shell,
    Recipe,
    /// A call that a program in another language makes.
    Launch,
}

impl Script {
    pub(super) fn new(file: &Rc<SourceFile>, handed: &[Text], chain: Vec<Location>) -> Self {
        Self {
            file: file.clone(),
            handed: handed.to_vec(),
            offset: None,
            chain,
            part: Part::Shell,
        }
    }

    /// Text that was put together from what stands at `location`.
    pub(super) fn at(location: &Location, chain: Vec<Location>) -> Self {
        Self {
            offset: Some(location.offset),
            ..Self::new(&location.file, &[], chain)
        }
    }

    pub(super) fn chain_to(&self, site: Span) -> Vec<Location> {
        let here = self.file.at(self.offset.unwrap_or(site.start));
        [self.chain.as_slice(), &[here]].concat()
    }
}
