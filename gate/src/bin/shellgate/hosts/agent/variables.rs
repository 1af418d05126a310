//! One variable in a file from which a client takes fixed values. The rest keeps its bytes.

use std::io;

use toml_edit::{DocumentMut, InlineTable, Item, Table, TableLike};

pub(crate) enum Format {
    /// The table at the end of these keys.
    Toml(&'static [&'static str]),
    Dotenv,
}

impl Format {
    pub(super) fn get(&self, text: &str, name: &str) -> io::Result<Option<String>> {
        let Self::Toml(keys) = self else {
            let value = text.lines().rev().find_map(|it| assigned(it, name));
            return Ok(value.map(str::to_owned));
        };
        let document = parse(text)?;
        let mut keys = keys.iter().chain([&name]);
        let item = keys.try_fold(document.as_item(), |item, key| item.get(key));
        Ok(item.map(|it| it.as_str().map_or_else(|| it.to_string(), str::to_owned)))
    }

    /// The text with this value, which holds no quote, or without the variable.
    pub(super) fn with(&self, text: &str, name: &str, value: Option<&str>) -> io::Result<String> {
        let is_crlf =
            text.contains('\n') && text.matches('\n').count() == text.matches("\r\n").count();
        let newline = if is_crlf { "\r\n" } else { "\n" };
        let Self::Toml(keys) = self else {
            // At the top, as the last line may have no end.
            let ours = value.map(|it| format!("{name}='{it}'{newline}"));
            let lines = text.split_inclusive('\n');
            let rest = lines.filter(|it| assigned(it, name).is_none());
            return Ok(ours.as_deref().into_iter().chain(rest).collect());
        };
        let mut document = parse(text)?;
        put(document.as_item_mut(), keys, name, value)
            .ok_or_else(|| io::Error::other(format!("`{}` is not a table", keys.join("."))))?;
        // The library ends each line with a line feed alone.
        let new = document.to_string();
        Ok(if is_crlf {
            new.replace("\r\n", "\n").replace('\n', newline)
        } else {
            new
        })
    }
}

fn assigned<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    let line = line.trim();
    let line = line.strip_prefix("export ").unwrap_or(line).trim_start();
    let value = line
        .strip_prefix(name)?
        .trim_start()
        .strip_prefix(['=', ':'])?;
    Some(value.trim().trim_matches(['\'', '"']))
}

fn parse(text: &str) -> io::Result<DocumentMut> {
    // The error would quote a line, which may hold a key.
    text.parse::<DocumentMut>()
        .map_err(|error| io::Error::other(format!("it is not valid TOML: {}", error.message())))
}

fn put(item: &mut Item, keys: &[&str], name: &str, value: Option<&str>) -> Option<()> {
    let is_inline = item.is_inline_table();
    let table = item.as_table_like_mut()?;
    let Some((key, keys)) = keys.split_first() else {
        match value {
            Some(value) => table.insert(name, toml_edit::value(value)),
            None => table.remove(name),
        };
        return Some(());
    };
    let inner = table.entry(key).or_insert_with(|| {
        if is_inline {
            return toml_edit::value(InlineTable::new());
        }
        let mut table = Table::new();
        table.set_implicit(true);
        table.into()
    });
    put(inner, keys, name, value)?;
    // A header that is the user's own stays: that of an outer table, or one with a comment.
    let is_theirs = inner.as_table().is_some_and(|it| {
        let notes = [it.decor().prefix(), it.decor().suffix()];
        let mut notes = notes.into_iter().filter_map(|it| it?.as_str());
        !it.is_implicit() && (!keys.is_empty() || notes.any(|it| it.contains('#')))
    });
    if !is_theirs && inner.as_table_like().is_some_and(TableLike::is_empty) {
        table.remove(key);
    }
    Some(())
}
