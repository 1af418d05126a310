//! Routes by which text and its effects get around without the walk seeing them arrive.

use std::cell::LazyCell;

use super::Ledger;
use crate::analysis::Limited;
use crate::cause::Cause;
use crate::programs::is_plain;
use crate::rules::shapes::Place;
use crate::text::Text;

/// Each holds one text at most: that something is on it matters, and what is only evidence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Channel {
    /// A live mention that `$1`, `$_` and their like may hold.
    Ambient,
    /// A live mention in the environment, or in a file that a program may take for code.
    Stored,
    /// A live mention that may have been written to any file.
    Edited,
    /// A live mention in the name of a file that the command makes.
    FileName,
    /// What `exec <…` made the shell's input.
    ReplacedInput,
}

/// What happens somewhere in a command, and casts doubt on what the gate knows elsewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Flag {
    /// Some file is written or copied.
    MadeFile,
    /// Some file may be made executable.
    MadeExecutable,
    /// The command may choose a name, of a file or the like, that holds a quote or an operator.
    OddName,
    /// Variables were assigned by names that the gate cannot read.
    Clobbered,
    /// A function may have been removed.
    RemovedFunction,
    /// `IFS` was set, so words are cut at any character.
    Separators,
    /// `declare -i` was used, so assignments may be evaluated as arithmetic.
    Integers,
    /// The shell may be in a folder that the gate cannot name.
    Lost,
    /// A sourced file sets a variable that steers a guarded program.
    Steered,
    /// Files are removed whose names are computed, or come through a pipe.
    RemovedUnknown,
    /// A temporary file or folder is made.
    MadeScratch,
    /// A patch is applied that comes through a pipe.
    PipedPatch,
    /// A ref may be made whose name is computed.
    NamedUnknownRef,
    /// Refs may be fetched.
    Fetched,
    /// A setting may be changed that defines an alias, or that tells where a push goes.
    Aliased,
    Rerouted,
    /// A branch may be given another upstream.
    Retracked,
    /// Wildcards match the names that begin with a dot.
    MatchesHidden,
    /// PowerShell may add any argument to any call of a cmdlet.
    DefaultArguments,
}

impl Ledger<'_> {
    pub(crate) fn on(&mut self, channel: Channel) -> Vec<Text> {
        self.channels.read(&channel).to_vec()
    }

    pub(crate) fn is_on(&mut self, channel: Channel) -> bool {
        !self.channels.read(&channel).is_empty()
    }

    pub(crate) fn put(&mut self, channel: Channel, text: Text) {
        if !self.is_lenient && self.channels.count(&channel) == 0 {
            self.channels.add(channel, text);
        }
    }

    pub(crate) fn is_raised(&mut self, flag: Flag) -> bool {
        !self.flags.read(&flag).is_empty()
    }

    pub(crate) fn raise(&mut self, flag: Flag) {
        if !self.is_lenient {
            self.flags.add(flag, ());
        }
    }

    pub(crate) fn refuse_channel(&mut self, channel: Channel) -> Limited<()> {
        let mentions = self.on(channel);
        self.refuse_within_reach(&mentions)
    }

    pub(crate) fn refuse_within_reach(&mut self, texts: &[Text]) -> Limited<()> {
        let cause = Cause::MentionStored;
        texts
            .iter()
            .try_for_each(|text| self.account(text, None, cause).map(drop))
    }

    /// Notes that `texts` are put where an unknown program could find them.
    pub(crate) fn store(&mut self, texts: &[Text]) -> Limited<()> {
        self.store_on(Channel::Stored, texts)
    }

    pub(crate) fn store_on(&mut self, channel: Channel, texts: &[Text]) -> Limited<()> {
        if self.is_lenient {
            return Ok(());
        }
        for text in texts {
            let mut mentions = Vec::from_iter(self.allow_in(text, Place::Stored)?);
            mentions.extend(self.disguised_mention(text)?);
            mentions.extend(self.prose_named_in(text)?);
            for mention in mentions {
                self.put(channel, mention);
            }
        }
        Ok(())
    }

    pub(crate) fn note_prose(&mut self, key: &str, contents: &[Text]) -> Limited<()> {
        for content in contents {
            let mention = self.live_mention(content)?;
            if let Some(mention) = mention.or(self.disguised_mention(content)?) {
                self.prose.add(key.to_owned(), mention);
            }
        }
        Ok(())
    }

    /// The mentions in the prose files whose names occur anywhere in `text`.
    pub(crate) fn prose_named_in(&mut self, text: &Text) -> Limited<Vec<Text>> {
        self.budget.spend(self.prose.keys() * (text.len() + 1))?;
        let lower = LazyCell::new(|| text.as_str().to_lowercase());
        Ok(self
            .prose
            .read_where(|name| lower.contains(name))
            .cloned()
            .collect())
    }

    pub(crate) fn note_odd_name(&mut self, file: &Text) {
        if !self.is_lenient && !is_plain(file) {
            self.raise(Flag::OddName);
        }
    }

    pub(crate) fn note_file_name(&mut self, file: &Text) -> Limited<()> {
        self.note_odd_name(file);
        // Outside Windows a backslash is part of the name, and a shell that gets it takes it out.
        let name = file.tail(file.as_str().rfind('/').map_or(0, |it| it + 1));
        if let Some(mention) = self.live_mention(&name)?.or(self.disguised_mention(&name)?) {
            self.put(Channel::FileName, mention);
        }
        Ok(())
    }
}
