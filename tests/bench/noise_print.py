#!/usr/bin/python3
"""Print what it does to the voice to mark its longest pause as background alone.

The cases are laid out as docs/quality.md describes, and each has a reference called speech.
"""

import argparse
import json
import tempfile
from pathlib import Path

import numpy as np
import soundfile

from mono import si_sdr
from program import Program, add_program_option

BLOCK_SECONDS = 0.05
SHORTEST_SECONDS = 0.3


def longest_pause(case: Path) -> tuple[float, float]:
    speech, rate = soundfile.read(case / "references/speech.wav")
    size = int(BLOCK_SECONDS * rate)
    powers = speech[:len(speech) // size * size].reshape(-1, size).var(axis=1)
    spoken = np.flatnonzero(np.pad(powers > 1e-3 * powers.max(), 1, constant_values=True))
    longest = np.diff(spoken).argmax()
    return spoken[longest] * BLOCK_SECONDS, (spoken[longest + 1] - 1) * BLOCK_SECONDS


def changes_in(program: Program, case: Path, folder: Path) -> list[float]:
    """In dB, with the hint given to the Background that was found, and to a new source."""
    speech = soundfile.read(case / "references/speech.wav")[0]

    def separated(*options: object) -> tuple[float, list[str]]:
        report = json.loads(program.run("separate", case / "mixture.wav", "-o", folder / "stems",
                                        "--overwrite", "--json", *options))
        stems = list(zip(report["stems"], report["kinds"]))
        voices = [soundfile.read(path)[0] for path, kind in stems if kind == "voice"]
        backgrounds = [Path(path).stem for path, kind in stems if kind == "background"]
        return si_sdr(sum(voices, 0 * speech), speech), backgrounds

    start, end = longest_pause(case)
    before, backgrounds = separated()
    if end - start < SHORTEST_SECONDS or not backgrounds:
        return []
    changes = []
    for source in (backgrounds[0], "room"):
        hint = {"source": source, "start": start, "end": end, "kind": "alone"}
        (folder / "hints.json").write_text(json.dumps({"hints": [hint]}))
        changes.append(separated("--hints", folder / "hints.json")[0] - before)
    return changes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("cases", type=Path, nargs="+")
    add_program_option(parser)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        rows = [changes_in(options.program, case, Path(folder)) for case in options.cases]
    for name, changes in zip(("Background", "a new source"), np.transpose([*filter(None, rows)])):
        print(f"for {name}, in {len(changes)} cases: {changes.mean():+.2f} dB, "
              f"at worst {changes.min():+.2f} dB")


if __name__ == "__main__":
    main()
