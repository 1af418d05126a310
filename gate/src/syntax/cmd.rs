//! Reads the plain part of `cmd.exe`'s language: commands, operators and redirections.
//!
//! cmd expands variables before it finds operators, so a variable may hold a command. Its control
//! flow has many rules of its own. Agents seldom need either, and neither is followed.

use super::{
    Call, Expr, Node, Read, ReadError, Redirect, Script, Store, Variable, split_command_line,
};
use crate::budget::{Budget, NODE_COST};
use crate::cursor::Cursor;
use crate::text::Text;

/// Commands that have a syntax of their own, or that define others.
const UNSUPPORTED: [&str; 5] = ["for", "if", "else", "doskey", "goto"];

/// Variables that hold a folder and that a command has no reason to set.
const FOLDERS: &str = "APPDATA CD LOCALAPPDATA PROGRAMDATA PROGRAMFILES SYSTEMROOT TEMP TMP \
    USERPROFILE WINDIR";

pub(super) fn read(source: &Text, budget: &Budget) -> Read<Script> {
    budget.spend(source.len() * 2 * NODE_COST)?;
    let mut script = Script::default();
    let mut cursor = Cursor::new(source);
    let mut stages = Vec::new();
    while cursor.peek().is_some() {
        stages.extend(command(&mut cursor, &mut script)?);
        if cursor.sees("||") || !cursor.eat("|") {
            cursor.eat_while(|next| matches!(next, '&' | '|' | '\n'));
            script
                .body
                .push(Node::Pipeline(std::mem::take(&mut stages)));
        }
    }
    script.body.push(Node::Pipeline(stages));
    Ok(script)
}

fn command(cursor: &mut Cursor<'_>, script: &mut Script) -> Read<Option<Node>> {
    cursor.eat_while(|next| is_delimiter(next) || next == '@');
    let start = cursor.at();
    let mut line = Text::default();
    let mut redirects = Vec::new();
    while cursor
        .peek()
        .is_some_and(|next| !matches!(next, '&' | '|' | '\n'))
    {
        match redirect(cursor)? {
            Some(redirect) => redirects.push(redirect),
            None => copy_token(cursor, &mut line)?,
        }
    }
    let span = cursor.span_since(start);

    // The name ends at any delimiter, and the program cuts up the rest by its own rules.
    let mut rest = Cursor::new(&line);
    rest.eat_while(is_delimiter);
    let mut name = Text::default();
    while rest.peek().is_some_and(|next| !is_delimiter(next)) {
        copy_quoted(&mut rest, &mut name);
    }
    let folded = name.as_str().to_ascii_lowercase();
    // A slash ends the name of an internal command, as in `cmd/c`, and is a separator otherwise.
    let is_odd = folded.contains(['/', '@', '(', ')']) && !line.as_str().starts_with('"');
    if is_odd || UNSUPPORTED.contains(&folded.as_str()) {
        return Err(ReadError::Unreadable(
            span,
            "cmd syntax that is not supported",
        ));
    }
    if name.is_empty() {
        script.names.push(line);
        return Ok(None);
    }
    let words = [name]
        .into_iter()
        .chain(split_command_line(&line.tail(rest.at())));
    let words = words
        .map(|word| expand_folders(&word))
        .collect::<Read<_>>()?;
    let call = Node::Call(Call {
        environment: Vec::new(),
        words,
        span,
        word_spans: Vec::new(),
    });
    Ok(Some(Node::Redirected(Box::new(call), redirects)))
}

fn is_delimiter(character: char) -> bool {
    character.is_whitespace() && character != '\n' || matches!(character, ',' | ';' | '=')
}

/// Copies a quotation with its quotes, or one character without its escape.
fn copy_token(cursor: &mut Cursor<'_>, line: &mut Text) -> Read<()> {
    let start = cursor.at();
    if cursor.eat("\"") {
        cursor.eat_while(|next| !matches!(next, '"' | '\n'));
        cursor.eat("\"");
        line.append(&cursor.since(start));
    } else if cursor.eat("^") && matches!(cursor.peek(), Some('\r' | '\n' | '"' | '^' | '&' | '|'))
    {
        // Each side of a pipe is read twice, and loses a second level of escapes.
        return Err(ReadError::Unreadable(
            cursor.span_since(start),
            "an escaped operator for cmd",
        ));
    } else if !cursor.eat("\r") {
        cursor.copy_to(line);
    }
    Ok(())
}

/// Copies a quotation without its quotes, or one character.
fn copy_quoted(cursor: &mut Cursor<'_>, word: &mut Text) {
    if cursor.eat("\"") {
        word.append(&cursor.take_while(|next| next != '"'));
        cursor.eat("\"");
    } else {
        cursor.copy_to(word);
    }
}

fn redirect(cursor: &mut Cursor<'_>) -> Read<Option<Redirect>> {
    if ["2>&1", "1>&2", ">&2"]
        .iter()
        .any(|merge| cursor.eat(merge))
    {
        return Ok(Some(Redirect::Merge));
    }
    let before = cursor
        .text()
        .as_str()
        .get(..cursor.at())
        .unwrap_or_default();
    let is_numbered = before.ends_with(is_delimiter) && (cursor.sees("1>") || cursor.sees("2>"));
    if is_numbered {
        cursor.bump();
    }
    let operator = cursor.eat_while(|next| matches!(next, '<' | '>'));
    if operator.is_empty() {
        return Ok(None);
    }
    cursor.eat_while(is_delimiter);
    let mut file = Text::default();
    while cursor
        .peek()
        .is_some_and(|next| !is_delimiter(next) && !"&|<>\n".contains(next))
    {
        copy_token(cursor, &mut file)?;
    }
    let file = expand_folders(&Text::join(&file.split(|next| next == '"'), ""))?;
    Ok(Some(match operator {
        "<" => Redirect::Read(file),
        _ => Redirect::Write {
            file,
            append: operator == ">>",
            whole: false,
        },
    }))
}

/// Turns `%TEMP%` and its like into variables, and refuses every other expansion.
fn expand_folders(word: &Text) -> Read<Expr> {
    let parts = word.split(|next| next == '%');
    let refuse = || {
        Err(ReadError::Unreadable(
            word.span(),
            "a variable that cmd expands",
        ))
    };
    if parts.len().is_multiple_of(2) || word.as_str().contains('!') {
        return refuse();
    }
    let parts = parts.into_iter().enumerate().map(|(index, part)| {
        if index % 2 == 0 {
            Ok(Expr::Literal(part))
        } else if FOLDERS
            .split(' ')
            .any(|name| name.eq_ignore_ascii_case(part.as_str()))
        {
            Ok(Expr::Variable(Variable {
                name: part,
                store: Store::Environment,
            }))
        } else {
            refuse()
        }
    });
    parts.collect::<Read<_>>().map(Expr::Concat)
}
