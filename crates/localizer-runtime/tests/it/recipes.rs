use localizer_runtime::Recipe;
use std::fs;

const WANG: &str = include_str!("../../recipes/wang2020.toml");

fn builtin() -> impl Iterator<Item = (&'static str, Recipe)> {
    Recipe::builtin_names().map(|name| (name, Recipe::builtin(name).unwrap()))
}

#[test]
fn every_built_in_recipe_is_valid_and_survives_printing() {
    for (name, recipe) in builtin() {
        assert_eq!(recipe.name, name);
        assert_eq!(Recipe::from_toml(&recipe.to_toml().unwrap()).unwrap(), recipe);
    }
    assert!(Recipe::builtin("wang").unwrap_err().to_string().contains("wang2020"));
}

#[test]
fn an_unknown_key_is_an_error_in_every_table() {
    for (name, recipe) in builtin() {
        let text = format!("\n{}", recipe.to_toml().unwrap());
        let table_starts = text.match_indices("]\n").map(|(end, _)| end + 2);
        for start in table_starts.chain([0]) {
            let changed = format!("{}typo = 1\n{}", &text[..start], &text[start..]);
            let error = Recipe::from_toml(&changed).expect_err(&changed).to_string();
            // A table that is a choice of one key can only say that it has two.
            assert!(
                error.contains("typo")
                    || error.contains("single key")
                    || error.contains("exactly 1"),
                "{name}: {error}"
            );
        }
    }
}

#[test]
fn a_value_out_of_range_is_named() {
    let list = |azimuth, elevation| {
        format!(
            "{{ list = [{{ azimuth = 0, elevation = 0 }}, {{ azimuth = {azimuth}, elevation = {elevation} }}] }}"
        )
    };
    for (old, new, named) in [
        ("16000", "16", "sample_rate"),
        ("dropout = 0.2", "dropout = 20", "dropout"),
        ("dropout = 0.2", "dropout = nan", "dropout"),
        ("hop_ms = 10", "hop_ms = 0", "hop_ms"),
        ("[200, 200, 200]", "[2000000000]", "2000000000"),
        ("per_direction = 32", "per_direction = 0", "data.training.per_direction"),
        ("steps = 600", "steps = 0", "selection"),
        ("batch = 200", "patience = 3", "data.validation"),
        ("\"horizon\"", "{ sphere = 1000000000 }", "directions.sphere"),
        ("\"horizon\"", &list("nan", "0"), "finite"),
    ] {
        let error = Recipe::from_toml(&WANG.replacen(old, new, 1)).unwrap_err().to_string();
        assert!(error.contains(named), "{new}: {error}");
    }
}

#[test]
fn files_from_windows_are_read_or_their_encoding_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.toml");
    fs::write(&path, format!("\u{feff}{}", WANG.replace('\n', "\r\n"))).unwrap();
    assert_eq!(Recipe::read(&path).unwrap(), Recipe::wang2020());

    let utf16 =
        format!("\u{feff}{WANG}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    fs::write(&path, utf16).unwrap();
    let error = Recipe::read(&path).unwrap_err().to_string();
    assert!(error.contains("mine.toml") && error.contains("UTF-8"), "{error}");
}
