//! Streams one file of JSON Lines, and tells a damaged line from a file of another format.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read};
use std::path::Path;
use std::sync::Arc;

use super::{Format, Item, Line, Reading, Record};

/// Logs embed images and documents, so lines of several megabytes are normal.
const MAX_LINE_MIB: usize = 64;
const MAX_LINE_BYTES: usize = MAX_LINE_MIB << 20;
/// A file is judged after this many bad lines without a good one.
const MAX_HELD_LINES: usize = 1000;

pub(in crate::transcripts) const SQLITE_HEADER: &[u8] = b"SQLite format 3\0";

enum Stage {
    /// No record of the format has come yet, so damage is held back.
    Detecting {
        /// What the file seems to hold instead. Broken records alone raise no suspicion.
        suspicion: Option<String>,
    },
    Streaming,
    Finished,
}

pub(super) struct JsonLines<R, F: Format> {
    reader: R,
    format: F,
    line: Line,
    stage: Stage,
    items: VecDeque<Item<F::Value>>,
}

impl<R: BufRead, F: Format> JsonLines<R, F> {
    pub(super) fn new(path: Arc<Path>, reader: R) -> Self {
        Self {
            reader,
            format: F::of_file(&path),
            line: Line { path, number: 0 },
            stage: Stage::Detecting { suspicion: None },
            items: VecDeque::new(),
        }
    }

    fn advance(&mut self) {
        self.line.number += 1;
        match next_line(&mut self.reader) {
            Ok(Some(line)) => self.read_line(&line),
            Ok(None) => {
                self.judge_format();
                self.stage = Stage::Finished;
            }
            Err(error) if matches!(self.stage, Stage::Streaming) => {
                self.damage(format!("cannot be read from here on: {error}"));
                self.stage = Stage::Finished;
            }
            Err(error) => self.refuse(format!("cannot be read: {error}")),
        }
        if self.items.len() >= MAX_HELD_LINES {
            self.judge_format();
        }
    }

    fn read_line(&mut self, bytes: &[u8]) {
        let line = content(bytes);
        let record = if bytes.len() > MAX_LINE_BYTES {
            Err(format!("longer than {MAX_LINE_MIB} MiB"))
        } else if line.is_empty() {
            return;
        } else {
            let text = str::from_utf8(line).map_err(|_| "not UTF-8".to_owned());
            text.and_then(Record::parse)
        };
        match record {
            Ok(record) => self.read_record(&record),
            Err(cause) => {
                self.damage(cause);
                if !line.starts_with(b"{\"") {
                    self.suspect(describe(line));
                }
                // The last element of an array has no comma, and would pass for a record.
                if line == b"[" {
                    self.judge_format();
                }
            }
        }
    }

    fn read_record(&mut self, record: &Record<'_>) {
        match self.format.read(record) {
            Reading::Own(values) => {
                self.stage = Stage::Streaming;
                let mut first_cause = None;
                for value in values {
                    match value {
                        Ok(value) => self.items.push_back(Item::Value(self.line.clone(), value)),
                        Err(cause) => first_cause = first_cause.or(Some(cause)),
                    }
                }
                if let Some(cause) = first_cause {
                    self.damage(cause);
                }
            }
            Reading::Foreign(format) => {
                self.suspect(&format);
                self.damage(format!("belongs in {format}"));
            }
            Reading::Unknown => self.suspect("JSON of another kind"),
        }
    }

    fn damage(&mut self, cause: String) {
        self.items
            .push_back(Item::DamagedLine(self.line.clone(), cause));
    }

    fn suspect(&mut self, format: &str) {
        if let Stage::Detecting { suspicion } = &mut self.stage {
            suspicion.get_or_insert_with(|| format.to_owned());
        }
    }

    /// Settles the format, if it is still open.
    fn judge_format(&mut self) {
        if let Stage::Detecting { suspicion } = &mut self.stage {
            match suspicion.take() {
                Some(format) => self.refuse(format!("not {}: it looks like {format}", F::NAME)),
                None => self.stage = Stage::Streaming,
            }
        }
    }

    fn refuse(&mut self, cause: String) {
        let path = Arc::clone(&self.line.path);
        self.items = [Item::UnusableFile(path, cause)].into();
        self.stage = Stage::Finished;
    }
}

impl<R: BufRead, F: Format> Iterator for JsonLines<R, F> {
    type Item = Item<F::Value>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            match self.stage {
                Stage::Detecting { .. } => self.advance(),
                Stage::Streaming if self.items.is_empty() => self.advance(),
                Stage::Streaming | Stage::Finished => return self.items.pop_front(),
            }
        }
    }
}

/// Joined files have a byte-order mark on later lines too.
pub(in crate::transcripts) fn content(line: &[u8]) -> &[u8] {
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
    line.trim_ascii()
}

/// Of a line that is too long, only enough is kept to show that it is.
fn next_line(reader: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    let mut capped = reader.take(MAX_LINE_BYTES as u64 + 1);
    capped.read_until(b'\n', &mut line)?;
    if line.len() > MAX_LINE_BYTES && !line.ends_with(b"\n") {
        reader.skip_until(b'\n')?;
    }
    Ok((!line.is_empty()).then_some(line))
}

/// What a file holds that opens with this line, which is no record.
fn describe(line: &[u8]) -> &'static str {
    if line.starts_with(SQLITE_HEADER) {
        "an SQLite database, which is read only as a session log and from a plain file"
    } else if line.contains(&0) || str::from_utf8(line).is_err() {
        "UTF-16 or binary data, where UTF-8 text is needed"
    } else if matches!(line, [b'{' | b'['] | [b'[', b'{' | b'"' | b']', ..]) {
        "pretty-printed JSON or an array, where one object a line is needed"
    } else {
        "plain text, where one JSON object a line is needed"
    }
}
