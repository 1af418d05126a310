//! The lenient reader: finds what a program on disk starts, across the files that it loads. What
//! differs between languages comes from their [`FileSpec`].

mod callbacks;
mod launches;
mod reachability;
mod references;
mod values;
mod variables;

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use super::Language;
pub(crate) use super::common::imports::Import;
use super::common::outline::Outline;
use super::spec::FileSpec;
use crate::budget::Budget;
use crate::source::{Location, SourceFile};
use crate::text::Text;
use launches::SpawnSites;
use reachability::Body;
use variables::Variables;

/// Whether files in a language are read here.
pub(crate) fn reads(language: Language) -> bool {
    language.spec().files.is_some()
}

/// One file of a program. It is parsed only once something in it matters.
pub(crate) struct Module {
    pub(crate) file: Rc<SourceFile>,
    pub(crate) imports: Vec<Import>,
    spec: &'static FileSpec,
    spawn_sites: OnceCell<SpawnSites>,
    outline: OnceCell<Outline>,
    variables: OnceCell<Variables>,
    /// The tokens that change the working folder.
    changes_of_folder: OnceCell<Vec<usize>>,
}

impl Module {
    pub(crate) fn new(language: Language, file: Rc<SourceFile>) -> Rc<Self> {
        let spec = language.spec().files.unwrap_or(&FileSpec::DEFAULT);
        let mut imports = (spec.imports)(&file.text);
        imports.sort_by_key(|it| it.at);
        Rc::new(Self {
            imports,
            file,
            spec,
            spawn_sites: OnceCell::new(),
            outline: OnceCell::new(),
            variables: OnceCell::new(),
            changes_of_folder: OnceCell::new(),
        })
    }
}

/// A token in one of a program's modules.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Site {
    module: usize,
    token: usize,
}

/// Something that a program may start.
pub(crate) struct Launch {
    /// The calls that hand the command on, and last the one that starts it.
    pub(crate) chain: Vec<Location>,
    /// A program with its arguments, or one command line.
    pub(crate) words: Vec<Text>,
    pub(crate) folder: Option<Text>,
    /// Whether it is only a literal that may flow into a command which is otherwise unknown.
    pub(crate) is_guess: bool,
}

/// A module that runs, with the ones that it loads.
pub(crate) struct Program<'a> {
    budget: &'a Budget,
    first: Rc<Module>,
    /// The first one included.
    pub(crate) modules: Vec<Rc<Module>>,
    /// The module that is loaded, the one that loads it, and which of its imports does.
    loads: BTreeSet<(usize, usize, usize)>,
    /// The bodies that are known to run, and known not to.
    reachable: RefCell<BTreeSet<Body>>,
    unreachable: RefCell<BTreeSet<Body>>,
}

impl<'a> Program<'a> {
    pub(crate) fn new(first: Rc<Module>, budget: &'a Budget) -> Self {
        Self {
            budget,
            modules: vec![first.clone()],
            first,
            loads: BTreeSet::new(),
            reachable: RefCell::default(),
            unreachable: RefCell::default(),
        }
    }

    /// Notes that `module` is loaded by the import with the index `import` in the module `importer`.
    pub(crate) fn link(&mut self, module: usize, importer: usize, import: usize) {
        self.loads.insert((module, importer, import));
    }

    fn module(&self, index: usize) -> &Module {
        self.modules.get(index).unwrap_or(&self.first)
    }

    fn text(&self, module: usize) -> &str {
        &self.module(module).file.text
    }

    fn outline(&self, module: usize) -> &Outline {
        let parse = || Outline::new(self.first.spec, self.text(module));
        self.module(module).outline.get_or_init(parse)
    }

    fn variables(&self, module: usize) -> &Variables {
        let find = || Variables::new(self.outline(module));
        self.module(module).variables.get_or_init(find)
    }

    fn importers(&self, module: usize) -> impl Iterator<Item = (usize, &Import)> {
        let loads = self.loads.range((module, 0, 0)..(module + 1, 0, 0));
        loads.filter_map(|&(_, importer, import)| {
            Some((importer, self.module(importer).imports.get(import)?))
        })
    }
}
