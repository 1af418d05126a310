//! The contexts of PowerShell.

use super::Context::{
    Comment, DataRun, DoubleQuotes, Eval, File, Function, Group, HereDocument, Launcher, List,
    OtherShell, Pipe, SingleQuotes, Substitution, Variable,
};
use super::Effect::{Captures, Keeps, Prints, RunsOutput, Skips, Stores};
use super::{Action, action};

#[rustfmt::skip]
pub(super) const ACTIONS: &[Action] = &[
    action(List, Keeps, "after a semicolon", "$null = 1; «script»"),
    action(List, Keeps, "before a statement", "«body»$null = 1"),
    action(List, Keeps, "on a later line", "$null = 1\n«script»"),
    action(List, Keeps, "after and", "Out-Null && «unit»"),
    action(List, Skips, "after a needless or", "Out-Null || «unit»"),
    action(Pipe, Keeps, "into a pipe", "«unit» | Write-Output").core(),
    action(Pipe, Keeps, "for each object", "1 | ForEach-Object { «body»}"),
    action(Pipe, Captures, "redirected", "«unit» > $null"),
    action(Group, Keeps, "call operator", "& { «body»}"),
    action(Group, Keeps, "dot operator", ". { «body»}"),
    action(Group, Keeps, "if", "if ($true) { «body»}"),
    action(Group, Skips, "else not taken", "if ($true) { } else { «body»}"),
    action(Group, Keeps, "foreach", "foreach ($i«n» in 1) { «body»}"),
    action(Group, Keeps, "switch", "switch (1) { 1 { «body»} }"),
    action(Group, Keeps, "finally", "try { } finally { «body»}"),
    action(Function, Keeps, "called function", "function f«n» { «body»}; f«n»").core(),
    action(Function, Skips, "uncalled function", "function f«n» { «body»}"),
    action(SingleQuotes, Prints, "single quotes", "Write-Output «script|verbatim»").core(),
    action(DoubleQuotes, Prints, "double quotes", "«script|expandable»"),
    action(Substitution, Keeps, "subexpression", "$( «body»)").core(),
    action(Substitution, Keeps, "array subexpression", "@( «body»)"),
    // The string's scanner drops an escape or a quote before a quote, even in a subexpression.
    action(Substitution, Captures, "subexpression in a string", "$null = \"$( «body»)\"").unless(&["`\"", "\"\""]),
    action(HereDocument, Prints, "here-string", "@'\n«script»\n'@").unless(&["\n'@"]),
    action(HereDocument, Captures, "subexpression in a here-string", "$null = @\"\n$( «body»)\n\"@").unless(&["\n\"@"]),
    action(Comment, Stores, "comment", "$null = 1 # «comment»"),
    action(Comment, Stores, "block comment", "<# «script» #> $null = 1").unless(&["#>"]),
    action(Variable, Stores, "stored", "$v«n» = «script|verbatim»"),
    action(Variable, Skips, "stored block", "$v«n» = { «body»}"),
    action(Variable, Prints, "stored and printed", "$v«n» = «script|expandable»; $v«n»"),
    action(Variable, Keeps, "stored and evaluated", "$v«n» = «script|verbatim»; Invoke-Expression $v«n»"),
    action(Launcher, Keeps, "Invoke-Command", "Invoke-Command -ScriptBlock { «body»}").unpromised().core(),
    action(Launcher, Captures, "Measure-Command", "Measure-Command { «body»}").unpromised(),
    action(Eval, Keeps, "Invoke-Expression", "Invoke-Expression «script|verbatim»"),
    action(Eval, Keeps, "iex of double quotes", "iex «script|expandable»").core(),
    action(Eval, Keeps, "created block", "& ([scriptblock]::Create(«script|verbatim»))"),
    action(Eval, Keeps, "invoked block", "{ «body»}.Invoke()"),
    action(File, Keeps, "written and run", "Set-Content s«n».ps1 «script|verbatim»; ./s«n».ps1").unpromised(),
    action(OtherShell, Captures, "pwsh from bash", "pwsh -NoProfile -Command «script|single»"),
    action(OtherShell, Captures, "encoded pwsh from bash", "pwsh -NoProfile -EncodedCommand «script|utf16base64»"),
    // The gate does not promise to know what a script prints.
    action(DataRun, RunsOutput, "output into iex", "«unit» | Invoke-Expression").unpromised().core(),
    action(DataRun, RunsOutput, "block created from output", "& ([scriptblock]::Create($( «body»)))").unpromised(),
    action(DataRun, RunsOutput, "output saved and run", "«unit» | Set-Content o«n».ps1; ./o«n».ps1").unpromised(),
];
