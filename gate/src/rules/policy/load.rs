//! Finds the policy in force: the user's file, its sections, and the projects' own files.

use std::io::ErrorKind;

use super::errors::{PolicyError, located};
use super::file::{self, PolicyFile};
use super::settings::Settings;
use super::{Policy, Preset};
use crate::files::{Files, real_path};
use crate::path::{Path, Platform, in_home};
use crate::resolver::Resolver;
use crate::rules::hosts::PROJECT_VARIABLE;
use crate::rules::packs::{self, PACKS, Pack};

const PROJECT_FILE: &str = ".shellgate.toml";
const USUAL_FILE: &str = "policy.toml";
const PACK_FOLDER: &str = "packs";
const MAX_BYTES: usize = 1 << 18;

impl Policy {
    /// The policy in force in the working folder of `files`.
    ///
    /// `choice` is a preset's name or the path of a file, and takes the place of the user's own
    /// file. A project's `.shellgate.toml` tightens either.
    ///
    /// # Errors
    ///
    /// If a file cannot be read or is not a valid policy, or `choice` names nothing.
    pub fn load(choice: Option<&str>, files: &dyn Files) -> Result<Self, PolicyError> {
        let mut loader = Loader::new(files);
        let mut own_paths = usual_folders(loader.resolver);
        let has_file =
            |it: &&Path| own_paths.len() > 1 && files.find(&it.join(USUAL_FILE)).is_some();
        let usual = own_paths.iter().find(has_file).or(own_paths.first());
        let usual_file = usual.map(|folder| folder.join(USUAL_FILE));
        loader.pack_folder = usual.map(|it| it.join(PACK_FOLDER));
        own_paths.extend(usual_file.clone());

        let mut settings = match (choice, choice.and_then(Preset::named)) {
            (_, Some(preset)) => {
                loader.origins.push("from the chosen preset".to_owned());
                Settings {
                    preset,
                    ..Settings::default()
                }
            }
            (Some(choice), None) => {
                let path = loader.resolve(&loader.resolver.working_folder(), choice);
                let problem =
                    "there is no such file, and the presets are never, read-only, everyday and any";
                loader.pack_folder = Some(path.parent().join(PACK_FOLDER));
                let file = loader
                    .read(&path)?
                    .ok_or_else(|| unreadable(choice, problem))?;
                own_paths.push(path.clone());
                loader.users_settings(&path, &file)
            }
            (None, None) => loader.usual_settings(usual_file.as_deref())?,
        };
        loader.tighten(&mut settings)?;

        let mut missing = Vec::new();
        // Where there is no folder of packs, one look tells where each would be.
        if let Some(folder) = loader.pack_folder.filter(|_| !loader.pack_files.is_empty()) {
            let named = |folder: Path| loader.pack_files.iter().map(move |it| folder.join(it));
            if files.find(&folder).is_some() {
                own_paths.extend(named(folder));
            } else {
                missing.extend(named(real_path(files, &folder)).chain(named(folder)));
            }
        }
        // The file may be a link into a folder of dotfiles.
        own_paths.extend(own_paths.clone().iter().map(|it| real_path(files, it)));
        own_paths.append(&mut missing);
        Ok(Self {
            own_paths,
            origins: loader.origins,
            ..Self::new(settings)
        })
    }
}

/// Where the user's policy may be. The first that has one counts.
fn usual_folders(resolver: Resolver<'_>) -> Vec<Path> {
    let home = || Some(resolver.folder_in("HOME")?.join(".config"));
    let config = resolver.folder_in("XDG_CONFIG_HOME").or_else(home);
    let is_windows = resolver.platform == Platform::Windows;
    let roaming = is_windows.then(|| resolver.folder_in("APPDATA")).flatten();
    let folders = config.into_iter().chain(roaming);
    folders.map(|it| it.join("shellgate")).collect()
}

fn unreadable(path: &str, problem: &str) -> PolicyError {
    PolicyError {
        path: path.to_owned(),
        line: None,
        problem: problem.to_owned(),
    }
}

struct Loader<'a> {
    files: &'a dyn Files,
    resolver: Resolver<'a>,
    /// Where the session began. The agent cannot shed a rule by leaving it.
    project: Path,
    working_folder: Path,
    origins: Vec<String>,
    /// Where the user's own packs are, and the files that were looked for there.
    pack_folder: Option<Path>,
    pack_files: Vec<String>,
}

impl<'a> Loader<'a> {
    fn new(files: &'a dyn Files) -> Self {
        let resolver = Resolver::among(files);
        let working_folder = real_path(files, &resolver.working_folder());
        let project = resolver.folder_in(PROJECT_VARIABLE);
        Self {
            files,
            resolver,
            project: project.map_or_else(|| working_folder.clone(), |it| real_path(files, &it)),
            working_folder,
            origins: Vec::new(),
            pack_folder: None,
            pack_files: Vec::new(),
        }
    }

    fn read(&mut self, path: &str) -> Result<Option<PolicyFile>, PolicyError> {
        let bytes = self.bytes(path)?;
        let mut find_pack = |name: &str| {
            self.pack(name)
                .map_err(|it| format!("its pack is broken: {it}"))
        };
        let file =
            bytes.map(|bytes| located(path, &bytes, |text| file::read(text, &mut find_pack)));
        file.transpose()
    }

    /// The user's own pack comes first, so that a later release's cannot take its place.
    fn pack(&mut self, name: &str) -> Result<Option<&'static Pack>, PolicyError> {
        if let Some(folder) = self
            .pack_folder
            .as_ref()
            .filter(|_| name != packs::MAIN.name)
        {
            let file = format!("{name}.toml");
            let path = folder.join(&file);
            self.pack_files.push(file);
            if let Some(bytes) = self.bytes(&path)? {
                return located(&path, &bytes, |text| packs::own::read(name, text)).map(Some);
            }
        }
        Ok(PACKS.iter().find(|it| it.is_called(name)))
    }

    fn bytes(&self, path: &str) -> Result<Option<Vec<u8>>, PolicyError> {
        match self.files.read(path, MAX_BYTES + 1) {
            Ok(bytes) if bytes.len() > MAX_BYTES => {
                Err(unreadable(path, "it is over 256 KiB long"))
            }
            Ok(bytes) => Ok(Some(bytes)),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(unreadable(path, &format!("it cannot be read: {error}"))),
        }
    }

    /// Where a path that the user wrote leads.
    fn resolve(&self, folder: &Path, written: &str) -> Path {
        match in_home(written).zip(self.resolver.folder_in("HOME")) {
            Some((rest, home)) => self.resolver.likeliest(&home, rest),
            None => self.resolver.likeliest(folder, written),
        }
    }

    fn usual_settings(&mut self, path: Option<&str>) -> Result<Settings, PolicyError> {
        let Some(path) = path else {
            self.origins
                .push("the default, as there is no home folder".to_owned());
            return Ok(Settings::default());
        };
        let Some(file) = self.read(path)? else {
            self.origins
                .push(format!("the default, as there is no {path}"));
            return Ok(Settings::default());
        };
        Ok(self.users_settings(path, &file))
    }

    fn users_settings(&mut self, path: &str, file: &PolicyFile) -> Settings {
        self.origins.push(format!("from {path}"));
        let mut settings = self.settings_for(&self.project.clone(), file);
        if self.working_folder != self.project {
            settings.intersect(self.settings_for(&self.working_folder.clone(), file));
        }
        settings
    }

    /// The file's general part, and each section that holds `folder`, the innermost last.
    fn settings_for(&mut self, folder: &Path, file: &PolicyFile) -> Settings {
        let real = |base: &Path, written: &str| real_path(self.files, &self.resolve(base, written));
        let sections = file
            .projects
            .iter()
            .map(|(root, layer)| (real(&Path::new("/"), root), layer));
        let mut sections: Vec<_> = sections
            .filter(|(root, _)| folder.is_inside(root))
            .collect();
        sections.sort_by_key(|(root, _)| root.len());

        let mut settings = Settings::default();
        let general = (self.project.clone(), &file.general);
        for (root, layer) in [&general].into_iter().chain(&sections) {
            let mut layer = (*layer).clone();
            layer.trusted = layer
                .trusted
                .iter()
                .map(|it| real(root, it).into())
                .collect();
            settings.apply(layer);
        }
        for (root, _) in sections {
            let origin = format!("from its section for {root}");
            self.origins.retain(|it| *it != origin);
            self.origins.push(origin);
        }
        settings
    }

    fn tighten(&mut self, settings: &mut Settings) -> Result<(), PolicyError> {
        let above = self
            .project
            .ancestors()
            .filter(|it| !self.working_folder.is_inside(it));
        let folders: Vec<Path> = self.working_folder.ancestors().chain(above).collect();
        // A file further in cannot undo what one further out says.
        for path in folders.iter().rev().map(|folder| folder.join(PROJECT_FILE)) {
            let Some(file) = self.read(&path)? else {
                continue;
            };
            let mut ignored = settings.tighten(file.general);
            ignored.extend((!file.projects.is_empty()).then_some("project"));
            self.origins.push(match ignored.join(", ") {
                keys if keys.is_empty() => format!("tightened by {path}"),
                keys => format!("tightened by {path}, whose looser values are ignored: {keys}"),
            });
        }
        Ok(())
    }
}
