#!/usr/bin/python3
"""Mix a take on a boom and a lavalier, have the real window clean it, and score the copy.

On the boom, the background lies 8 dB under the voice and the hum 15 dB under, and a bark and a ring
are as loud as the voice while they last. The lavalier has 6 dB less of all but the voice
and the hum.
"""

import argparse
import struct
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import soundfile
from scipy import signal

from hum import hum
from mono import Random, Sound, at_level, loudest_start, read_mono, si_sdr

RATE, SECONDS, NOISE_SECONDS = 48000, 180, 2
LENGTH = RATE * SECONDS
NOISE_STARTS = (72, 160)
IXML = ("<BWFXML><SPEED><TIMECODE_RATE>25/1</TIMECODE_RATE></SPEED><TRACK_LIST>"
        "<TRACK><INTERLEAVE_INDEX>1</INTERLEAVE_INDEX><NAME>Boom</NAME></TRACK>"
        "<TRACK><INTERLEAVE_INDEX>2</INTERLEAVE_INDEX><NAME>Lavalier</NAME></TRACK>"
        "</TRACK_LIST></BWFXML>")


def talk(phrases: list[Sound], random: Random) -> Sound:
    """There is a phrase under each noise."""
    track, start = np.zeros(LENGTH), RATE // 2
    for end in (*[(seconds - 1) * RATE for seconds in NOISE_STARTS], LENGTH):
        while start + len(phrase := phrases[random.integers(len(phrases))]) < end:
            track[start:start + len(phrase)] = phrase
            start += len(phrase) + int(random.uniform(0.3, 1.2) * RATE)
        start = max(start, end)
    return at_level(track)


def write_take(path: Path, samples: Sound) -> None:
    """As a recorder does, with a time stamp of 10:20:00 and the tracks' names."""
    soundfile.write(path, samples, RATE, "PCM_24")
    bext = bytes(338) + struct.pack("<Q", 37200 * RATE) + bytes(256)
    chunks = b"".join(name + struct.pack("<I", len(data)) + data + bytes(len(data) % 2)
                      for name, data in ((b"bext", bext), (b"iXML", IXML.encode())))
    body = b"WAVE" + chunks + path.read_bytes()[12:]
    path.write_bytes(b"RIFF" + struct.pack("<I", len(body)) + body)


def mix(options: argparse.Namespace, take: Path) -> tuple[Sound, list[slice]]:
    """Gives the voice in both channels, and the samples that hold 98% of each noise."""
    random = np.random.default_rng(options.seed)
    voice = talk([at_level(read_mono(path, RATE)) for path in options.speech], random)
    street = signal.sosfiltfilt(signal.butter(4, 40, "high", fs=RATE, output="sos"),
                                read_mono(options.background, RATE))
    others = at_level(np.resize(np.r_[street, street[::-1]], LENGTH), -8)
    spans = []
    for path, start in zip(options.noises, NOISE_STARTS):
        sound = np.pad(read_mono(path, RATE), (0, NOISE_SECONDS * RATE))
        sound = sound[loudest_start(sound, NOISE_SECONDS * RATE):][:NOISE_SECONDS * RATE]
        sound = sound * signal.get_window(("tukey", 0.02), len(sound))
        first, end = np.searchsorted((sound ** 2).cumsum() / (sound @ sound), [0.01, 0.99])
        others[start * RATE:][:len(sound)] += sound / sound[first:end].std()
        spans.append(slice(start * RATE + first, start * RATE + end))
    # A lavalier lies under clothes, and hears the voice 2 ms before the boom does.
    dull = signal.lfilter([0.5], [1, -0.5], np.roll(voice, -96))
    voices = np.stack([voice, at_level(dull)], 1)
    mains = at_level(hum(options.mains, LENGTH, RATE, random), -15)
    samples = voices + np.outer(others, [1, 0.5]) + mains[:, None]
    write_take(take, 0.7 * samples / abs(samples).max())
    return voices, spans


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--speech", type=Path, nargs="+", required=True)
    parser.add_argument("--background", type=Path, required=True)
    parser.add_argument("--noises", type=Path, nargs=2, required=True, help="a bark and a ring")
    parser.add_argument("--mains", type=float, default=50)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="a folder for the take, the copy and pictures")
    parser.add_argument("--job", default="build/tests/repair-job")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        take = (options.keep or Path(scratch)).absolute() / "Scene 12 take 3.wav"
        voices, spans = mix(options, take)
        times = [str(sample / RATE) for span in spans for sample in (span.start, span.stop)]
        subprocess.run([options.job, take, *times], check=True)
        before, after = (soundfile.read(path)[0]
                         for path in (take, take.with_stem(take.stem + " cleaned")))
    parts = {"overall": slice(None)} | {f"during {path.stem}": span
                                        for path, span in zip(options.noises, spans)}
    for name, part in parts.items():
        boom, lavalier = (si_sdr(after[part, channel], voices[part, channel])
                          - si_sdr(before[part, channel], voices[part, channel])
                          for channel in (0, 1))
        print(f"{name}: the voice gains {boom:.1f} dB on the boom, and {lavalier:.1f} on the other")


if __name__ == "__main__":
    main()
