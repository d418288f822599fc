use crate::support::*;
use binloc::{Head, hrtf, ndarray::s};

/// The first of [`heads`], with its ears exchanged.
pub(crate) fn reversed_head() -> Head {
    let head = heads(1).remove(0);
    let swapped = head.responses().slice(s![.., ..;-1, ..]).to_owned();
    head.with_responses(RATE, swapped).unwrap().with_name("reversed")
}

#[test]
fn info_describes_each_head_and_goes_on_past_a_bad_file() {
    let (scratch, heads) = (Scratch::new(), heads(2));
    scratch.write_heads("heads", &heads);
    let ran = scratch.run("hrtf info heads --json").ok();
    assert_eq!(ran.json_lines().len(), 2);
    for (info, head) in ran.json_lines().iter().zip(&heads) {
        assert_eq!(info["name"], head.name());
        let facts = ["measurements", "taps", "sample_rate"].map(|key| info[key].clone());
        assert_eq!(facts, [25, head.taps(), RATE as usize]);
    }
    let whole = scratch.read(&format!("heads/{}.sofa", heads[0].name()));
    scratch.write("heads/cut.sofa", &whole[..whole.len() / 2]);
    let ran = scratch.run("hrtf info heads --json").fails(&["cut.sofa", "truncated", "1 of 3"]);
    assert_eq!(ran.json_lines().len(), 2);
}

#[test]
fn what_is_no_head_is_refused_with_its_name_and_the_cause() {
    let scratch = Scratch::new();
    scratch.write("notes/a.txt", "text");
    for action in ["info", "check"] {
        let run = |path| scratch.run(&format!("hrtf {action} {path}"));
        run("missing.sofa").fails(&["missing.sofa", "cannot be read"]);
        run("notes/a.txt").fails(&["a.txt", "another kind of file"]);
        run("notes").fails(&["notes", "no heads"]);
    }
    scratch.run("hrtf convert notes out").fails(&["notes", "no heads"]);
    assert!(!scratch.path("out").exists());
}

#[test]
fn check_fails_for_a_reversed_head_and_for_a_duplicate() {
    let (scratch, heads) = (Scratch::new(), heads(2));
    scratch.write_heads("good", &heads);
    scratch.write_heads("more", &[heads[1].clone().with_name("again"), reversed_head()]);
    assert_eq!(scratch.run("hrtf check good").ok().stdout.matches(": ok\n").count(), 2);
    let ran = scratch.run("hrtf check good more --json").fails(&["2 of 4"]);
    let finding = |index: usize| ran.json_lines()[index]["findings"][0].to_string();
    assert!(finding(2).contains(heads[1].name()) && finding(3).contains("--fix-reversed"));
}

#[test]
fn convert_corrects_and_resamples_and_spares_its_input() {
    let scratch = Scratch::new();
    scratch.write_heads("in", &[reversed_head()]);
    scratch.run("hrtf convert in fixed.sofa --fix-reversed").ok();
    assert_eq!(
        hrtf::read(scratch.path("fixed.sofa")).unwrap().responses(),
        heads(1)[0].responses()
    );
    scratch.run("hrtf convert in fixed.sofa").fails(&["fixed.sofa exists", "--overwrite"]);
    assert!(scratch.run("hrtf convert in out --rate 48000").ok().stderr.contains("reversed"));
    assert_eq!(hrtf::read(scratch.path("out/reversed.sofa")).unwrap().sample_rate(), 48_000);

    let before = scratch.files("in");
    scratch.run("hrtf convert in ./in --fix-reversed").fails(&["reversed.sofa", "an input"]);
    assert_eq!(scratch.files("in"), before);
    scratch.write_heads("in", &heads(1));
    scratch.run("hrtf convert in both.sofa").fails(&["both.sofa", "one head"]);
}

#[test]
#[ignore = "needs BINLOC_DATA and mysofa2json"]
fn libmysofa_accepts_what_convert_writes() {
    let scratch = Scratch::new();
    let ran = scratch.run("hrtf convert data:formats out").ok();
    assert_eq!(ran.stdout.lines().count(), 15);
    for path in ran.stdout.lines() {
        let mut check = std::process::Command::new("mysofa2json");
        Ran::from(check.arg("-c").arg(scratch.path(path)).output().unwrap()).ok();
    }
}
