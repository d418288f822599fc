//! The experiments of Wang et al. 2020 and O'Dwyer and Boland 2022, reproduced with binloc.

pub mod split;
