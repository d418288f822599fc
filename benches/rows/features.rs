//! The features of both papers.

use crate::harness::{Binloc, Case, Inputs, Work};
use anyhow::Result;
use binloc::{
    FeatureExtractor, Seed, Stereo,
    audio::write_wav,
    features::{Features, Mode},
    synth::white_noise,
};
use ndarray::Array2;

const TOLERANCE: f32 = 2e-3;

pub(crate) fn cases() -> Vec<Case> {
    let time = ("gtcc-time", "158 values", Features::odwyer2022(Mode::Time));
    let fft = ("gtcc-fft", "158 values, FFT-weighted", Features::odwyer2022(Mode::Fft));
    let ccf = ("ccf", "CCF and ILD", Features::wang2020());
    let mut cases = Vec::new();
    for ((kind, label, features), rate, lengths, target) in [
        (time, 44_100, [0.25, 10.0], Some(20.0)),
        (fft, 44_100, [0.25, 10.0], None),
        (ccf.clone(), 16_000, [0.25, 60.0], Some(6.0)),
        (ccf, 44_100, [0.25, 60.0], Some(6.0)),
    ] {
        for seconds in lengths {
            let (khz, features) = (f64::from(rate) / 1000.0, features.clone());
            let name = format!("features/{kind}-{khz}k-{seconds}s");
            let label = format!("{label}, {khz} kHz, {seconds} s");
            let case = Case::new(name, label, move |inputs| {
                let (signal, extractor) =
                    (ears(inputs, kind, rate, seconds)?, features.extractor(rate)?);
                Ok(Work::new(move || Ok(extractor.extract(&signal)?), flatten))
            });
            cases.push(Case { target, ..case.against("NumPy, SciPy", TOLERANCE) });
        }
    }
    for (kind, recipe, rate, seconds) in [
        ("gtcc-fft", "odwyer2022", 44_100, 2.0),
        ("gtcc-fft", "odwyer2022", 44_100, 10.0),
        ("ccf", "wang2020", 16_000, 2.0),
        ("ccf", "wang2020", 16_000, 300.0),
    ] {
        let name = format!("features/command-{recipe}-{seconds}s");
        let label = format!("`binloc features --recipe {recipe}`, {seconds} s");
        let case = Case::new(name, label, move |inputs| {
            ears(inputs, kind, rate, seconds)?;
            command(inputs, recipe)
        });
        cases.push(case.against("soundfile, NumPy, SciPy", TOLERANCE));
    }
    cases
}

/// Noise that reaches the right ear later and weaker, over noise of that ear's own.
fn ears(inputs: &mut Inputs, kind: &str, rate: u32, seconds: f64) -> Result<Stereo> {
    const DELAY: usize = 5;
    let samples = (seconds * f64::from(rate)) as usize;
    let [source, own] = [1, 2].map(|seed| white_noise(samples + DELAY, rate, Seed(seed)).samples);
    let right = source.iter().zip(&own[DELAY..]).map(|(source, own)| 0.5 * source + 0.1 * own);
    let signal = Stereo::new(source[DELAY..].to_vec(), right.collect(), rate)?;
    write_wav(inputs.path("ears.wav"), &signal.ears(), rate)?;
    inputs.value("kind", kind);
    Ok(signal)
}

fn command(inputs: &mut Inputs, recipe: &'static str) -> Result<Work> {
    let (binloc, input, output) =
        (Binloc::find()?, inputs.path("ears.wav"), inputs.path("ours.npy"));
    inputs.value("through_files", true);
    let run = move || {
        binloc.run(&[&"features", &input, &"--recipe", &recipe, &"--out", &output])?;
        Ok(output.clone())
    };
    Ok(Work::new(run, |output| flatten(ndarray_npy::read_npy(output)?)))
}

fn flatten(rows: Array2<f32>) -> Result<Vec<f32>> {
    Ok(rows.into_iter().collect())
}
