//! Python programs and what they are read as.

use crate::languages::{Language::Python, testing::check};

#[test]
fn reach_is_an_allow_list() {
    check(
        Python,
        "Prints",
        &[
            "print('os.system(1)') # subprocess é",
            "import re, ast; re.compile('a'); ast.literal_eval('§')",
            "import shutil; print(shutil.which('ls'))",
            "from os import path as p; print(p.join('a', 'b'))",
            "import os.path, sys; print(os.path.abspath(sys.argv[1]))",
            "import yaml; yaml.safe_load(open('a', 'rb', encoding='x'))",
            "s = '''a'b\n'''.replace('a', 'b'); print(f'{s!r:\">{3}} {{eval}}', dict(eval=1))",
            "import platform; platform.system()",
            "# coding: utf-8\nprint(__import__('json').dumps(1))",
        ],
    );
    check(
        Python,
        "Writes",
        &[
            "open('a', 'w')",
            "open('a', mode=m)",
            "f = open",
            "import re\nfor a in b: pass\nimport csv; open('a', 'w')",
            "import os; os.remove('a')",
            "from pathlib import Path; Path('a').write_text('b')",
            "import pathlib; pathlib.Path('a').open('w')",
        ],
    );
    check(
        Python,
        "Anything",
        &[
            "import requests",
            "open('csv.py', 'w').write(a); import csv",
            "f'{open(a, b).write(c)}'\nfrom csv import reader",
            "def f():\n  import csv\nopen(a, 'w'); f()",
            "def f(\n): import csv\nopen(a, 'w'); f()",
            "f = lambda: __import__('csv'); open(a, 'w'); f()",
            "import pickle; pickle.load(open('a', 'rb'))",
            "from . import a",
            "model.eval()",
            "import os; os.fork()",
            "x.__class__",
            "import sys; sys.path.insert(0, '.')",
            "getattr(x, 'y', 1)",
            "print(vars(x))",
            "import yaml; yaml.load(x)",
            "from math import *",
        ],
    );
}

#[test]
fn literal_commands_are_precise() {
    check(
        Python,
        "sh: ls -l",
        &[
            "import os; os.system('ls' \" -l\")",
            "from os import system as s; s('ls -l')",
            "import shutil; shutil.os.popen('ls -l')",
            "from glob import os as o\no \\\n.system('ls -l')",
            "import subprocess as s; s.run('ls -l', shell=True)",
            "import os; f'{os.system('ls -l')}'",
            "import os; rf'\\{1:{os.system(\"ls -l\")}}'",
        ],
    );
    check(
        Python,
        "[ls,§,…]",
        &[
            "import subprocess; subprocess.run(['ls', a, *b], check=True)",
            "from subprocess import (PIPE, Popen,)\nPopen(args=('ls', 'a' + b, *c))",
            "import os; os.execvp('ls', ['ls', a, *b])",
            "import asyncio; asyncio.create_subprocess_exec('ls', a, *b)",
        ],
    );
    check(
        Python,
        "sh: ls §",
        &[
            "import os; os.system(f'ls {a}')",
            "import os; os.system('ls §')",
        ],
    );
    check(
        Python,
        "[python3,-V]",
        &["import subprocess, sys; subprocess.call([sys.executable, '-V'])"],
    );
}

#[test]
fn anything_else_that_runs_is_unknown() {
    check(
        Python,
        "Unknown",
        &[
            "import os; os.system('l' + 's')",
            "import os; x = os",
            "import os; f = os.system",
            "import os; getattr(os, 'system')",
            "import os; os.__dict__",
            "import os; os.system.__call__('ls')",
            "from os import *",
            "import os as a\nif 0: import json as a",
            "exec(x)",
            "ｅval(x)",
            "if 0: from json import loads as eval\neval(x)",
            "__import__(x)",
            "m = __import__('os')",
            "__builtins__.eval(x)",
            "import re; re.enum.bltns.exec(x)",
            "import ctypes",
            "import pty",
            "import distutils.spawn as s",
            "import pickle, io; pickle.load(io.BytesIO(a))",
            "from pickle import Unpickler; import sys; Unpickler(sys.stdin.buffer)",
            "import pickle; getattr(pickle, 'loads')",
            "import sys; sys.breakpointhook()",
            "import antigravity",
            "from multiprocessing import util",
            "import sys; sys.modules['os']",
            "().__class__.__base__.__subclasses__()",
            "# coding: utf-7\n1",
            "#\rprint(1)",
            "import subprocess as s; s.run(['ls'], executable='x')",
            "import subprocess as s; s.run(['ls'], **k)",
            "import subprocess as s; s.run(['ls'] + a)",
            "import subprocess as s; s.run(['ls', 'a'], shell=True)",
            "import subprocess as s; s.run(['ls' for a, b in c])",
            &"f'{".repeat(100),
        ],
    );
}
