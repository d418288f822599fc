//! The command, run as a user runs it.

mod adapt;
mod cluster;
mod download;
mod hrtf;
mod limits;
mod render;
mod reproduce;
mod scorecard;
mod locate;
mod run;
mod train;
mod support;
mod track;
