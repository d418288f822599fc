//! Binaural cues from ear signals: CCF, ILD, IPD, GCC-PHAT, GTCC and band spectra.
