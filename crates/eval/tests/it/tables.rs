use binaural_eval::{Error, Label, Similarity, read_labels};
use ndarray::{Array2, array};
use proptest::{prelude::*, test_runner::RngSeed};
use std::{fs, path::PathBuf};

fn from_file<T>(
    bytes: impl AsRef<[u8]>,
    read: fn(PathBuf) -> Result<T, Error>,
) -> Result<T, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table.csv");
    fs::write(&path, bytes).unwrap();
    ["a.wav", "my clip.wav"]
        .iter()
        .for_each(|name| fs::write(path.with_file_name(name), "").unwrap());
    read(path).map_err(|error| error.to_string())
}

fn matrix(text: impl AsRef<[u8]>) -> Result<Similarity, String> {
    from_file(text, Similarity::read)
}

fn labels(text: &str) -> Result<Vec<Label>, String> {
    from_file(text, read_labels)
}

#[test]
fn every_form_of_a_matrix_reads_alike() {
    for (text, names) in [
        ("tested_on,a,b\na,1,0.5\nb,-0.25,1\n", ["a", "b"]),
        ("\u{feff};a;b\r\n;;\r\n\r\na;1;0,5\r\nb;-0,25;1;;\r\n", ["a", "b"]),
        ("sep=;\n\"a\";\"b\"\na;1;0,5\nb;−0,25;1", ["a", "b"]),
        ("a\tb\r1\t0.5\r-0.25\t1\r", ["a", "b"]),
        ("a, 1, 0.5\nb, -0.25, 1\n", ["a", "b"]),
        ("x,\"a;1\",b\n\"a;1\",1,\"0,5\"\nb,\"-0,25\",1\n", ["a;1", "b"]),
        ("head,003,8\n003,1,0.5\n8,-0.25,1\n", ["003", "8"]),
        (",0,1\n0,1,0.5\n1,-0.25,1\n", ["0", "1"]),
        ("0,1\n1,0.5\n-0.25,1\n", ["0", "1"]),
        ("\u{feff}1,0;0,5\n-0,25;1,0\n", ["0", "1"]),
        ("Similarity\nRun 3, seed 7\n\n;;a;b\n;a;1;0,5\n;b;-0,25;1\n", ["a", "b"]),
        ("Similarity,,\n1,,0.5\n-0.25,,1\n", ["0", "1"]),
        ("x,A,B\na,1,0.5\nb,-0.25,1\n", ["A", "B"]),
        ("1.0e+00 5.0e-01\n-2.5e-01 1.0e+00\n", ["0", "1"]),
    ] {
        let read = matrix(text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
        assert_eq!(read.values(), array![[1.0, 0.5], [-0.25, 1.0]], "{text:?}");
        assert_eq!(read.names(), names, "{text:?}");
    }
}

#[test]
fn numbers_as_names_are_told_from_the_values_of_a_large_matrix() {
    let numbers: Vec<String> = (0..40).map(|n| n.to_string()).collect();
    let values = ["0.5"; 40].join(",") + "\n";
    let named_rows: String = numbers.iter().map(|name| format!("{name},{values}")).collect();
    let header = numbers.join(",") + "\n";
    for text in [format!(",{header}{named_rows}"), header + &values.repeat(40), values.repeat(40)] {
        let expected = Similarity::new(numbers.clone(), Array2::from_elem((40, 40), 0.5));
        assert_eq!(matrix(text).unwrap(), expected.unwrap());
    }
}

#[test]
fn a_faulty_matrix_gets_its_file_line_and_cause() {
    for (text, message) in [
        ("", ": expected a matrix"),
        ("1,2\r\n\r\n3,NaN\r\n", ", line 3: expected a finite number in column 2, found \"NaN\""),
        ("x,2,3\n4,5,6\n7,8,9\n", ", line 1: expected a finite number in column 1"),
        ("1,2,3\n4,,6\n7,8,9\n", ", line 2: expected a finite number in column 2, found nothing"),
        (",1,,2\n,3,,x\n", ", line 2: expected a finite number in column 4"),
        ("a,1\nb,1,2,3\nc,1,2,3\n", ": expected a square matrix of 3 x 3, found 2 x 3"),
        ("1,2\n3\n", ", line 2: expected 2 numbers"),
        ("1,2\n3,4\n5,6\n", ", line 3: expected a square matrix of 2 x 2"),
        ("1,2,3\n4,5,6\n", ": expected a square matrix of 3 x 3, found 2 x 3"),
        (",a,b\nb,1,2\na,3,4\n", ", line 2: expected the row \"a\""),
        ("a,a\n1,2\n3,4\n", ", line 1: expected different names"),
        ("0,5;1\n1.234;1\n", ", line 2: expected the decimal mark \",\""),
        ("1,\"1,234\"\n1,2\n", ", line 1: expected a decimal point"),
        (&"0,".repeat(10_002), ", line 1: expected at most 10000 columns"),
    ] {
        let error = matrix(text).unwrap_err();
        assert!(error.contains(&format!("table.csv{message}")), "{error}");
    }
    assert!(matrix(b"1,2\n\xff,4").unwrap_err().contains("line 2: expected text in UTF-8"));
}

#[test]
fn a_file_over_the_limit_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(3 << 30).unwrap();
    assert!(Similarity::read(&file).unwrap_err().to_string().contains("at most 1024 MiB"));
}

#[test]
fn names_stay_text_and_everything_reads_back() {
    let names = ["=1+1", "-5", "'quoted", "a,\"b\";c", "@x\ny", "7"].map(str::to_owned);
    let values = Array2::from_shape_fn((6, 6), |(i, j)| i as f64 / (j + 1) as f64);
    let written = Similarity::new(names.to_vec(), values).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("similarity.csv");
    written.write(&path).unwrap();
    assert!(fs::read_to_string(&path).unwrap().starts_with("tested_on,'=1+1,'-5,"));
    assert_eq!(Similarity::read(&path).unwrap(), written);
}

#[test]
fn every_form_of_a_label_file_reads_alike() {
    for text in [
        "file,azimuth,elevation\nmy clip.wav,-30.5,10\n",
        "\u{feff}Elevation;Note;File;Azimuth\r\n;;;\r\n10;;my clip.wav;-30,5\r\n",
        "My clips\nTake,2\n\n,file,azimuth,elevation\n,my clip.wav,-30.5,10\n",
        "my clip.wav\t329.5°\t10",
    ] {
        let [label] = &labels(text).unwrap()[..] else { panic!("{text:?}") };
        assert!(label.file.is_absolute() && label.file.ends_with("my clip.wav"));
        assert_eq!((label.direction.azimuth(), label.direction.elevation()), (-30.5, 10.0));
    }
}

#[test]
fn a_faulty_label_file_gets_its_line() {
    for (text, message) in [
        ("file,azimuth,elevation\n", "found none"),
        ("file,azimuth\na.wav,3\n", "line 1: expected one column named \"elevation\""),
        ("file,azimuth,elevation\na.wav,30,5,0\n", "line 2: expected 3 cells"),
        ("a.wav,0,0\nb.wav,30\n", "line 2: expected a finite number in column 3"),
        ("a.wav,5,0\nTotal,5,0\n", "line 2: expected a recording, found nothing at"),
        ("a.wav,5,0\nfile,azimuth,elevation\na.wav,5,0\n", "line 2: expected a finite number"),
        ("a.wav\na.wav,5,0\n", "line 1: expected one column named"),
        ("a.wav,0,120\n", "line 1: expected an elevation within ±90°"),
    ] {
        let error = labels(text).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        cases: 500,
        ..Default::default()
    })]

    #[test]
    fn any_text_gives_a_table_or_names_the_file(text in "\u{feff}?[01a,;.\"'é \t\r\n-]{0,24}") {
        for error in [matrix(&text).err(), labels(&text).err()].into_iter().flatten() {
            prop_assert!(error.contains("table.csv"));
        }
    }
}
