//! `binloc scorecard`.

use crate::support::Scratch;
use serde_json::json;

#[test]
fn missing_data_and_unknown_rows_are_named() {
    let scratch = Scratch::new();
    scratch.run("scorecard --data nowhere").fails(&["nowhere", "subject_003"]);
    let unknown = scratch.run("scorecard --data nowhere --only ari,arri");
    assert!(unknown.status == Some(2) && unknown.stderr.contains("two-talkers"), "{unknown:?}");
}

#[test]
#[ignore = "reads BINLOC_DATA"]
fn the_pretrained_model_is_tested_on_data_that_it_has_not_met() {
    let line = "scorecard --data data: --only cipic,ari-sounds,surrey --thin 100 --json";
    let rows = Scratch::new().run(line).ok().json_lines();
    assert_eq!(rows.len(), 3);
    for (row, (target, trials)) in rows.iter().zip([(6.8, 9 * 7), (12.0, 20), (1.0, 4 * 4)]) {
        let first = &row["figures"][0];
        assert_eq!((&row["matched"], &first["trials"]), (&json!([]), &json!(trials)));
        assert_eq!(first["target"], json!({"at_most": target}));
        assert_eq!(first["met"], first["value"].as_f64().unwrap() <= target);
        // With an axis or a sign misread, the error would be tens of degrees.
        assert!(first["value"].as_f64().unwrap() < 25.0, "{row}");
    }
}
