use crate::support::*;
use serde_json::{Value, json};
use std::fs;

/// Three groups of three points on a line, as a spreadsheet saves their negative distances.
fn three_groups() -> Scratch {
    let places = [0.0, 0.5, 1.25, 10.0, 10.5, 11.25, 30.0, 30.5, 31.25_f64];
    let row = |(name, a): (char, f64)| {
        format!("{name};{}\r\n", places.map(|b| (-(a - b).abs()).to_string()).join(";"))
    };
    let rows: String = ('a'..).zip(places).map(row).collect();
    let scratch = Scratch::new();
    scratch.write("m.csv", format!("\u{feff};a;b;c;d;e;f;g;h;i\r\n{}", rows.replace('.', ",")));
    scratch
}

#[test]
fn every_way_to_choose_the_number_finds_the_groups() {
    let scratch = three_groups();
    for option in ["", "--preference -5", "--clusters 3", "--adaptive"] {
        let found = scratch.run(&format!("cluster m.csv --json {option}")).json();
        assert_eq!(found["exemplars"], json!([1, 4, 7]), "{option}");
        assert_eq!(found["labels"], json!([0, 0, 0, 1, 1, 1, 2, 2, 2]), "{option}");
        assert!(found["converged"] == true && found["silhouette"].as_f64().unwrap() > 0.9);
    }
    assert!(scratch.run("cluster m.csv --clusters 2").ok().stdout.contains("\nh: g, h, i\n"));
    assert_eq!(scratch.run("cluster m.csv --clusters 2 --adaptive").status, Some(2));
}

#[test]
fn a_bad_matrix_is_refused_with_its_name_and_the_cause() {
    let scratch = three_groups();
    scratch.run("cluster missing.csv").fails(&["missing.csv", "cannot read"]);
    scratch.run("cluster m.csv --clusters 10").fails(&["m.csv", "10"]);
    for (bytes, cause) in [
        (&b"1,2,3\n4,5,6\n"[..], "square"),
        (b"1,2\n3,NaN\n", "line 2"),
        (b"", "no rows"),
        (b"\x89HDF\r\n", "UTF-8"),
    ] {
        scratch.write("bad.csv", bytes);
        assert_eq!(scratch.run("cluster bad.csv").fails(&["bad.csv", cause]).stdout, "");
    }
}

#[test]
#[ignore = "needs BINLOC_DATA"]
fn the_reference_matrix_gives_scikit_learns_clusters() {
    let cases = fs::read(data("reference/cipic_similarity_sklearn.json")).unwrap();
    let cases: Vec<Value> = serde_json::from_slice(&cases).unwrap();
    assert_eq!(cases.len(), 4);
    for case in cases {
        let options = format!("--preference {} --json", case["preference"]);
        let line = format!("cluster data:reference/cipic_similarity.csv {options}");
        let found = Scratch::new().run(&line).json();
        assert_eq!([&found["exemplars"], &found["labels"]], [&case["exemplars"], &case["labels"]]);
    }
}
