//! Tell where a sound comes from, given two ear signals, on heads never heard through before.
