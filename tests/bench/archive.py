#!/usr/bin/python3
"""Make an archive of field sound with a call in it, and time a search for that call.

The files are mono 16-bit WAVs at 48 kHz, named as a recorder names them. The call comes mostly at
dawn, a little higher or lower each time. A plain cross-correlation of spectrograms is timed too.
"""

import argparse
import tempfile
import time
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
import soundfile
from scipy import signal

from mono import Random, Sound, at_level, read_mono
from program import add_program_option

RATE = 48000
FIRST_NIGHT = datetime(2025, 5, 1)


def write_archive(folder: Path, field: Sound, calls: list[Sound], files: int, seconds: int,
                  random: Random) -> int:
    """One file an hour. The first call is the one that is sought. Returns how often it comes."""
    folder.mkdir(parents=True, exist_ok=True)
    count = 0
    for number in range(files):
        start = FIRST_NIGHT + timedelta(hours=number)
        sound = np.resize(np.roll(field, -random.integers(len(field))), seconds * RATE)
        for kind, call in enumerate(calls):
            peak_hour = 5 + 13 * kind
            often = 0.1 + 4 * np.exp(-((start.hour - peak_hour + 12) % 24 - 12) ** 2 / 6)
            for place in random.permutation(seconds // 5)[:random.poisson(often)]:
                own = signal.resample_poly(call, int(random.integers(97, 104)), 100)
                sound[(5 * place + 1) * RATE:][:len(own)] += at_level(own, random.uniform(-12, 6))
                count += kind == 0
        soundfile.write(folder / f"{start:%Y%m%d_%H%M%S}.wav", (0.02 * sound).clip(-1, 1), RATE)
    return count


def correlate(folder: Path, call: Sound, low: float, high: float) -> None:
    def picture(sound: Sound) -> Sound:
        hertz, _, cells = signal.stft(sound, RATE, nperseg=512, boundary=None)
        levels: Sound = np.log(abs(cells[(low <= hertz) & (hertz <= high)]) + 1e-7)
        return levels

    template = picture(call)[::-1, ::-1]
    for path in folder.iterdir():
        signal.fftconvolve(picture(soundfile.read(path)[0]), template - template.mean(), "valid")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("field", type=Path, nargs="+", help="recordings for the background")
    parser.add_argument("--call", action="append", nargs=3, required=True,
                        metavar=("FILE", "START", "END"), help="of up to 3 s; the first is sought")
    parser.add_argument("--band", type=float, nargs=2, default=(2000, 8000))
    parser.add_argument("--files", type=int, default=200)
    parser.add_argument("--seconds", type=int, default=60, help="of each file")
    parser.add_argument("--keep", type=Path, help="a folder for the archive")
    add_program_option(parser)
    options = parser.parse_args()
    field = np.concatenate([at_level(read_mono(path, RATE)) for path in options.field])
    sources = [read_mono(Path(file), RATE) for file, _, _ in options.call]
    calls = [sound[int(float(start) * RATE):int(float(end) * RATE)]
             for sound, (_, start, end) in zip(sources, options.call)]
    calls = [call * signal.get_window(("tukey", 0.1), len(call)) for call in calls]
    with tempfile.TemporaryDirectory() as scratch:
        folder, sound = options.keep or Path(scratch, "archive"), Path(scratch, "call.sound")
        count = write_archive(folder, field, calls, options.files, options.seconds,
                              np.random.default_rng(0))
        file, start, end = options.call[0]
        options.program.run("learn", file, "--start", start, "--end", end, "--low", options.band[0],
                            "--high", options.band[1], "-o", sound)
        began = time.monotonic()
        options.program.run("separate", folder, "-o", Path(scratch, "out"), "--sounds", sound,
                            "--only", "call", "--write", "events")
        searched = time.monotonic()
        correlate(folder, calls[0], *options.band)
        own, plain = searched - began, time.monotonic() - searched
        finds = Path(scratch, "out", "events.csv").read_text().count("\n") - 1
    print(f"{finds} finds for {count} calls, in {own:.1f} s:"
          f" {options.files * options.seconds / own:.0f} times real time,"
          f" and {plain / own:.1f} times as fast as a cross-correlation")


if __name__ == "__main__":
    main()
