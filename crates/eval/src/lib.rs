//! Splits, metrics, confidence intervals, plots and reports for sound localizers.
