#!/usr/bin/python3
"""Print how many errors are left after ten verdicts on the finds of one boxed call.

CALLS holds NAME.flac beside NAME.csv, which has start, end, low, high and label. For each label
with three or more calls, the one of median length is the example. The archive is its recording,
and either the recordings of other genera of bats, or five minutes of FIELD that it is added to.
An error is a false find or a missed call, among those that were not judged.
"""

import argparse
import csv
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile

from mono import at_level, read_mono
from program import Program, add_program_option

THRESHOLD, VERDICTS = 0.6, 10
FIELD_SECONDS, PLACE_SECONDS, SLACK_SECONDS = 300, 130, 0.002
Row = dict[str, str]


class Call(NamedTuple):
    file: str
    start: float
    end: float

    def holds(self, row: Row) -> bool:
        middle = (float(row["start"]) + float(row["end"])) / 2
        return (row["file"] == self.file
                and self.start - SLACK_SECONDS <= middle <= self.end + SLACK_SECONDS)


def rows_of(path: Path) -> list[Row]:
    with path.open(newline="") as table:
        return list(csv.DictReader(table))


def label_of(row: Row) -> str:
    return row["label"].split("+")[0]


def write_archive(path: Path, rows: list[Row], field: Path, archive: Path) -> list[Call]:
    archive.mkdir()
    sound, rate = soundfile.read(path)
    soundfile.write(archive / "own.wav", sound, rate, "FLOAT")
    places = {"own.wav": 0}
    if rate > 96000:
        genus = label_of(rows[0]).split()[0]
        for other in path.parent.glob("*.flac"):
            labels = map(label_of, rows_of(other.with_suffix(".csv")))
            is_bat = soundfile.info(other).samplerate > 96000
            if is_bat and not any(genus in each for each in labels):
                (archive / other.name).symlink_to(other.absolute())
    else:
        scenes = [read_mono(each, rate) for each in sorted(field.iterdir())]
        long = np.resize(np.concatenate([at_level(each - each.mean()) for each in scenes]),
                         FIELD_SECONDS * rate) * sound.std() / 3
        long[PLACE_SECONDS * rate:][:len(sound)] += sound
        soundfile.write(archive / "long.wav", long, rate, "FLOAT")
        places["long.wav"] = PLACE_SECONDS
    return [Call(file, float(row["start"]) + place, float(row["end"]) + place)
            for file, place in places.items() for row in rows]


def errors_in(finds: list[Row], calls: list[Call], judged: list[Row]) -> int:
    spans = [Call(row["file"], float(row["start"]), float(row["end"])) for row in judged]
    known = [call for call in calls if any(map(call.holds, judged))]
    left = [row for row in finds if float(row["score"]) >= THRESHOLD
            and not any(span.holds(row) for span in spans + known)]
    found = sum(any(map(call.holds, left)) for call in calls if call not in known)
    return len(left) + len(calls) - len(known) - 2 * found


def measure(program: Program, path: Path, rows: list[Row], field: Path,
            folder: Path) -> dict[str, tuple[int, int]]:
    """For each order of the review, the errors before and after."""
    calls = write_archive(path, rows, field, folder / "archive")
    example = sorted(rows, key=lambda row: float(row["end"]) - float(row["start"]))[len(rows) // 2]
    program.run("learn", path, "-o", folder / "call.sound",
                *(f"--{key}={example[key]}" for key in ("start", "end", "low", "high")))

    def search(sound: Path) -> list[Row]:
        program.run("separate", folder / "archive", "-o", sound.parent / "out", "--sounds", sound,
                    "--only", "call", "--write", "events", "--event-threshold", 0)
        return rows_of(sound.parent / "out" / "events.csv")

    finds = search(folder / "call.sound")
    results = {}
    for order, aim in (("best first", 1), ("doubtful first", THRESHOLD)):
        nearness = [abs(float(row["score"]) - aim) for row in finds]
        # A short list keeps half of its finds to be measured on.
        judged = [finds[place] for place in np.argsort(nearness, kind="stable")
                  ][:min(VERDICTS, len(finds) // 2)]
        (folder / order).mkdir()
        with (table := folder / order / "judged.csv").open("w", newline="") as file:
            writer = csv.DictWriter(file, list(finds[0]))
            writer.writeheader()
            writer.writerows(row | {"verdict": str(any(call.holds(row) for call in calls))}
                             for row in judged)
        program.run("learn", folder / "call.sound", folder / "archive", "--table", table,
                    "-o", folder / order / "call.sound")
        results[order] = (errors_in(finds, calls, judged),
                          errors_in(search(folder / order / "call.sound"), calls, judged))
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("calls", type=Path)
    parser.add_argument("field", type=Path, help="a folder of field recordings")
    add_program_option(parser)
    options = parser.parse_args()
    everything = []
    for path in sorted(options.calls.glob("*.flac")):
        rows = rows_of(path.with_suffix(".csv"))
        for label in sorted(set(map(label_of, rows))):
            if len(own := [row for row in rows if label_of(row) == label]) >= 3:
                with tempfile.TemporaryDirectory() as scratch:
                    everything.append(
                        measure(options.program, path, own, options.field, Path(scratch)))
                print(path.stem, label, everything[-1])
    for order in everything[0]:
        before, after = np.array([each[order] for each in everything]).T
        shares = after[before > 0] / before[before > 0]
        print(f"{order}: {before.sum()} errors become {after.sum()};"
              f" in the mean over the kinds that had any, {shares.mean():.0%} are left")


if __name__ == "__main__":
    main()
