//! Train binaural localizers: data sets, augmentation, similarity matrices and adaptation.
