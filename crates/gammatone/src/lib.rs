//! A fast, streaming gammatone filterbank, with the ERB scale, cochleagrams and cepstral coefficients.
