//! Holds the packs of gh, glab, kubectl and terraform to the help of the real programs.
//!
//! A wrong row can let a call through: if a pack takes the next word for an option's value and the
//! program does not, that word is an option which the gate never looked at.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::rc::Rc;
use std::{env, fs};

use serde::Deserialize;

use crate::sandbox::starts;

/// Without these the programs look for updates, and wait for a network that is not there.
const OFFLINE: [(&str, &str); 5] = [
    ("CHECKPOINT_DISABLE", "1"),
    ("GH_NO_UPDATE_NOTIFIER", "1"),
    ("GH_TELEMETRY", "false"),
    ("GLAB_CHECK_UPDATE", "false"),
    ("GLAB_SEND_TELEMETRY", "false"),
];

type Lists = BTreeMap<String, Vec<String>>;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Pack {
    commands: Lists,
    options: Options,
    spellings: Lists,
    synonyms: Lists,
    equal_forms: Lists,
    option_sets: Lists,
    presets: BTreeMap<String, Preset>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Options {
    plain: Vec<String>,
    valued: Vec<String>,
    other: Vec<String>,
    open: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Preset {
    shape: Vec<Shape>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Shape {
    command: String,
    options: Vec<String>,
    requires: Vec<String>,
}

impl Pack {
    fn shapes(&self) -> impl Iterator<Item = &Shape> {
        self.presets.values().flat_map(|it| &it.shape)
    }

    fn expand(&self, entries: &[String]) -> Vec<String> {
        let spelled = |entry: &String| match entry.strip_prefix('@') {
            Some(name) => self.expand(self.option_sets.get(name).unwrap()),
            None => vec![entry.clone()],
        };
        entries.iter().flat_map(spelled).collect()
    }
}

impl Shape {
    fn paths(&self) -> Vec<String> {
        paths(self.command.split(' ').skip(1))
    }
}

fn join(parent: &str, word: &str) -> String {
    format!("{parent} {word}").trim().to_owned()
}

/// Each way to choose among the words' alternatives.
fn paths<'a>(words: impl Iterator<Item = &'a str>) -> Vec<String> {
    let starts = starts(&words.collect::<Vec<_>>().join(" "));
    starts.iter().map(|it| it.trim().to_owned()).collect()
}

/// The help of one subcommand.
#[derive(Default)]
struct Page {
    commands: BTreeSet<String>,
    /// Each spelling of an option, with the line that describes it.
    options: BTreeMap<String, String>,
}

impl Page {
    fn read(text: &str) -> Self {
        let option = regex_lite::Regex::new(r"^(?:(-\w),? )?(--?[a-z][\w-]*)").unwrap();
        let (mut page, mut heading) = (Self::default(), String::new());
        for line in text.lines().filter(|it| !it.trim().is_empty()) {
            let entry = line.trim();
            let is_capitals = entry.chars().all(|it| it.is_ascii_uppercase() || it == ' ');
            if is_capitals || !line.starts_with([' ', '\t']) {
                let is_heading = is_capitals || entry.ends_with(':');
                heading = if is_heading { entry } else { "" }.to_lowercase();
            } else if heading.contains("commands") {
                let name = entry.split([' ', ':']).next();
                page.commands.extend(name.map(str::to_owned));
            } else if heading.contains("flags") || heading.contains("options") {
                let found = option.captures(entry);
                for name in found.iter().flat_map(|it| it.iter().skip(1).flatten()) {
                    let place = page.options.entry(name.as_str().to_owned());
                    place.or_insert_with(|| entry.to_owned());
                }
            }
        }
        page
    }
}

/// A real program, what it has answered, and where a pack disagrees.
struct Program {
    name: &'static str,
    file: PathBuf,
    answers: BTreeMap<String, Option<String>>,
    pages: BTreeMap<String, Rc<Page>>,
    /// Whether an option takes the next word, by the line that describes it.
    takes: BTreeMap<String, bool>,
    faults: Vec<String>,
}

impl Program {
    fn find(name: &'static str) -> Self {
        let folders = env::var_os("PATH").unwrap();
        let mut files = env::split_paths(&folders).map(|it| it.join(name));
        let file = files.find(|it| it.is_file());
        assert!(file.is_some(), "there is no {name}; use scripts/test");
        Self {
            name,
            file: file.unwrap(),
            answers: BTreeMap::new(),
            pages: BTreeMap::new(),
            takes: BTreeMap::new(),
            faults: Vec::new(),
        }
    }

    /// What it prints for these arguments in a sandbox, or `None` if it refuses them.
    fn run(&mut self, arguments: &str) -> Option<String> {
        if let Some(answer) = self.answers.get(arguments) {
            return answer.clone();
        }
        let inside = format!("/opt/{}", self.name);
        let mut command = Command::new("bwrap");
        command
            .args(["--unshare-all", "--die-with-parent", "--new-session"])
            .args(["--clearenv", "--setenv", "HOME", "/tmp"])
            .args(["--dev", "/dev", "--tmpfs", "/tmp", "--chdir", "/tmp"]);
        for path in ["/usr", "/lib", "/lib64"] {
            command.args(["--ro-bind-try", path, path]);
        }
        for (name, value) in OFFLINE {
            command.args(["--setenv", name, value]);
        }
        command.arg("--ro-bind").arg(&self.file).arg(&inside);
        command.arg(&inside).args(arguments.split_whitespace());
        let output = command.stdin(Stdio::null()).output().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(!errors.starts_with("bwrap:"), "{errors}");
        let text = format!("{}{errors}", String::from_utf8_lossy(&output.stdout));
        let answer = output.status.success().then_some(text);
        self.answers.insert(arguments.to_owned(), answer.clone());
        answer
    }

    fn help(&mut self, path: &str) -> Option<String> {
        self.run(&format!("{path} --help"))
    }

    fn title(&mut self, path: &str) -> Option<String> {
        Some(self.help(path)?.trim().lines().next()?.trim().to_owned())
    }

    /// The options that a subcommand has although its own help leaves them out.
    fn unlisted(&mut self, path: &str) -> String {
        match (self.name, path) {
            ("kubectl", _) => self.run("options").unwrap() + "  -h, --help=false:",
            ("terraform", "apply") => self.help("plan").unwrap(),
            ("terraform", "destroy") => self.help("apply").unwrap() + &self.help("plan").unwrap(),
            ("terraform", "") => "Options:\n  -h\n  -v".to_owned(),
            ("terraform", "plan" | "providers schema" | "state identities") => {
                "Options:\n  -json".to_owned()
            }
            ("terraform", "state show") => "Options:\n  -no-color".to_owned(),
            _ => String::new(),
        }
    }

    fn page(&mut self, path: &str) -> Rc<Page> {
        if let Some(page) = self.pages.get(path) {
            return Rc::clone(page);
        }
        let mut page = Page::read(&self.help(path).unwrap_or_default());
        // glab's usage of `snippet create` runs over two lines.
        page.commands.remove(self.name);
        let mut more = Page::read(&self.unlisted(path)).options;
        if self.name == "terraform" {
            more.extend(["-h", "-help"].map(|it| (it.to_owned(), it.to_owned())));
        }
        page.options = more.into_iter().chain(page.options).collect();
        Rc::clone(self.pages.entry(path.to_owned()).or_insert(Rc::new(page)))
    }

    /// Whether the help lists each word of the path. It lists no alias.
    fn is_listed(&mut self, path: &str) -> bool {
        let (parent, last) = path.rsplit_once(' ').unwrap_or(("", path));
        path.is_empty() || (self.is_listed(parent) && self.page(parent).commands.contains(last))
    }

    fn check_command(&mut self, path: &str) {
        let (parent, last) = path.rsplit_once(' ').unwrap_or(("", path));
        // For a word that is no subcommand they print the parent's help, or fail.
        let exists = path.is_empty()
            || self.page(parent).commands.contains(last)
            || (self.help(path).is_some() && self.help(path) != self.help(parent));
        if !exists {
            self.faults.push(format!("there is no `{path}`"));
        }
    }

    fn describe(&mut self, path: &str, option: &str) -> Option<String> {
        let shorter = option.strip_prefix('-').filter(|it| it.starts_with('-'));
        let name = shorter.filter(|_| self.name == "terraform");
        self.page(path).options.get(name.unwrap_or(option)).cloned()
    }

    fn takes_next_word(&mut self, path: &str, option: &str, line: &str) -> bool {
        let first = line.split("  ").next().unwrap_or_default();
        let is_switch = ["=true", "=false"].iter().any(|it| first.contains(it));
        if is_switch || self.name == "terraform" {
            // terraform prints its help before it reads any option, so it cannot be asked.
            return !is_switch && !path.is_empty() && first.contains(['=', ' ']);
        }
        if let Some(known) = self.takes.get(line) {
            return *known;
        }
        let takes = self.run(&format!("{path} --help {option}")).is_none();
        *self.takes.entry(line.to_owned()).or_insert(takes)
    }

    /// One of the subcommands must have the option, and each that does must read it as `entry` says.
    fn check_option(&mut self, paths: &[String], entry: &str) {
        let name = entry.split(['[', '=']).next().unwrap_or_default();
        let mut exists = false;
        for path in paths {
            let Some(line) = self.describe(path, name) else {
                continue;
            };
            exists = true;
            let is_valued = entry.contains('=') && !entry.ends_with("[=]");
            // Its listed values are harmless as operands, which is what they become after a space.
            let is_excused = entry == "--dry-run=client|server";
            if self.takes_next_word(path, name, &line) != is_valued && !is_excused {
                self.faults
                    .push(format!("`{path}` has no `{entry}`, but: {line}"));
            }
        }
        if !exists {
            self.faults.push(format!("none of {paths:?} has `{name}`"));
        }
    }

    fn check_commands(&mut self, pack: &Pack) {
        for (parent, words) in &pack.commands {
            self.check_command(parent);
            for word in words {
                self.check_command(&join(parent, word));
            }
            let page = self.page(parent);
            for word in page.commands.iter().filter(|it| !words.contains(it)) {
                self.faults
                    .push(format!("`{}` is missing", join(parent, word)));
            }
        }
    }

    fn check_global_options(&mut self, pack: &Pack) {
        let options = &pack.options;
        let groups = pack.commands.keys().filter(|it| !it.contains(' '));
        // gh and glab list `--repo` only below the top, where `-h` and `-v` may mean other things.
        let (groups, top) = (groups.cloned().collect::<Vec<_>>(), [String::new()]);
        for entry in &options.plain {
            self.check_option(&groups, entry);
        }
        for name in &options.valued {
            self.check_option(&top, &format!("{name}="));
        }
        for name in &options.other {
            self.check_option(&top, name);
        }
        let permitted = pack.shapes().filter(|it| it.requires.is_empty());
        let permitted: BTreeSet<String> = permitted.flat_map(Shape::paths).collect();
        let mut closed = Vec::from_iter(self.page("").commands.clone());
        // `terraform stacks` fetches its help from the network.
        closed.retain(|it| !permitted.contains(it) && it != "stacks");
        for entry in options.open.iter().filter(|it| *it != "*") {
            self.check_option(&closed, entry);
        }
    }

    fn check_spellings(&mut self, pack: &Pack) {
        for (path, groups) in &pack.spellings {
            let is_global = |it: &&String| path.is_empty() && !it.contains(' ');
            let mut places = vec![path];
            places.extend(pack.commands.keys().filter(is_global));
            for group in groups {
                let is_one_option = places.iter().any(|place| {
                    let lines = group.split(' ').map(|it| self.describe(place, it));
                    let lines: BTreeSet<_> = lines.collect();
                    lines.len() == 1 && !lines.contains(&None)
                });
                if !is_one_option {
                    self.faults
                        .push(format!("`{group}` is not one option of `{path}`"));
                }
            }
        }
    }

    /// Checks the words of a call, and returns its subcommands.
    fn check_form(&mut self, form: &str) -> Vec<String> {
        // What follows `api` is an address.
        let count = if form.starts_with("api ") {
            1
        } else {
            usize::MAX
        };
        let words = form.split(' ').take_while(|it| !it.starts_with('-'));
        let paths = paths(words.take(count));
        let options = form.split([' ', '|']).filter(|it| it.starts_with('-'));
        for path in &paths {
            self.check_command(path);
            for option in options.clone() {
                if self.describe(path, option).is_none() {
                    self.faults.push(format!("`{path}` has no `{option}`"));
                }
            }
        }
        paths
    }

    fn check_equal_forms(&mut self, pack: &Pack) {
        for (call, others) in &pack.equal_forms {
            let forms = others.iter().chain([call]);
            let paths: Vec<_> = forms.flat_map(|it| self.check_form(it)).collect();
            let (listed, aliases): (Vec<_>, Vec<_>) =
                paths.iter().partition(|it| self.is_listed(it));
            for alias in aliases {
                if !listed.iter().any(|it| self.title(it) == self.title(alias)) {
                    self.faults
                        .push(format!("`{alias}` is no alias of `{call}`"));
                }
            }
        }
    }

    fn check_synonyms(&mut self, pack: &Pack) {
        for (before, groups) in &pack.synonyms {
            // A group with a wildcard is of operands, which no help lists.
            for group in groups.iter().filter(|it| !it.contains('*')) {
                for start in paths(before.split(' ')) {
                    let calls = group.split(' ').map(|it| format!("{start} {it}"));
                    let titles: BTreeSet<_> = calls.map(|it| self.title(it.trim())).collect();
                    if titles.len() > 1 {
                        self.faults
                            .push(format!("`{group}` is not one command of `{start}`"));
                    }
                }
            }
        }
    }

    fn check_shapes(&mut self, pack: &Pack) {
        for shape in pack.shapes() {
            let paths = shape.paths();
            for path in &paths {
                self.check_command(path);
            }
            for entry in pack.expand(&shape.options).iter().filter(|it| *it != "*") {
                self.check_option(&paths, entry);
            }
        }
    }

    fn faults(&mut self, text: &str) -> Vec<String> {
        let pack: Pack = toml::from_str(text).unwrap();
        self.check_commands(&pack);
        self.check_global_options(&pack);
        self.check_spellings(&pack);
        self.check_synonyms(&pack);
        self.check_equal_forms(&pack);
        self.check_shapes(&pack);
        std::mem::take(&mut self.faults)
    }
}

/// The pack must agree with the program, and must no longer after any one of the `slips`, each of
/// which replaces a piece of its text.
#[track_caller]
fn check(name: &'static str, version_arguments: &str, slips: &[(&str, &str)]) {
    let file = format!("{}/packs/{name}.toml", env!("CARGO_MANIFEST_DIR"));
    let text = fs::read_to_string(file).unwrap();
    let mut program = Program::find(name);

    let number = regex_lite::Regex::new(r"\d+\.\d+\.\d+").unwrap();
    let version = |text: &str| number.find(text).unwrap().as_str().to_owned();
    let installed = version(&program.run(version_arguments).unwrap());
    assert_eq!(
        installed,
        version(&text),
        "use scripts/test for the pack's version of {name}"
    );

    let faults = program.faults(&text);
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
    for (right, wrong) in slips {
        let faults = program.faults(&text.replacen(right, wrong, 1));
        assert!(
            !faults.is_empty(),
            "{wrong} in place of {right} went unnoticed"
        );
    }
}

#[test]
fn the_pack_of_gh_agrees_with_its_help() {
    let slips = [
        (r#""revert", "#, ""),
        (r#""revert""#, r#""revert", "undo""#),
        ("--squash -s", "--squash -r"),
        (r#""--paginate""#, r#""--paginate=""#),
        (r#""--cache=""#, r#""--cache""#),
        ("create new", "create ls"),
    ];
    check("gh", "--version", &slips);
}

#[test]
fn the_pack_of_glab_agrees_with_its_help() {
    let slips = [
        (r#""--silent""#, r#""--silent=""#),
        (r#""--silent""#, r#""--slurp""#),
        ("token|work-items ls", "schedule ls"),
    ];
    check("glab", "--version", &slips);
}

#[test]
fn the_pack_of_kubectl_agrees_with_its_help() {
    let slips = [
        (r#""--validate[=]""#, r#""--validate=""#),
        (r#""-f", "-p""#, r#""-f=", "-p""#),
        (r#""--vmodule""#, r#""--disable-compression""#),
        (r#""--stdin""#, r#""--stdin=""#),
        ("replace --force", "replace --now"),
    ];
    check("kubectl", "version --client", &slips);
}

#[test]
fn the_pack_of_terraform_agrees_with_its_help() {
    let slips = [
        (r#""-refresh[=]""#, r#""-refresh=""#),
        (r#""--replace=""#, r#""--replace""#),
        ("-chdir[=]", "-chdir="),
        ("--out -out", "--out -lock"),
    ];
    check("terraform", "-version", &slips);
}
