//! Locate and track sounds in two ear signals, with a pretrained model or your own.
