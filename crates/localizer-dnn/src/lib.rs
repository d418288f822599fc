//! Dense networks on candle, with a fused CPU training step and allocation-free inference.
