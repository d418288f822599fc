//! A page of results that needs no other file.

mod table;

pub use table::Table;

use crate::{Error, Plot};
use binaural_core::write_atomically;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use std::{io::Write, path::Path};

/// Fewer headings than this need no list of contents.
const HEADINGS_FOR_CONTENTS: usize = 4;

/// One HTML page, built from top to bottom. It has no scripts, and all text in it stays text.
#[derive(Clone, Debug)]
pub struct Report {
    title: String,
    headings: Vec<String>,
    body: String,
}

impl Report {
    /// An empty page.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), headings: Vec::new(), body: String::new() }
    }

    /// Starts a section.
    pub fn heading(&mut self, text: impl Into<String>) -> &mut Self {
        let (text, index) = (text.into(), self.headings.len());
        self.push(html! { h2 id={ "section-" (index) } { (text) } });
        self.headings.push(text);
        self
    }

    /// Adds running text.
    pub fn paragraph(&mut self, text: impl Into<String>) -> &mut Self {
        self.push(html! { p { (text.into()) } })
    }

    /// Adds text in a box, for what a reader must not miss.
    pub fn note(&mut self, text: impl Into<String>) -> &mut Self {
        self.push(html! { p.note { (text.into()) } })
    }

    /// Adds a table.
    pub fn table(&mut self, table: &Table) -> &mut Self {
        self.push(table.markup())
    }

    /// Adds a plot.
    pub fn plot(&mut self, plot: &impl Plot) -> &mut Self {
        self.push(figure(plot))
    }

    /// Adds plots, two abreast where there is room.
    pub fn plots(&mut self, plots: &[impl Plot]) -> &mut Self {
        self.push(html! { div.abreast { @for plot in plots { (figure(plot)) } } })
    }

    /// The page.
    pub fn to_html(&self) -> String {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (self.title) }
                    style { (PreEscaped(include_str!("style.css"))) }
                }
                body { h1 { (self.title) } (self.contents()) main { (PreEscaped(&self.body)) } }
            }
        };
        page.into_string()
    }

    /// Writes the page, whole or not at all.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Ok(write_atomically(path, |file| file.write_all(self.to_html().as_bytes()))?)
    }

    fn contents(&self) -> Markup {
        html! {
            @if self.headings.len() >= HEADINGS_FOR_CONTENTS {
                nav {
                    @for (index, heading) in self.headings.iter().enumerate() {
                        a href={ "#section-" (index) } { (heading) }
                    }
                }
            }
        }
    }

    fn push(&mut self, markup: Markup) -> &mut Self {
        self.body.push_str(&markup.0);
        self.body.push('\n');
        self
    }
}

fn figure(plot: &dyn Plot) -> Markup {
    html! { figure { (PreEscaped(plot.to_svg())) } }
}
