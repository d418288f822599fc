//! Tests of the public interface.

mod checks;
mod damage;
mod files;
mod folders;
mod measured;
mod sofa;
mod toy;
