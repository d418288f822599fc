"""Writes small valid inputs for the fuzz targets to start from, into corpus/."""

from pathlib import Path

import numpy as np
import scipy.io
import soundfile

CORPUS = Path(__file__).parent / "corpus"
TEXTS = [
    "az{azimuth_ccw}_el{elevation}.wav\naz-30_el7.5",
    "*_{ear}_{lateral_cw}*{polar}.wav\nx_left_neg5_+10",
    'tested_on,a,"b,c"\na,1,0.5\n"b,c",-2.5e-1,1\n',
    "\ufeffsep=;\r\n;;\r\n1;0,5\r\n\u22120,25;1;;\r\n",
    "elevation\tfile\tazimuth\n10°\tt\t-30.5\n",
    "t,5,0\n",
]


def write_audio(folder: Path) -> None:
    samples = np.random.default_rng(0).uniform(-1, 1, (40, 2))
    for subtype in ["PCM_U8", "PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE"]:
        for kind in ["WAV", "WAVEX", "RF64"]:
            soundfile.write(folder / f"{kind}_{subtype}", samples, 1000, subtype, format=kind)
    soundfile.write(folder / "NIST", samples, 1000, "PCM_16", format="NIST")
    long = np.tile(samples, (55, 1))
    soundfile.write(folder / "two_seconds", long, 1000, "PCM_U8", format="WAV")


def write_files(folder: Path) -> None:
    ear = np.ones((25, 50, 1), np.int8)
    variables = {"name": "x", "ITD": np.eye(2), "hrir_l": ear, "hrir_r": ear}
    scipy.io.savemat(folder / "plain.mat", variables)
    doubles = variables | {"hrir_l": 0.5 * ear}
    scipy.io.savemat(folder / "compressed.mat", doubles, do_compression=True)
    for index, text in enumerate(TEXTS):
        (folder / f"text{index}").write_bytes(text.encode())


if __name__ == "__main__":
    for target, write in [("audio", write_audio), ("files", write_files)]:
        (CORPUS / target).mkdir(parents=True, exist_ok=True)
        write(CORPUS / target)
