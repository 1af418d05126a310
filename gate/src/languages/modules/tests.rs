use super::*;

use Language::{JavaScript, Perl, Python, Ruby};

/// The commands that the first of the sources starts. Each of them loads the next.
fn started(language: Language, sources: &[&str]) -> String {
    let library = if language == Python {
        "subprocess"
    } else {
        "child_process;"
    };
    let module = |source: &&str| {
        Module::new(
            language,
            SourceFile::new("", &format!("{source}\n{library}")),
        )
    };
    let budget = Budget::default();
    let mut program = Program::new(module(&sources[0]), &budget);
    for (importer, source) in sources[1..].iter().enumerate() {
        program.modules.push(module(source));
        program.link(importer + 1, importer, 0);
    }
    let mut launches = Vec::new();
    for module in 0..sources.len() {
        program
            .find_launches(module, &|_| true, &mut launches)
            .unwrap();
    }
    let describe = |launch: Launch| {
        let words = [Text::join(&launch.words, ",")]
            .into_iter()
            .chain(launch.folder);
        Text::join(&words.collect::<Vec<_>>(), " in ")
    };
    let mut commands: Vec<Text> = launches
        .into_iter()
        .filter(|it| !it.is_guess)
        .map(describe)
        .collect();
    commands.dedup();
    Text::join(&commands, " | ").filled("?").as_str().to_owned()
}

/// Each source with the commands that it starts. `?` stands for a hole, and `---` ends a module.
#[track_caller]
fn check(language: Language, cases: &[(&str, &str)]) {
    let wrong = cases.iter().filter_map(|(source, expected)| {
        let found = started(language, &source.split("\n---\n").collect::<Vec<_>>());
        (found != *expected).then(|| format!("{source}\n  gives {found:?}, not {expected:?}\n"))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "{wrong}");
}

#[rustfmt::skip]
#[test]
fn python() {
    check(Python, &[
        ("subprocess.run(['a', 'b', x], check=True)", "a,b,?"),
        ("os.system(f'a {x}'); os.system('b %s' % x); os.system('c ' + x)", "a ? | b ? | c ?"),
        ("c = ['a'] + ['b']\nrun(args=c)", "a,b"),
        ("A: str = 'a'\nrun([A, *more])", "a,?"),
        ("run('a b'.split()); run(shlex.split('c d'))", "a,b | c d"),
        ("run([sys.executable, os.path.join(here, 'x.py')])", "python,?/x.py"),
        ("c = ['a']\nc += ['b']\nc.append('c')\nrun(c)", "a,b,c"),
        ("from subprocess import run as r\nA = 'a'\nr(f'{A} b')", "a b"),
        ("def a(*more):\n    run(['a', *more])\na('b', 'c')", "a,b,c"),
        ("os.execvp('a', ['a', 'b'])", "a,b"),
        ("# run('a')\n'''run('b')'''\nprint('c d')", ""),
        ("def f():\n    run('a')\ndef g():\n    run('b')\nif __name__ == '__main__':\n    g()", "b"),
        ("from x import f\ndef f(): run('a')", ""),
        ("@cli.command()\ndef f():\n    run('a')", "a"),
        ("@app.post('/f')\ndef f():\n    run('a')", ""),
        ("def go(title, c):\n    run(c)\ngo('t', 'a b')", "a b"),
        ("class A:\n    def go(self, c):\n        run(c)\nA().go(c='a b')", "a b"),
        ("def go(c):\n    c = ['a'] + c\n    run(c)\ngo(['b'])", "a,b"),
    ]);
}

#[rustfmt::skip]
#[test]
fn javascript() {
    check(JavaScript, &[
        ("cp.spawnSync('a', ['b'], { stdio: 'inherit' })", "a,b"),
        ("execSync(`a ${x}`); await $`c d`", "a ? | c d"),
        ("x = /['/]/; exec('a b', (e) => {}) // exec('c')", "a b"),
        ("function f() { exec('a') }\nconst g = () => exec('b');\nmodule.exports = { f }\ng()", "b"),
        ("function f() { exec('a') } exec('b')", "b"),
        ("(function f() { exec('a') })()", "a"),
        ("Bun.spawn({ cmd: ['a', 'b'] })", "a,b"),
        ("const f = async (...w: string[]): Promise<{ x: 1 }> => exec(`a ${w.join(' ')}`)\nf('b', 'c')", "a b c"),
        ("function f(d, w) { spawn('a', [...(d ? ['-C', d] : []), ...w]) }\nf(null, ['b']); f('x', ['c'])", "a,b | a,-C,x,c"),
        ("app.post('/a', () => exec('a')); main().then(() => exec('b'))", "b"),
    ]);
}

#[rustfmt::skip]
#[test]
fn perl_and_ruby() {
    check(Perl, &[
        ("system 'a', 'b' or die; my $x = `c d`; qx{e f};", "a,b | c d | e f"),
        ("my @c = qw(a b); system(@c);", "a,b"),
        ("open(my $f, '-|', 'a', 'b'); open(F, 'c d |'); open(F, '<', 'e');", "a,b | c d "),
        ("print <<EOT;\n`a`\nEOT\ns/'/`/; sub f\n{\n system('b');\n}\nsystem('c');", "c"),
    ]);
    check(Ruby, &[
        ("system \"a #{x}\"\n%x(c d)\nsystem(*%w[e f])", "a ? | c d | e,f"),
        ("def f\n  system('a')\nend\ndef g; `b`; end; system('c')", "c"),
    ]);
}

#[rustfmt::skip]
#[test]
fn an_imported_function_counts_only_if_it_is_called() {
    check(Python, &[
        ("from m import f as g\ng()\n---\ndef f():\n    run('a')", "a"),
        ("import m\nm.f()\n---\ndef f():\n    run('a')", "a"),
        ("import m\nHANDLERS = {'a': m.f}\nother.f()\n---\ndef f():\n    run('a')", ""),
        ("import m\n---\n@register\ndef f():\n    run('a')\non('x', lambda: run('b'))", ""),
        ("import m\n---\nrun('a')\nif __name__ == '__main__':\n    run('b')", "a"),
        ("def f():\n    import m\n---\nrun('a')", ""),
        ("from m import A\nA()\n---\nclass A:\n    def __init__(self):\n        run('a')\n    def f(self):\n        run('b')", "a"),
    ]);
    check(JavaScript, &[
        ("import { f } from './m'\nf()\n---\nexport * from './n'\n---\nexport function f() { exec('a') }", "a"),
        ("import g from './m'\ng()\n---\nexport default () => exec('a')", "a"),
        ("import g from './m'\ng()\n---\nexport default function f() { exec('a') }", "a"),
        ("const g = require('./m')\ng()\n---\nfunction f() { exec('a') }\nmodule.exports = f", "a"),
        ("require('./m').f()\n---\nexports.f = function () { exec('a') }", "a"),
        ("import { f } from './m'\nserver.on('x', f); list.f()\n---\nexport function f() { exec('a') }", ""),
        ("import { f } from './m'\nf()\n---\nexport function f() { tool('x', async () => exec('a')) }", ""),
        ("import './m'\n---\nregister({ handler() { exec('a') }, other: () => exec('b') })", ""),
        ("import './m'\n---\nlist.forEach(x => exec('a'));\n(async () => { exec('b') })()", "a | b"),
        ("import './m'\n---\nif (require.main === module) { exec('a') }", ""),
        ("import { sh } from './m'\nsh('a b')\n---\nexport const sh = promisify(exec)", "a b"),
    ]);
}

#[rustfmt::skip]
#[test]
fn a_call_has_the_folder_that_it_is_given() {
    check(Python, &[
        ("with tempfile.TemporaryDirectory() as d:\n    run('a', cwd=Path(d) / 'x')", "a in /_scratch/x"),
        ("def f(c, cwd=None):\n    run(c, cwd=cwd)\nf('a')\nf('b', cwd='x')", "a | b in x"),
        ("def f(c, **more):\n    run(c, **more)\nf('a', cwd='x')", "a in x"),
        ("run('a')\nos.chdir('x')\nrun('b')", "a | b in x"),
        ("run('a', cwd=Path(__file__).parent)", "a in ./?"),
    ]);
    check(JavaScript, &[
        ("const cwd = mkdtempSync('x')\nexec('a', {\n  stdio: 1,\n  cwd,\n})", "a in /_scratch"),
        ("const o = { cwd: 'x' }\nspawn('a', [], { ...o }); $`b c`.cwd('y')", "a in x | b c in y"),
    ]);
    check(Ruby, &[("Dir.chdir('x') do\n  system('a')\nend\nsystem('b')", "a in x | b")]);
}

#[test]
fn imports_become_paths() {
    let imports = |language, source| {
        let imports = imports::imports(language, source).into_iter();
        imports
            .flat_map(|it| it.paths().collect::<Vec<_>>())
            .collect::<BTreeSet<_>>()
    };
    let python = imports(Python, "import a.b, c as d\nfrom ..e import f");
    for path in [
        "a/b.py",
        "a/__init__.py",
        "c.py",
        "./../e.py",
        "./../e/f.py",
    ] {
        assert!(python.contains(path), "{path}");
    }
    let script = imports(
        JavaScript,
        "require('fs'); import x from './a.js'\nimport type T from './b'",
    );
    assert!(script.contains("./a.ts") && !script.contains("fs.js") && !script.contains("./b.ts"));
    assert!(imports(Perl, "use A;").contains("lib/A.pm"));
    assert!(imports(Ruby, "require_relative 'a'").contains("a.rb"));
}
