//! Tests of the public interface.

mod corpus;
mod damage;
mod files;
mod formats;
mod measured;
mod resampling;
mod stereo;
