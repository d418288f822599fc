//! The crate through its public interface.

mod adaptive;
mod inputs;
mod plain;
mod reference;
