//! Tables of source texts, each with a sketch of the script that it must become.

use super::read;
use crate::budget::{Budget, Limit, MAX_COMMAND_BYTES};
use crate::syntax::{Expr, Node, Read, ReadError, Redirect, Script, Step, Store, Variable};
use crate::text::Text;

fn read_str(source: &str) -> Read<Script> {
    read(&Text::new(source, 0), &Budget::default())
}

fn all<T>(items: &[T], sketch: fn(&T) -> String) -> String {
    items.iter().map(sketch).collect::<Vec<_>>().join(" ")
}

fn node(item: &Node) -> String {
    match item {
        Node::Sequence(nodes) => format!("sequence({})", all(nodes, node)),
        Node::Maybe(nodes) | Node::Subshell(nodes) | Node::Then(nodes) => {
            format!("maybe({})", all(nodes, node))
        }
        Node::Pipeline(nodes) => format!("pipe({})", all(nodes, node)),
        Node::Redirected(inner, redirects) => {
            format!("{}{}", node(inner), all(redirects, redirect))
        }
        Node::Call(call) => format!("<{}>", all(&call.words, expr)),
        Node::Assign(set) => format!("{}={}", variable(&set.variable), expr(&set.value)),
        Node::Function { name, body } => format!("function({} {})", name.as_str(), all(body, node)),
        Node::Emit(value) => format!("emit({})", expr(value)),
        Node::Test(value) => format!("test({})", expr(value)),
    }
}

fn redirect(item: &Redirect) -> String {
    let Redirect::Write {
        file,
        append,
        whole,
    } = item
    else {
        return format!("{item:?}");
    };
    let stream = if *whole { "1" } else { "n" };
    format!("{stream}{}{}", if *append { ">>" } else { ">" }, expr(file))
}

fn variable(item: &Variable) -> String {
    match item.store {
        Store::Session => format!("${}", item.name.as_str()),
        Store::Environment => format!("%{}", item.name.as_str()),
    }
}

fn expr(item: &Expr) -> String {
    match item {
        Expr::Literal(text) => format!("'{}'", text.as_str()),
        Expr::Parameter(text) => text.as_str().to_owned(),
        Expr::Number(..) => "N".to_owned(),
        Expr::Variable(name) => variable(name),
        Expr::Splat(name) => format!("@{}", variable(name)),
        Expr::Concat(parts) => format!("concat({})", all(parts, expr)),
        Expr::List(items) => format!("list({})", all(items, expr)),
        Expr::Either(items) => format!("either({})", all(items, expr)),
        Expr::Derived(operands, _) => format!("derived({})", all(operands, expr)),
        Expr::Element(inner) => format!("element({})", expr(inner)),
        Expr::Joined(inner) => format!("\"{}\"", expr(inner)),
        Expr::Glob(inner) => format!("glob({})", expr(inner)),
        Expr::Output(nodes, _) => format!("out({})", all(nodes, node)),
        Expr::Block(nodes, _) => format!("{{{}}}", all(nodes, node)),
        Expr::Type(name) => format!("[{}]", name.as_str()),
        Expr::Access(root, steps, _) => format!("{}{}", expr(root), all(steps, step)),
        other => format!("{other:?}"),
    }
}

fn step(item: &Step) -> String {
    match item {
        Step::Property(name) => format!(".{}", expr(name)),
        Step::Method(name, arguments) => format!(".{}({})", expr(name), all(arguments, expr)),
        Step::Index(index) => format!("[{}]", expr(index)),
    }
}

/// The body, then the comments, then the loose names.
fn sketch(script: &Script) -> String {
    let body = script.body.iter().map(node);
    let comments = script.comments.iter().map(|text| text.as_str().to_owned());
    let names = script
        .names
        .iter()
        .map(|text| format!(":{}", text.as_str()));
    body.chain(comments)
        .chain(names)
        .collect::<Vec<_>>()
        .join(" ")
}

#[track_caller]
fn check(rows: &[(&str, &str)]) {
    for (source, expected) in rows {
        let found = read_str(source).map(|script| sketch(&script));
        assert_eq!(found.as_deref(), Ok(*expected), "{source:?}");
    }
}

#[test]
#[rustfmt::skip]
fn words_end_where_the_tokenizer_ends_them() {
    check(&[
        ("a b'c d'\"e\" 'f'g", "<'a' 'bc de' 'f' 'g'>"),
        ("a\u{a0}b\u{2028}c\rd", "<'a' 'b' 'c'> <'d'>"),
        ("a \u{2018}b\u{201b} \u{201e}c\" \u{2013}d", "<'a' 'b' 'c' -d>"),
        ("a b#c d<#e 'f'#g\rh", "<'a' 'b#c' 'd<#e' 'f'> <'h'> #g"),
        ("a<#b #> c <# ; #> d", "<'a<#b'> #> c <# ; #> d"),
        ("a b>c `\r\n d` e", "<'a' 'b>c' 'd e'>"),
        ("a -b:c,d -e.f -g'h' -i$j --k=l -- -m", "<'a' -b: list('c' 'd') -e '.f' '-gh' -i$j '--k=l' '--' '-m'>"),
        ("a *.b '*' 1kb @c ]d", "<'a' glob('*.b') '*' '1kb' @$c ']' 'd'>"),
        ("a $b.c[0]d $e/f.g $h=i $j.", "<'a' $b.'c' [N] 'd' concat(\"$e\" '/f.g') $h '=i' $j '.'>"),
        ("a b@'\nc\n'@", "<'a' 'b@\nc\n@'>"),
        ("a --% \"b c\" \\\"d;e\" #f | g", "pipe(<'a' 'b c' '\"d;e #f '> <'g'>)"),
        ("a --% %B%.c", "<'a' derived('%B%.c' %B)>"),
    ]);
}

#[test]
#[rustfmt::skip]
fn commands_are_told_from_expressions() {
    check(&[
        ("7z x; 1kb; .5; -1; -x; 1.a; -5x", "<'7z' 'x'> emit(N) emit(N) emit(N) <'-x'> <'1.a'> <'-5x'>"),
        (".\\x; . x; .$x; &'x' y; & {x}", "<'.\\x'> <'x'> <$x> <'x' 'y'> <{<'x'>}>"),
        ("if-x; a | foreach b | ? c; (if d)", "<'if-x'> pipe(<'a'> <'foreach' 'b'> <'?' 'c'>) emit(out(<'if' 'd'>))"),
        ("'a' #b\n | c && d || e", "pipe(emit('a') <'c'>) maybe(<'d'>) maybe(<'e'>) #b"),
        ("a & b", "maybe(<'a'>) <'b'>"),
        ("a >b 2>>$null 3>&1; 1 *> c", "<'a'>1>'b' n>>$null Merge emit(N)n>'c'"),
    ]);
}

#[test]
#[rustfmt::skip]
fn strings_lose_their_quotes_and_keep_their_code() {
    check(&[
        ("'a''b`n$c'", "emit('a'b`n$c')"),
        ("\"a\"\"`t`$`u{62}$\"", "emit('a\"\t$b$')"),
        ("i`ex \"`e[m\"", "<concat('i' either('\u{1b}' 'e') 'x') '\u{1b}[m'>"),
        ("\"$a.b${env:c}$script:d::e\"", "emit(concat(\"$a\" '.b' \"%c\" \"$d\" '::e'))"),
        ("\"$(a \"b c\" `\"d e`\" #f\n)\"", "emit(concat(\"out(<'a' 'b c' 'd e'>)\")) #f"),
        ("@' \r\n$a\r\n '@\r\n'@", "emit('$a\r\n '@')"),
        ("@\"\n$(a \"\")`\n\"@\n\"@", "emit(concat(\"out(<'a' ''>)\" '\n\"@'))"),
    ]);
}

#[test]
#[rustfmt::skip]
fn expressions_keep_every_operand() {
    check(&[
        ("'a' + $b + 'c'", "emit(concat('a' \"$b\" 'c'))"),
        ("$a + 'b'; 'a' + 'b' * 2", "emit(derived($a 'b')) emit(derived('a' 'b' N))"),
        ("1..3; 'a',('b'); @('c','d'); @(e)", "emit(N) emit(list('a' 'b')) emit(list('c' 'd')) emit(list(out(<'e'>)))"),
        ("-not[a[b,c]][d]$e -eq1", "emit(derived(derived([a[b,c]] [d] $e) N))"),
        ("@{a = b c; 'd' = 1}", "emit(derived('a' out(<'b' 'c'>) 'd' N))"),
        ("[a]::b(1, $c).$d.where{e}", "emit([a].'b'(N $c) .$d .'where'({<'e'>}))"),
        ("$a.b[c](1); ${d}?[0]?.e", "emit($a.'b'(N [c])) emit($d[N] .'e')"),
        ("$a ? 1\n: ($b = 2)", "emit(derived($a N out(maybe(emit(out($b=N emit($b)))))))"),
        ("$a -or (b)", "emit(derived($a out(maybe(emit(out(<'b'>))))))"),
        ("$function:a; ${C:\\b}", "emit(derived('function:a')) emit(derived('C:\\b'))"),
    ]);
}

#[test]
#[rustfmt::skip]
fn only_plain_assignments_keep_their_value() {
    check(&[
        ("$a = $env:b = 'c'", "%b='c' $a=%b"),
        ("$a = b | c; $d = if (1) {e}", "$a=out(pipe(<'b'> <'c'>)) $d=out(test(out(emit(N))) maybe(<'e'>))"),
        ("$a += 'b'; $c ??= 'd'", "$a=derived($a 'b') maybe($c=derived($c 'd'))"),
        ("[int]$a = 'b'; [string]$c = $d", "$a=derived([int] 'b') $c=\"$d\""),
        ("$a, $b = 'c'", "$a=derived($a 'c') $b=derived($b $a)"),
        ("$a.b = 'c'", "test($a.'b') $a=derived($a 'c')"),
        ("$a[(b)] = c", "test({test($a[out(<'b'>)]) $a=derived($a out(<'c'>))})"),
        ("[a]::b = 'c'", "test([a].'set_b'('c'))"),
        ("$a++", "emit(out($a=derived($a N) emit($a)))"),
        ("[ref]$a", "emit(derived([ref] out($a=derived($a) test({$a=derived($a)})) $a))"),
        ("($null = 'a')", "emit(out($null='a' emit(derived())))"),
        ("$alias:a = 'b'", "<'Set-Item' 'alias:a' 'b'>"),
        ("data a {'b'}", "$a=derived(out(emit('b')))"),
    ]);
}

#[test]
#[rustfmt::skip]
fn control_flow_is_only_possible() {
    check(&[
        ("if (a) {b}\nelseif (c) {d} else {e} f", "test(out(<'a'>)) maybe(<'b'>) maybe(test(out(<'c'>)) maybe(<'d'>)) maybe(<'e'>) <'f'>"),
        ("foreach ($a in b) {c}", "maybe($a=element(out(<'b'>)) <'c'>)"),
        ("for (a; b; c) {d}", "<'a'> maybe(test(out(<'b'>)) maybe(<'d'>) <'c'>)"),
        (":a while (b) {break a}", "maybe(test(out(<'b'>)) maybe()) :a :a"),
        ("do {a} until (b)", "maybe(maybe(<'a'>) test(out(<'b'>)))"),
        ("switch -file a {b {c} {d} {e}}", "test(derived('a')) maybe(maybe(test('b')) maybe(<'c'>) maybe(test({<'d'>})) maybe(<'e'>)) :file"),
        ("try {a} catch [b], [c] {d} finally {e}", "maybe(<'a'>) test([b]) test([c]) maybe(<'d'>) maybe(<'e'>)"),
        ("trap {a}; return b; throw 'c'; exit", "test({<'a'>}) <'b'> emit('c')"),
    ]);
}

#[test]
#[rustfmt::skip]
fn definitions_keep_their_code() {
    check(&[
        ("function a([int]$b = 'c') {d}", "function(a $b=either('c' derived([int] 'c')) <'d'>)"),
        ("[a(b = {c})]\nparam($d) end {e} begin {f}", "test(derived([a] {<'c'>})) $d=derived() maybe(<'f'>) maybe(<'e'>) :b"),
        ("class a : b { $c = (d); a() : base(1) {e} }", "test([b]) test({test(out(<'d'>))}) test({test(derived(N)) <'e'>}) :a :c :a"),
        ("enum a { b; c = 1 }", "test({test(N)}) :a :b :c"),
        ("using namespace a.b\nusing module c", "test([a.b]) <'Import-Module' 'c'>"),
        ("#requires -Version 7", "#requires -Version 7"),
    ]);
}

#[test]
fn invalid_or_doubtful_text_is_unreadable() {
    let invalid = [
        "'a", "@'\na'@", "<# a", "(a", "a)", "a |", "'a' b", "a < b", "\"$a:\"",
    ];
    let quirks = [
        "a\0b",
        "\"$(a '(') b)\"",
        "\"$(`\"$(``\"a``\")`\")\"",
        "a b'{0}'$c",
        "a '--%' -b; c",
        "a :b'c",
        "a$(b)",
        "$a[[b,c[[]] = d ]]",
        "\"$a\u{b2}\"",
        "!0x1",
    ];
    let version_dependent = ["a b`u{41}#'\nc\n#'", "a (b)?.c#'\nd\n#'", "1u + 2"];
    let unsupported = [
        "#Requires -Modules a",
        "workflow a {}",
        "configuration a {}",
    ];
    for source in [&invalid[..], &quirks, &version_dependent, &unsupported].concat() {
        let result = read_str(source);
        assert!(
            matches!(result, Err(ReadError::Unreadable(..))),
            "{source:?}: {result:?}"
        );
    }
}

#[test]
fn words_remember_where_they_stood() {
    let source = "x; & \u{201c}a`\"b\u{201d} 'c' # d";
    let script = read(&Text::new(source, 100), &Budget::default()).unwrap();
    let [_, Node::Call(call)] = script.body.as_slice() else {
        panic!("{script:?}");
    };
    let [Expr::Literal(name), _] = call.words.as_slice() else {
        panic!("{call:?}");
    };
    let spans = [call.span, name.span(), script.comments[0].span()];
    let quoted = spans.map(|span| source.get(span.start - 100..span.end - 100).unwrap());
    assert_eq!(quoted, ["& \u{201c}a`\"b\u{201d} 'c'", "a`\"b", "# d"]);
}

#[test]
fn nesting_is_limited_to_64_levels() {
    let brackets = [
        ("(", ")"),
        ("& {", "}"),
        ("\"$(", ")\""),
        ("a b$(", ")"),
        ("@{a=", "}"),
        ("$a[", "]"),
        ("$a.b(", ")"),
        ("[a(", ")]1"),
        ("$a = if (1) {", "}"),
        ("function a {", "}"),
        ("$a = throw ", ""),
    ];
    for (open, close) in brackets {
        let error =
            |depth| read_str(&format!("{}1{}", open.repeat(depth), close.repeat(depth))).err();
        assert_eq!(error(64), None, "{open}");
        assert_eq!(error(65), Some(ReadError::Limit(Limit::Nesting)), "{open}");
    }
}

#[test]
fn long_chains_cost_no_stack() {
    let chains = [
        ("", "-not ", "1"),
        ("", "!", "1"),
        ("", "[int]", "1"),
        ("", "$a = ", "1"),
        ("", "1 ? 2 : ", "3"),
        ("", "a && ", "b"),
        ("", "a | ", "b"),
        ("$a", ".b()", ""),
        ("if (1) {}", " elseif (1) {}", ""),
        ("'a'", " + 'b'", ""),
    ];
    for (start, link, end) in chains {
        let links = link.repeat(MAX_COMMAND_BYTES / 8 / link.len());
        assert_eq!(
            read_str(&format!("{start}{links}{end}")).err(),
            None,
            "{link}"
        );
    }
}
