"""Prints scikit-learn's figures for crates/localizer-classic/tests/it/forest.rs."""

import numpy as np
from sklearn.ensemble import RandomForestClassifier


def main() -> None:
    rows, columns = np.arange(8000)[:, None], np.arange(16)
    labels = rows[:, 0] % 5
    noise = np.sin(0.7 * (16 * rows + columns) ** 2.0)
    features = (0.4 * np.sin(labels[:, None] * (columns + 1.0)) + noise).astype(np.float32)
    figures = []
    for seed in range(5):
        forest = RandomForestClassifier(100, criterion="entropy", random_state=seed)
        probabilities = forest.fit(features[:2000], labels[:2000]).predict_proba(features[2000:])
        accuracy = np.mean(probabilities.argmax(axis=1) == labels[2000:])
        figures.append([accuracy, probabilities[np.arange(6000), labels[2000:]].mean()])
    print("accuracy, mean probability of the truth:", np.mean(figures, axis=0))


if __name__ == "__main__":
    main()
