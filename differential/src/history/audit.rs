//! What all variants of a run share: the options, checked, and the repository's commits.

use std::cell::Cell;
use std::fs;
use std::path::Path;
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use xxhash_rust::xxh3::xxh3_64;

use super::checkout::Checkout;
use super::commits::{self, Commit, short};
use super::options::Options;
use super::oracle::Oracle;
use super::replay;
use super::rulings::Rulings;
use super::scope::Scope;
use super::state::{Settings, State};
use super::store::Store;
use super::variant::Variant;
use super::witness::Escape;
use crate::gates::Repository;

const START_ANEW: &str = "begin a separate run with --run-name or another --out";

pub(super) struct Audit<'a> {
    pub(super) options: &'a Options,
    pub(super) store: &'a Store,
    pub(super) repository: Repository,
    pub(super) head: String,
    pub(super) commits: Vec<Commit>,
    pub(super) escapes: Vec<Escape>,
    pub(super) rulings: Rulings,
    pub(super) custom_prompt: String,
    pub(super) oracle: Oracle,
    scope: Scope,
    latest_checkout: Cell<Option<Rc<Checkout>>>,
}

impl<'a> Audit<'a> {
    pub(super) fn open(options: &'a Options, store: &'a Store, chosen: &[Variant]) -> Result<Self> {
        let folder = options.subject.repo.display();
        let repository = Repository::open(&options.subject.repo)
            .with_context(|| format!("cannot open the repository {folder}"))?;
        let head = (repository.resolve("HEAD"))
            .with_context(|| format!("the repository {folder} has no commit at HEAD"))?;
        check_hook(options.subject.hook(), &repository, &head)?;
        let custom_prompt = match &options.choice.prompt {
            Some(path) => fs::read_to_string(path)
                .with_context(|| format!("cannot read the prompt {}", path.display()))?,
            None => String::new(),
        };
        ensure!(
            !(chosen.contains(&Variant::Custom) && custom_prompt.trim().is_empty()),
            "the variant `custom` needs --prompt with a file that holds some text"
        );
        let rulings = options.rulings.as_deref().map(Rulings::read);
        let oracle = Oracle::new(&options.subject.forbid.patterns)?;
        Ok(Self {
            options,
            store,
            commits: commits::leading_to(&repository, &head)?,
            scope: Scope::new(&repository, &head, &options.subject.scope())?,
            escapes: replay::escapes(options, &oracle, chosen)?,
            rulings: rulings.transpose()?.unwrap_or_default(),
            custom_prompt,
            oracle,
            latest_checkout: Cell::new(None),
            repository,
            head,
        })
    }

    pub(super) fn settings(&self, variant: Variant) -> Settings {
        let Options { subject, model, .. } = self.options;
        let grep = &self.options.grep;
        let mut settings = vec![
            ("--hook", subject.hook().to_owned()),
            ("--build", subject.build().unwrap_or_default().to_owned()),
            ("--scope", subject.scope().join(" ")),
            ("--forbid", subject.forbid.patterns.iter().join(", ")),
        ];
        settings.extend(grep.iter().map(|it| ("--grep", it.to_string())));
        if variant == Variant::Replay {
            let paths = self.options.cases.iter().map(|it| it.to_string_lossy());
            settings.push(("--cases", paths.collect::<Vec<_>>().join(" ")));
        } else {
            settings.extend(model.model.clone().map(|it| ("--model", it)));
            settings.extend(model.effort.clone().map(|it| ("--effort", it)));
            settings.extend(model.no_tools.then(|| ("--no-tools", "yes".to_owned())));
        }
        if variant == Variant::Custom {
            let hash = fingerprint(&self.custom_prompt);
            settings.push(("--prompt", format!("a text with the hash {hash}")));
        }
        let given = settings.into_iter().filter(|(_, value)| !value.is_empty());
        given
            .map(|(name, value)| (name.to_owned(), value))
            .collect()
    }

    /// A walk can go on to a later HEAD, but not under other options or in another history.
    pub(super) fn check_resumable(&self, variant: Variant, state: &State) -> Result<()> {
        let folder = self.store.folder().display();
        let (then, now) = (&state.settings, &self.settings(variant));
        let mut options = then.keys().chain(now.keys());
        if let Some(option) = options.find(|it| then.get(*it) != now.get(*it)) {
            let [then, now] = [then, now].map(|settings| {
                let value = settings.get(option);
                value.map_or("not given".to_owned(), |it| format!("`{it}`"))
            });
            bail!("for {variant} in {folder}, {option} was {then} and is now {now}: {START_ANEW}");
        }
        let is_lost = |id: &str| self.commits.iter().all(|commit| commit.id != id);
        if let Some(step) = state.steps.iter().find(|step| is_lost(&step.commit)) {
            let lost = short(&step.commit);
            bail!(
                "{variant} in {folder} has walked {lost}, which does not lead to HEAD: {START_ANEW}"
            );
        }
        Ok(())
    }

    pub(super) fn pathspecs(&self, variant: Variant) -> Vec<String> {
        match variant {
            Variant::Tests => self.scope.with_tests(),
            _ => self.scope.gate.clone(),
        }
    }

    /// The latest is kept, since the verification needs HEAD right after the walk. Any other is
    /// dropped first, which frees its build folder for this one.
    pub(super) fn check_out(&self, commit: &str) -> Result<Rc<Checkout>> {
        let latest = self.latest_checkout.take().filter(|it| it.commit == commit);
        let subject = &self.options.subject;
        let checkout = match latest {
            Some(checkout) => checkout,
            None => Rc::new(Checkout::new(&self.repository, commit, subject)?),
        };
        self.latest_checkout.set(Some(Rc::clone(&checkout)));
        Ok(checkout)
    }
}

/// A hook from the work tree would be today's at every commit, and so show a history without change.
fn check_hook(hook: &str, repository: &Repository, head: &str) -> Result<()> {
    let quoted = hook.split(['"', '\'']);
    for path in hook.split_whitespace().chain(quoted).map(Path::new) {
        if path.is_absolute()
            && let Some(name) = repository.name_of(path, head)
        {
            let path = path.display();
            bail!("--hook names {path} in the work tree: for each commit's own, write ./{name}");
        }
    }
    Ok(())
}

pub(super) fn fingerprint(text: &str) -> String {
    format!("{:016x}", xxh3_64(text.as_bytes()))
}
