//! Makes a text shorter for as long as it still shows the same thing.

/// The shortest text found for which `still_holds` does. It is asked at most `attempts` times, and
/// the same answers always give the same result.
pub(crate) fn shrink<E>(
    text: &str,
    mut attempts: usize,
    mut still_holds: impl FnMut(&str) -> Result<bool, E>,
) -> Result<String, E> {
    let mut best = text.to_owned();
    loop {
        let before = best.len();
        let mut pieces = pieces(&best);
        let mut width = pieces.len().div_ceil(2);
        while width > 0 {
            let mut start = 0;
            while start + width <= pieces.len() && width < pieces.len() && attempts > 0 {
                attempts -= 1;
                let mut rest = pieces.clone();
                rest.drain(start..start + width);
                if still_holds(&rest.concat())? {
                    pieces = rest;
                } else {
                    // Narrow cuts are tried at every place, as brackets and options come in pairs.
                    start += if width <= NARROW { 1 } else { width / 2 };
                }
            }
            width = if width <= NARROW {
                width - 1
            } else {
                (width / 2).max(NARROW)
            };
        }
        best = pieces.concat();
        if best.len() == before || attempts == 0 {
            return Ok(best);
        }
    }
}

const NARROW: usize = 4;

/// Words and single other characters. A word is never cut, so that a witness stays readable.
fn pieces(mut text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    while let Some(first) = text.chars().next() {
        let word = text
            .find(|next: char| !next.is_alphanumeric())
            .unwrap_or(text.len());
        let (piece, rest) = text.split_at(word.max(first.len_utf8()));
        pieces.push(piece);
        text = rest;
    }
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_matters_is_left() {
        let holds = |text: &str| Ok::<_, ()>(text.contains("env ") && text.contains("é"));
        assert_eq!(
            shrink("cd /tmp && (env A=1 echo é | wc -l)", 500, holds),
            Ok("env é".to_owned())
        );
    }

    #[test]
    fn the_attempts_are_bounded_and_an_error_ends_them() {
        let text = "a ".repeat(500);
        let mut asked = 0;
        let result = shrink(&text, 7, |_| {
            asked += 1;
            Ok::<_, ()>(false)
        });
        assert_eq!((result, asked), (Ok(text.clone()), 7));
        assert_eq!(shrink(&text, 7, |_| Err("broken")), Err("broken"));
    }
}
