"""PyTorch: training with fused Adam, and inference by bare matrix products without modules."""

from itertools import pairwise

import torch
from harness import Inputs, Work
from torch import Tensor, nn


def prepare(inputs: Inputs) -> Work:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    return training(inputs) if "learner" in inputs.values else inference(inputs)


def training(inputs: Inputs) -> Work:
    settings = inputs.values["learner"]
    features = torch.from_numpy(inputs.array("training_features"))
    labels = torch.from_numpy(inputs.array("training_labels").astype("int64"))

    def standardised() -> Tensor:
        return (features - features.mean(0)) / features.std(0)

    def fit() -> nn.Module:
        torch.manual_seed(0)
        layers: list[nn.Module] = []
        for before, after in pairwise(inputs.values["sizes"]):
            dropout = nn.Dropout(settings["dropout"])
            layers += [nn.Linear(before, after), nn.ReLU(inplace=True), dropout]
        network = nn.Sequential(*layers[:-2])
        rate = settings["learning_rate"]
        adam = torch.optim.Adam(network.parameters(), rate, fused=True)
        rows, count = standardised(), settings["length"]["steps"] * settings["batch"]
        epochs = [torch.randperm(len(rows)) for _ in range(0, count, len(rows))]
        for batch in torch.cat(epochs)[:count].split(settings["batch"]):
            adam.zero_grad()
            outputs = network(rows.index_select(0, batch))
            nn.functional.cross_entropy(outputs, labels[batch]).backward()
            adam.step()
        return network.eval()

    def accuracy(network: nn.Module) -> list[float]:
        return [(network(standardised()).argmax(1) == labels).float().mean().item()]

    return Work(fit, accuracy)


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
