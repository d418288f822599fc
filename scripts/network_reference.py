"""Prints PyTorch's values for the AdamW test in crates/localizer-dnn/tests/it/trainer.rs."""

import torch


def wave(phase: float, *shape: int) -> torch.Tensor:
    """sin(phase + 0.7 i²) for the i-th value in row-major order."""
    index = torch.arange(torch.Size(shape).numel(), dtype=torch.float64)
    return torch.sin(phase + 0.7 * index**2).reshape(shape)


def main() -> None:
    weights = [wave(1, 9, 4).requires_grad_(), wave(2, 3, 9).requires_grad_()]
    biases = [wave(3, 9).requires_grad_(), wave(4, 3).requires_grad_()]
    optimiser = torch.optim.AdamW(weights, lr=0.05, weight_decay=0.1)
    optimiser.add_param_group({"params": biases, "weight_decay": 0.0})

    def forward(inputs: torch.Tensor) -> torch.Tensor:
        hidden = torch.relu((inputs - wave(5, 4)) * wave(6, 4) @ weights[0].T + biases[0])
        return hidden @ weights[1].T + biases[1]

    for step in range(10):
        optimiser.zero_grad()
        targets = wave(step + 0.5, 6, 3) ** 2
        loss = torch.nn.functional.cross_entropy(forward(wave(step, 6, 4)), targets)
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(weights + biases, 1.5)
        optimiser.step()
    print(forward(wave(0, 2, 4)).flatten().tolist())


if __name__ == "__main__":
    main()
