//! How `shellgate check` shows a pass with many mentions.

use crate::shellgate;

#[test]
fn mentions_past_the_twentieth_are_counted() {
    let report =
        |mentions| shellgate(&["check"], format!("echo{}", " git".repeat(mentions))).stdout;
    assert!(!report(20).contains("not underlined"));
    assert!(report(22).contains("2 more mentions are not underlined"));
}
