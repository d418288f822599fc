use binaural_eval::{BarChart, Chart, HeatMap, Plot, Report, Similarity, Table};
use ndarray::{Array2, array};

#[test]
fn names_stay_text_everywhere_in_a_report() {
    let name = "<script>\u{1}&";
    let similarity = Similarity::new(vec![name.to_owned()], array![[0.5]]).unwrap();
    let mut report = Report::new(name);
    report.heading(name).paragraph(name).note(name).table(Table::new(name, [name]).row([name]));
    let plots = [
        similarity.heat_map(name, Some(&[0])).to_svg(),
        Chart::new(name, name, name).line(name, [(0.0, 1.0)]).to_svg(),
        BarChart::new(name, name, name, [name]).series(name, [1.0]).to_svg(),
    ];
    assert!(plots.iter().all(|svg| !svg.contains('\u{1}')));
    for text in plots.into_iter().chain([report.to_html()]) {
        assert!(text.contains("&lt;script&gt;") && !text.contains("<script"));
    }
}

#[test]
fn clusters_order_the_heat_map() {
    let names = ["first", "second", "third"].map(str::to_owned).to_vec();
    let similarity = Similarity::new(names, Array2::eye(3)).unwrap();
    let svg = similarity.heat_map("", Some(&[1, 0, 1])).to_svg();
    assert!(svg.find("second") < svg.find("first") && svg.find("first") < svg.find("third"));
    assert!(svg.contains(r#"<rect x="1" y="1" width="2" height="2""#));
}

#[test]
fn empty_flat_and_non_finite_data_are_drawn() {
    for values in [vec![], vec![2.0, 2.0], vec![f64::NAN, f64::INFINITY, f64::MAX, 1e-300]] {
        let points = || values.iter().map(|&value| (value, value));
        let matrix = Array2::from_shape_vec((1, values.len()), values.clone()).unwrap();
        for svg in [
            Chart::new("t", "x", "y").line("a", points()).points("b", points()).to_svg(),
            Chart::new("t", "x", "y").x_range(f64::NAN, 0.0).y_range(1.0, 1.0).to_svg(),
            BarChart::new("t", "x", "y", 0..values.len()).series("a", values.clone()).to_svg(),
            HeatMap::new("t", matrix).to_svg(),
        ] {
            assert!(svg.trim_end().ends_with("</svg>") && !svg.contains("NaN"));
        }
    }
}

#[test]
fn much_data_makes_a_small_picture() {
    let track = (0..300_000).map(|i| (f64::from(i), (f64::from(i) / 9000.0).sin()));
    assert!(Chart::new("", "", "").points("", track).to_svg().len() < 400_000);
    let matrix = Array2::from_shape_fn((1000, 1000), |(i, j)| (i * j % 17) as f64);
    assert!(HeatMap::new("", matrix).to_svg().len() < 1_600_000);
}
