"""PyTorch: training with fused Adam, and inference by bare matrix products without modules."""

from itertools import pairwise
from math import cos, pi
from typing import Any

import torch
from harness import Array, Inputs, Work
from torch import Tensor, nn

torch.set_num_threads(1)
torch.set_flush_denormal(True)
# The first optimiser imports much of PyTorch, which is no part of the work.
torch.optim.Adam([torch.zeros(1)], fused=True).step()


def prepare(inputs: Inputs) -> Work:
    return training(inputs) if "learner" in inputs.values else inference(inputs)


class Classifier:
    """A dense network, trained as the settings of a `NetworkLearner` say."""

    def __init__(self, settings: dict[str, Any], features: Array, labels: Array) -> None:
        torch.manual_seed(0)
        rows, targets = torch.from_numpy(features), torch.from_numpy(labels).long()
        self.mean, self.deviation = rows.mean(0), rows.std(0)
        rows = (rows - self.mean) / self.deviation
        layers: list[nn.Module] = []
        for before, after in pairwise([rows.shape[1], *settings["hidden"], labels.max() + 1]):
            dropout = nn.Dropout(settings["dropout"])
            layers += [nn.Linear(before, int(after)), nn.ReLU(inplace=True), dropout]
        self.network = nn.Sequential(*layers[:-2])
        rate, steps = settings["learning_rate"], settings["length"]["steps"]
        adam = torch.optim.Adam(self.network.parameters(), rate, fused=True)
        count = steps * settings["batch"]
        epochs = [torch.randperm(len(rows)) for _ in range(0, count, len(rows))]
        for step, batch in enumerate(torch.cat(epochs)[:count].view(steps, -1)):
            if settings["schedule"] == "cosine":
                adam.param_groups[0]["lr"] = rate * (1 + cos(pi * step / steps)) / 2
            adam.zero_grad()
            outputs = self.network(rows.index_select(0, batch))
            torch.autograd.backward(nn.functional.cross_entropy(outputs, targets[batch]))
            adam.step()
        self.network.eval()

    def probabilities(self, features: Array) -> Array:
        with torch.inference_mode():
            rows = (torch.from_numpy(features) - self.mean) / self.deviation
            return torch.softmax(self.network(rows), -1).numpy()


def training(inputs: Inputs) -> Work:
    features, labels = inputs.array("training_features"), inputs.array("training_labels")
    return Work(
        lambda: Classifier(inputs.values["learner"], features, labels),
        lambda fitted: [(fitted.probabilities(features).argmax(1) == labels).mean()],
    )


def inference(inputs: Inputs) -> Work:
    def tensor(name: str) -> Tensor:
        return torch.from_numpy(inputs.array(name))

    layers = [
        (tensor(f"layers.{index}.weight"), tensor(f"layers.{index}.bias"))
        for index in range(len(inputs.values["sizes"]) - 1)
    ]
    # The standardisation is folded into the first layer.
    first = layers[0][0] * tensor("input.scale")
    layers[0] = (first, layers[0][1] - first @ tensor("input.mean"))
    *hidden, (last_weight, last_bias) = [(weight.T, bias) for weight, bias in layers]
    batches = tensor("batches").unbind()

    def forward(values: Tensor) -> Tensor:
        for weight, bias in hidden:
            values = torch.addmm(bias, values, weight).relu_()
        return torch.addmm(last_bias, values, last_weight)

    def run() -> list[Tensor]:
        with torch.inference_mode():
            return [forward(batch) for batch in batches]

    return Work(run, lambda outputs: torch.cat(outputs).numpy())
