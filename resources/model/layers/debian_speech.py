"""Turns speech from unpacked Debian packages into a folder of clips that the fit can read."""

import argparse
import csv
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile
from numpy.typing import NDArray
from scipy import signal

CLIP_SECONDS = 20
SHORTEST_PROMPT_BYTES = 16000  # Two seconds of G.722. The shorter prompts include beeps.


class Package(NamedTuple):
    name: str
    talkers: str  # A pattern under usr/share that matches one folder for each talker.
    licence: str
    credit: str
    seconds: int  # The most that is taken from one talker.
    rate: int


PACKAGES = [
    Package(f"asterisk-core-sounds-{language}-g722", f"asterisk/sounds/{language}_*", licence,
            f"Asterisk core sounds, {talker}", 720, 16000)
    for language, licence, talker in [
        ("en", "CC BY-SA 3.0", "Allison Smith"), ("es", "CC BY-SA 3.0", "Allison Smith"),
        ("fr", "CC BY-SA 3.0", "June Wallack"), ("it", "CC BY 3.0", "Carlo Flora"),
        ("ru", "CC BY 3.0", "Maxim")]
] + [
    Package("festvox-ru", "festival/voices/russian/*/wav", "BSD-like",
            "Russian voice for Festival, Nickolay V. Shmyrev", 1500, 16000),
    Package("klettres-data", "klettres/*", "GPL-2+",
            "KLettres (KDE), Anne-Marie Mahfouf and contributors", 60, 48000),
    Package("ktuberling-data", "ktuberling/sounds/*", "GPL-2+",
            "KTuberling (KDE), Éric Bischoff, Albert Astals Cid and contributors", 60, 48000),
]


def ffmpeg(arguments: str, last: str, data: bytes) -> bytes:
    command = ["ffmpeg", "-v", "error", "-y", *arguments.split(), last]
    return subprocess.run(command, input=data, stdout=subprocess.PIPE, check=True).stdout


def utterances(folder: Path, rate: int) -> Iterator[NDArray[np.float32]]:
    prompts = [path.read_bytes() for path in sorted(folder.glob("*.g722"))
               if path.stat().st_size > SHORTEST_PROMPT_BYTES and "monkeys" not in path.name]
    if prompts:
        yield np.frombuffer(ffmpeg("-f g722 -i - -f f32le", "-", b"".join(prompts)), np.float32)
    for path in sorted(folder.rglob("*")):
        if path.suffix in (".ogg", ".opus", ".wav"):
            samples, own_rate = soundfile.read(path, always_2d=True, dtype="float32")
            sound = signal.resample_poly(samples.mean(axis=1), rate, own_rate)
            loud = np.flatnonzero(abs(sound) > 0.02 * abs(sound).max())
            if len(loud):
                yield sound[max(loud[0] - rate // 25, 0):loud[-1] + rate // 12]


def clips(folder: Path, package: Package) -> list[NDArray[np.float32]]:
    talk = np.zeros(0, np.float32)
    for sound in utterances(folder, package.rate):
        talk = np.concatenate([talk, 0.7 * sound / abs(sound).max()], dtype=np.float32)
        if len(talk) > package.seconds * package.rate:
            break
    talk = talk[:package.seconds * package.rate]
    count = round(len(talk) / package.rate / CLIP_SECONDS)
    return np.array_split(talk, count) if count else []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path, help="where the packages were unpacked")
    parser.add_argument("out", type=Path)
    args = parser.parse_args()
    rows = [["file", "licence", "credit", "source", "group"]]
    for package in PACKAGES:
        (args.out / "speech" / package.name).mkdir(parents=True, exist_ok=True)
        encoding = (f"-f f32le -ar {package.rate} -i - -c:a libopus -compression_level 4 "
                    f"-b:a {32 if package.rate == 16000 else 48}k")
        for folder in sorted((args.root / "usr/share").glob(package.talkers)):
            if folder.is_dir() and "@" not in folder.name:
                for number, clip in enumerate(clips(folder, package)):
                    name = f"speech/{package.name}/{folder.name}-{number}.opus"
                    ffmpeg(encoding, str(args.out / name), clip.tobytes())
                    rows.append([name, package.licence, package.credit, f"debian:{package.name}",
                                 f"{package.name}-{folder.name}"])
    with open(args.out / "CREDITS.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)


if __name__ == "__main__":
    main()
