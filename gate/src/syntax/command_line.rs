//! Cuts one string into arguments, as a Windows program and .NET on any system do.

use crate::cursor::Cursor;
use crate::text::Text;

pub(crate) fn split_command_line(line: &Text) -> Vec<Text> {
    let mut cursor = Cursor::new(line);
    let mut arguments = Vec::new();
    loop {
        cursor.eat_while(is_blank);
        if cursor.peek().is_none() {
            return arguments;
        }
        arguments.push(argument(&mut cursor));
    }
}

fn is_blank(character: char) -> bool {
    matches!(character, ' ' | '\t')
}

fn argument(cursor: &mut Cursor<'_>) -> Text {
    let mut argument = Text::default();
    let mut in_quotes = false;
    while cursor
        .peek()
        .is_some_and(|next| in_quotes || !is_blank(next))
    {
        if cursor.sees("\\") {
            // Backslashes escape only a quote, and each other in front of one.
            let run = cursor.take_while(|next| next == '\\');
            let before_quote = cursor.sees("\"");
            argument.append_part(
                &run,
                0..if before_quote {
                    run.len() / 2
                } else {
                    run.len()
                },
            );
            if before_quote && run.len() % 2 == 1 {
                cursor.copy_to(&mut argument);
            }
        } else if !cursor.eat("\"") || (in_quotes && cursor.sees("\"")) {
            cursor.copy_to(&mut argument);
        } else {
            in_quotes = !in_quotes;
        }
    }
    argument
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn follows_the_documented_rules() {
        for (line, expected) in [
            (r#""a b c" d  e"#, vec!["a b c", "d", "e"]),
            (r#""ab\"c" "\\" d"#, vec!["ab\"c", "\\", "d"]),
            (r#"a\\\b d"e f"g h"#, vec![r"a\\\b", "de fg", "h"]),
            (r#"a\\\"b c"#, vec![r#"a\"b"#, "c"]),
            (r#"a"b"" c d"#, vec!["ab\" c d"]),
            (r#""" x"#, vec!["", "x"]),
        ] {
            let arguments = split_command_line(&Text::new(line, 0));
            assert_eq!(
                arguments.iter().map(Text::as_str).collect::<Vec<_>>(),
                expected,
                "{line}"
            );
        }
    }
}
