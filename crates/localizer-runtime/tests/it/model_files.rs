use crate::kept;
use localizer_runtime::{Error, Localizer, Model};
use std::fs::{self, File};

fn bytes(kind: &str) -> Vec<u8> {
    fs::read(kept::path(kind)).unwrap()
}

/// Makes the checksum fit, as if the file had been written wrongly and not damaged afterwards.
fn resealed(mut bytes: Vec<u8>) -> Vec<u8> {
    let (content, checksum) = bytes.split_last_chunk_mut().unwrap();
    *checksum = crc32fast::hash(content).to_le_bytes();
    bytes
}

fn replaced(mut bytes: Vec<u8>, old: &str, new: &str) -> Vec<u8> {
    let start = bytes.windows(old.len()).position(|window| window == old.as_bytes()).unwrap();
    bytes[start..][..old.len()].copy_from_slice(new.as_bytes());
    bytes
}

fn flips(bytes: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    (0..8 * bytes.len()).map(|bit| {
        let mut flipped = bytes.to_vec();
        flipped[bit / 8] ^= 1 << (bit % 8);
        flipped
    })
}

#[test]
fn saving_and_loading_loses_nothing() {
    let folder = tempfile::tempdir().unwrap();
    for kind in kept::kinds() {
        let (model, path) = (Model::load(kept::path(kind)).unwrap(), folder.path().join(kind));
        model.save(&path).unwrap();
        let again = Model::load(&path).unwrap();
        assert_eq!((again.recipe(), again.heads()), (model.recipe(), model.heads()));
        assert_eq!(again.to_bytes().unwrap(), fs::read(path).unwrap());
        let [before, after] =
            [model, again].map(|m| Localizer::new(m).posterior(&kept::from_the_left()).unwrap());
        assert_eq!(before, after);
    }
}

#[test]
fn every_truncation_and_every_flipped_bit_is_refused() {
    for kind in kept::kinds() {
        let bytes = bytes(kind);
        assert!((0..bytes.len()).all(|length| Model::from_bytes(&bytes[..length]).is_err()));
        assert!(flips(&bytes).all(|flipped| Model::from_bytes(&flipped).is_err()), "{kind}");
    }
}

#[test]
fn wrong_contents_under_a_right_checksum_cause_no_panic() {
    let [left, right] = kept::from_the_left().ears().map(|ear| ear[..800].to_vec());
    let signal = binaural_core::Stereo::new(left, right, 16_000).unwrap();
    for kind in kept::kinds() {
        // A step that shares no factor with 32 reaches every bit of a word.
        let models = flips(&bytes(kind)).step_by(11).map(resealed).collect::<Vec<_>>();
        let models = models.iter().filter_map(|bytes| Model::from_bytes(bytes).ok());
        let answers: Vec<_> = models.flat_map(|m| Localizer::new(m).locate(&signal)).collect();
        assert!(!answers.is_empty());
        assert!(answers.iter().flatten().all(|source| source.radius90.is_finite()), "{kind}");
    }
}

#[test]
fn a_newer_format_asks_for_an_upgrade() {
    let newer = resealed(replaced(bytes("network"), r#"format\":1"#, r#"format\":9"#));
    let error = Model::from_bytes(&newer).unwrap_err();
    assert!(matches!(error, Error::NewerFormat { found: 9, known: Model::FORMAT }), "{error}");
}

#[test]
fn weights_must_fit_the_recipe() {
    let other = resealed(replaced(bytes("network"), r#"lag_ms\":1"#, r#"lag_ms\":2"#));
    let error = Model::from_bytes(&other).unwrap_err().to_string();
    assert!(error.contains("expected [66, 4], found [34, 4]"), "{error}");
}

#[test]
fn errors_name_the_file_and_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let whole = bytes("network");
    let huge_header = [&u64::MAX.to_le_bytes(), &whole[8..]].concat();
    let last_weight = [&whole[..whole.len() - 8], &[0; 4], &whole[whole.len() - 4..]].concat();
    let contents: [(&str, &[u8]); 5] = [
        ("empty", b""),
        ("text", b"name = 'a recipe'"),
        ("cut", &whole[..whole.len() - 9]),
        ("changed", &last_weight),
        ("claims", &huge_header),
    ];
    contents.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    File::create(folder.path().join("large")).unwrap().set_len(Model::MAX_BYTES + 1).unwrap();
    for (name, cause) in [
        ("absent", "cannot read"),
        ("empty", "not a binloc model"),
        ("text", "not a binloc model"),
        ("cut", "cut short"),
        ("changed", "checksum does not match"),
        ("claims", "header may have at most"),
        ("large", "at most 1073741824 bytes"),
    ] {
        let error = Model::load(folder.path().join(name)).unwrap_err().to_string();
        assert!(error.contains(name) && error.contains(cause), "{error}");
    }
}
