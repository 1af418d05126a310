//! What Python's modules, functions and attributes can do.

use crate::languages::Reach::{self, Anything, Prints, Writes};
use crate::languages::common::words::Table;
use crate::names::Names;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Meaning {
    Reaches(Reach),
    /// It evaluates text, starts something that is not followed here, or leads to what can.
    Opaque,
    /// It leads to everything, but is harmless to look at.
    Mirror,
    /// A function that gives such a value.
    GivesMirror,
    /// It evaluates its first argument.
    Evaluates,
    /// A module whose members differ, so it must not be passed around as a value.
    Mixed,
    /// Its first argument is a shell command.
    Shell,
    /// It takes the arguments of `subprocess.Popen`.
    Popen,
    /// Its arguments are a program and that program's arguments.
    Arguments,
    /// It takes a program, then a list or more arguments, the first of which is only a label.
    Exec,
    /// It opens a file in the mode that its second argument gives.
    Open,
    /// It imports the module that its argument names.
    Import,
    /// It gets the attribute that its second argument names.
    Getattr,
    /// A table of attributes, opaque once something is looked up in it.
    Namespace,
    /// It runs what a stream tells it to, which is opaque unless the stream is a file.
    Unpickles,
}

use Meaning::{
    Arguments, Evaluates, Exec, Getattr, GivesMirror, Import, Mirror, Mixed, Namespace, Opaque,
    Open, Popen, Reaches, Shell, Unpickles,
};

pub(super) const SHELL: Names = Names(
    "os.system os.popen subprocess.getoutput subprocess.getstatusoutput
    asyncio.create_subprocess_shell",
);
pub(super) const POPEN: Names = Names(
    "subprocess.run subprocess.call subprocess.check_call subprocess.check_output subprocess.Popen",
);
pub(super) const ARGUMENTS: Names = Names("asyncio.create_subprocess_exec");
pub(super) const EXEC: Names = Names(
    "os.execl os.execlp os.execv os.execve os.execvp os.execvpe os.posix_spawn os.posix_spawnp",
);

/// Modules and their members. The longest listed prefix of a path decides, and an unlisted path can
/// do anything.
pub(super) const PATHS: &Table<Meaning> = &[
    (
        Reaches(Prints),
        "__future__ array ast base64 binascii bisect calendar cmath codecs collections colorsys \
         configparser contextlib copy csv datetime decimal difflib errno fnmatch fractions \
         functools glob hashlib heapq hmac html io itertools json keyword math operator pathlib \
         pprint random re secrets shlex stat statistics string struct textwrap time tomllib \
         unicodedata urllib.parse uuid.uuid4 zlib zoneinfo yaml.safe_load yaml.safe_load_all \
         yaml.safe_dump yaml.dump yaml.YAMLError shutil.which platform.system \
         platform.python_version os.path os.environ os.getenv os.getcwd os.listdir os.scandir \
         os.walk os.stat os.lstat os.sep os.linesep os.pathsep os.name os.readlink os.access \
         os.getpid os.fspath os.X_OK os.R_OK sys.argv sys.stdin sys.stdout sys.stderr sys.exit \
         sys.version sys.version_info sys.platform sys.executable sys.maxsize",
    ),
    (
        Reaches(Writes),
        "fileinput gzip shutil tarfile tempfile zipfile os.makedirs os.mkdir os.remove os.unlink \
         os.rmdir os.rename os.replace os.chmod os.utime os.symlink os.link os.chdir",
    ),
    (
        Mixed,
        "os sys subprocess asyncio importlib builtins pickle marshal distutils",
    ),
    (
        Opaque,
        "ctypes _ctypes cffi code codeop pdb bdb runpy timeit cProfile profile pty pipes pexpect \
         sh plumbum invoke commands webbrowser _posixsubprocess _winapi \
         pickle.loads marshal.loads yaml.unsafe_load pydoc pkgutil.resolve_name os.spawnl \
         os.spawnle os.spawnlp os.spawnlpe os.spawnv os.spawnve os.spawnvp os.spawnvpe \
         os.startfile os.execle os.execlpe os._execvpe os._spawnvef subprocess._fork_exec \
         antigravity _pickle cPickle pickle._loads dill.loads cloudpickle.loads distutils.spawn \
         distutils.ccompiler distutils.unixccompiler distutils.cmd distutils.command \
         setuptools._distutils multiprocessing.util mailcap _osx_support _aix_support \
         _bootsubprocess",
    ),
    (Mirror, "sys.modules"),
    (GivesMirror, "sys._getframe"),
    (Shell, SHELL.0),
    (Popen, POPEN.0),
    (Arguments, ARGUMENTS.0),
    (Exec, EXEC.0),
    (
        Unpickles,
        "pickle.load pickle._load pickle.Unpickler pickle._Unpickler marshal.load dill.load \
         cloudpickle.load joblib.load",
    ),
    (Open, "io.open codecs.open"),
    (Import, "importlib.import_module importlib.__import__"),
];

/// Names that lead to a stream whose content the command itself may supply.
pub(super) const STREAMS: Names = Names(
    "BytesIO StringIO stdin __stdin__ fdopen pipe mmap memfd_create \
    makefile SpooledTemporaryFile TemporaryFile readline",
);

/// Modules that are harmless to import although only some of their members are listed.
pub(super) const PARTLY_LISTED: Names = Names("yaml platform uuid");

/// Opaque modules that are single files, so that a module inside one belongs to the project.
pub(super) const NO_PACKAGES: Names = Names("code commands pipes profile");

/// Other modules hold these as attributes, as in `shutil.os`, so a path starts anew at each.
pub(super) const ROOTS: &Table<&str> = &[
    ("os", "os _os posix nt"),
    ("sys", "sys _sys"),
    ("subprocess", "subprocess"),
    ("importlib", "importlib"),
    ("builtins", "builtins _builtins bltns __builtins__"),
];

/// The built-ins that do more than compute and print. A `case` pattern gets attributes without
/// a dot.
pub(super) const BUILTINS: &Table<Meaning> = &[
    (Opaque, "execfile breakpoint"),
    (Evaluates, "eval exec"),
    (Mirror, "__loader__ __spec__"),
    (GivesMirror, "globals locals"),
    (Reaches(Anything), "compile help license setattr case"),
    (Open, "open"),
    (Import, "__import__"),
    (Getattr, "getattr"),
    (Namespace, "vars"),
];

/// Attributes that matter on any object. An unlisted one that starts with `_` can do anything.
pub(super) const ATTRIBUTES: &Table<Meaning> = &[
    (
        Reaches(Prints),
        "__name__ __doc__ __file__ __version__ __init__",
    ),
    (
        Reaches(Writes),
        "write_text write_bytes touch mkdir rmdir unlink rename chmod symlink_to hardlink_to \
         link_to copy_into move move_into FileIO",
    ),
    (
        Reaches(Anything),
        "eval exec inspect warnings linecache types abc enum singledispatch singledispatchmethod \
         update_wrapper wraps get_field obj gi_frame gi_code cr_frame ag_frame tb_frame",
    ),
    (
        Opaque,
        "__getattribute__ __import__ attrgetter methodcaller FunctionType CodeType \
         get_type_hints subprocess_exec subprocess_shell create_subprocess_exec \
         create_subprocess_shell Popen popen check_output check_call getoutput breakpointhook \
         __breakpointhook__ spawnv_passfds IMAP4_stream _get_command_stdout",
    ),
    (
        Mirror,
        "__globals__ __self__ __code__ __loader__ __spec__ f_globals f_builtins f_locals",
    ),
    (GivesMirror, "__subclasses__"),
    (Namespace, "__dict__"),
];
