"""The three stages of Wang et al. 2020, with the signals and networks that the recipes give."""

from typing import Any

import numpy as np
import soundfile
from features import ccf_ild
from harness import Array, Inputs, Work
from network import Classifier
from scipy import fft, signal
from sklearn.cluster import affinity_propagation
from sofa import read_folder

Table = dict[str, Any]

RATE = 16_000
# The excerpts that all directions and heads draw from.
POOL = 256
FADE = 0.02


class Stimuli:
    """Excerpts of speech that are not pauses, transformed once for every head."""

    def __init__(self, clips: list[Array], signals: Table, taps: int) -> None:
        self.rng, self.count = np.random.default_rng(0), signals["per_direction"]
        length = int(signals["seconds"] * RATE)
        stretches = []
        for clip in clips:
            total = np.cumsum(np.square(clip, dtype=np.float64))
            starts = np.arange(0, len(clip) - length, length // 8)
            energy = total[starts + length] - total[starts]
            stretches += [clip[start:][:length] for start in starts[energy >= energy.max() / 10]]
        pool = np.stack([stretches[i] for i in self.rng.choice(len(stretches), POOL)])
        pool *= signal.get_window(("tukey", FADE * RATE / length), length)
        self.length = length + taps - 1
        self.size = fft.next_fast_len(self.length, real=True)
        self.spectra = fft.rfft(pool, self.size)

    def features(self, head: Array) -> Array:
        """Indexed by direction, signal, frame and feature."""
        rows = []
        for response in fft.rfft(head, self.size):
            sounds = self.spectra[self.rng.choice(POOL, self.count, replace=False)]
            ears = fft.irfft(response[:, None] * sounds, self.size)[..., : self.length]
            rows.append(ccf_ild(ears, RATE))
        return np.stack(rows)


def fit(recipe: Table, heads: Array, stimuli: Stimuli) -> Classifier:
    features = np.stack([stimuli.features(head) for head in heads], axis=1)
    rows = features.reshape(-1, features.shape[-1])
    labels = np.arange(len(features)).repeat(len(rows) // len(features))
    return Classifier(recipe["learner"], rows, labels)


def accuracy(model: Classifier, features: Array) -> float:
    # A direction at a time, so that the layers' outputs stay in the cache.
    answers = np.stack([model.probabilities(rows).mean(axis=1).argmax(-1) for rows in features])
    return float(np.mean(answers == np.arange(len(answers))[:, None]))


def three_stages(selection: Table, recipe: Table, heads: Array, clips: list[Array]) -> list[float]:
    speech = {"test": clips[: len(clips) // 4], "training": clips[len(clips) // 4 :]}

    def stimuli(stage: Table, purpose: str) -> Stimuli:
        return Stimuli(speech[purpose], stage["data"][purpose], heads.shape[-1])

    training, test = stimuli(selection, "training"), stimuli(selection, "test")
    models = [fit(selection, head[None], training) for head in heads]
    heard = map(test.features, heads)
    similarity = np.array([[accuracy(model, rows) for model in models] for rows in heard])

    centres, _ = affinity_propagation(similarity, random_state=0)

    model = fit(recipe, heads[centres], stimuli(recipe, "training"))
    test = stimuli(recipe, "test")
    retrained = np.array([accuracy(model, test.features(head)) for head in heads])
    return [similarity.diagonal().mean(), similarity.mean(), retrained[centres].mean()]


def prepare(inputs: Inputs) -> Work:
    def read() -> tuple[Array, list[Array]]:
        heads = np.stack([head.responses for head in read_folder(inputs.folder / "heads")])
        files = sorted(inputs.folder.glob("speech/*/*.wav"))
        return heads, [soundfile.read(file, dtype="float32")[0] for file in files]

    recipes = inputs.values["selection"], inputs.values["recipe"]
    if inputs.values.get("through_files"):
        return Work(lambda: three_stages(*recipes, *read()))
    data = read()
    return Work(lambda: three_stages(*recipes, *data))
