//! Read, check and write head-related transfer functions: SOFA, CIPIC MATLAB files and WAV folders.
