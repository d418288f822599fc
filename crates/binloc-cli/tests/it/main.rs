//! The command, run as a user runs it.

mod adapt;
mod cluster;
mod download;
mod hrtf;
mod limits;
mod locate;
mod render;
mod reproduce;
mod run;
mod scorecard;
mod support;
mod track;
mod train;
