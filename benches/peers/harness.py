"""What a peer is given, and what it returns. A peer is a module with `prepare(inputs) -> Work`."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]


@dataclass(frozen=True)
class Inputs:
    """The files and named values that the Rust side of a case has made."""

    folder: Path
    values: dict[str, Any]

    def array(self, name: str) -> Array:
        """An array that was handed over with `Inputs::array`."""
        return np.asarray(np.load(self.folder / f"{name}.npy"))


@dataclass(frozen=True)
class Work:
    """`run` is timed, many times over. `output` turns one result into the numbers to check."""

    run: Callable[[], Any]
    output: Callable[[Any], ArrayLike] = np.asarray
