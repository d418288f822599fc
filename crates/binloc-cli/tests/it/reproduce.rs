use crate::support::{Scratch, heads};

#[test]
fn heads_that_the_paper_does_not_number_are_refused_and_nothing_is_written() {
    let scratch = Scratch::new();
    scratch.write_heads("heads", &heads(3));
    scratch.write_speech();
    scratch.run("reproduce wang2020 --hrtf heads --speech speech --out out").fails(&["CIPIC's 45"]);
    assert!(!scratch.path("out").exists());
}

#[test]
fn an_unknown_paper_or_scale_is_a_bad_argument() {
    for line in ["reproduce ma2017 --out out", "reproduce wang2020 --scale smoke --out out"] {
        let ran = Scratch::new().run(line);
        assert_eq!(ran.status, Some(2), "{ran:?}");
        assert!(ran.stderr.contains("possible values"), "{ran:?}");
    }
}
