use super::*;

use Language::{JavaScript, Perl, Python, Ruby};

/// Each source with the commands that it starts. `?` stands for a hole.
#[track_caller]
fn check(language: Language, cases: &[(&str, &str)]) {
    for (source, expected) in cases {
        let source = format!(
            "{}\n{source}",
            if language == Python { "os" } else { "Bun;" }
        );
        let (modules, budget) = (
            [Module::read(language, "main", &source).unwrap()],
            Budget::default(),
        );
        let launches = launches(&modules, &budget)
            .unwrap()
            .into_iter()
            .filter(|it| !it.is_guess);
        let commands = launches.map(|it| Text::join(&it.words, ","));
        let commands = Text::join(&commands.collect::<Vec<_>>(), " | ").filled("?");
        assert_eq!(commands.as_str(), *expected, "{source}");
    }
}

#[rustfmt::skip]
#[test]
fn python() {
    check(Python, &[
        ("subprocess.run(['a', 'b', x], check=True)", "a,b,?"),
        ("os.system(f'a {x}'); os.system('a %s' % x); os.system('a ' + x)", "a ? | a ? | a ?"),
        ("c = ['a'] + ['b']\nrun(args=c)", "a,b"),
        ("A = 'a'\nrun([A, *more])", "a,?"),
        ("run('a b'.split()); run(shlex.split('c d'))", "a b | c d"),
        ("run([sys.executable, os.path.join(here, 'x.py')])", "python,?/x.py"),
        ("c = ['a']\nc += ['b']\nc.append('c')\nrun(c)", "a,b,c"),
        ("from subprocess import run as r\nA = 'a'\nr(f'{A} b')", "a b"),
        ("def a(*more):\n    run(['a', *more])\na('b', 'c')", "a,b,c"),
        ("os.execvp('a', ['a', 'b'])", "a,b"),
        ("# run('a')\n'''run('b')'''\nprint('c d')", ""),
        ("def f():\n    run('a')\ndef g():\n    run('b')\nif __name__ == '__main__':\n    g()", "b"),
        ("from x import f\ndef f(): run('a')", ""),
        ("@cli.command()\ndef f():\n    run('a')", "a"),
        ("def go(c):\n    run(c)\ngo('a b')", "? | a b"),
    ]);
}

#[rustfmt::skip]
#[test]
fn javascript() {
    check(JavaScript, &[
        ("cp.spawnSync('a', ['b'], { stdio: 'inherit' })", "a,b"),
        ("execSync(`a ${x}`); await $`c d`", "a ? | c d"),
        ("x = /'/; exec('a b', (e) => {}) // exec('c')", "a b"),
        ("function f() { exec('a') }\nconst g = () => exec('b');\nmodule.exports = { f }\ng()", "b"),
        ("function f() { exec('a') } exec('b')", "b"),
        ("(function f() { exec('a') })()", "a"),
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

#[test]
fn imports_become_paths() {
    let imports = |language, source| Module::read(language, "main", source).unwrap().imports();
    let python = imports(Python, "import a.b, c as d\nfrom ..e import f");
    assert!(
        [
            "a/b.py",
            "a/__init__.py",
            "c.py",
            "./../e.py",
            "./../e/f.py"
        ]
        .iter()
        .all(|it| python.contains(*it))
    );
    let script = imports(JavaScript, "require('fs'); import x from './a'");
    assert!(script.contains("./a.js") && !script.contains("fs.js"));
    assert!(imports(Perl, "use A;").contains("lib/A.pm"));
    assert!(imports(Ruby, "require_relative 'a'").contains("a.rb"));
}
