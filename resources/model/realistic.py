"""Mixtures as people record them: a background under everything, talk, and sounds that are rare."""

import csv
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import signal

from clips import (RATE, Floats, Random, add_at, filtered, in_room, log_uniform, one_of, played_at,
                   read_clip, room_response)
from mixer import RATE_ODDS, Mixer, Mixture, draw_rate, laid_out

EVEN_ODDS = 0.62  # of the short, even mixtures of Mixer
PRECEDED_ODDS = 0.08  # that such a one comes after a long stretch of ambience
LONG_ODDS = 0.07  # that one of the others is long enough for several scenes
BABBLE_ODDS = 0.12
VOICE_ODDS = 0.45
SOUND_COUNT_ODDS = {True: [0.4, 0.2, 0.28, 0.12], False: [0.04, 0.4, 0.14, 0.14, 0.14, 0.14]}
SOUND_KIND_ODDS = {"event": 0.5, "animal": 0.25, "instrument": 0.25}
BLOCK = 2048


@cache
def stored(path: Path) -> NDArray[np.float16]:
    sound = read_clip(path)
    return np.array((sound - sound.mean()) / abs(sound).max(), np.float16)


def at_level(track: Floats, decibels: float) -> Floats:
    """Its level while it sounds: in the blocks within 25 dB of the loudest."""
    powers = np.pad(track, (0, -len(track) % BLOCK)).reshape(-1, BLOCK).var(axis=1) + 1e-20
    level = np.sqrt(powers[powers > powers.max() / 300].mean())
    return track * np.float32(10 ** (decibels / 20) / level)


def faded(sound: Floats) -> Floats:
    window = signal.get_window(("tukey", min(1, 500 / len(sound))), len(sound))
    return np.array(sound * window, np.float32)


class RealisticMixer(Mixer):
    def __init__(self, clips: Path, rooms: Path, corpora: list[Path]) -> None:
        """A corpus has a CREDITS.csv, and each of its `file`s lies in a folder for its kind."""
        super().__init__(clips, rooms)
        self.groups: dict[str, dict[str, list[Path]]] = {}
        for corpus in corpora:
            with open(corpus / "CREDITS.csv", encoding="utf-8") as table:
                for row in csv.DictReader(table):
                    kind = self.groups.setdefault(row["file"].split("/")[0], {})
                    kind.setdefault(row["group"], []).append(corpus / row["file"])
        names = sorted(folder.name for folder in clips.iterdir() if folder.is_dir())
        self.speech_class = names.index("speech")

    def drawn(self, kind: str, random: Random) -> Floats:
        group = one_of(random, list(self.groups[kind].values()))
        return stored(one_of(random, group)).astype(np.float32)

    def any_sound(self, random: Random) -> Floats:
        kind = random.choice(list(SOUND_KIND_ODDS), p=list(SOUND_KIND_ODDS.values()))
        return self.drawn(kind, random)

    def recorded(self, kind: int, length: int, random: Random) -> Floats:
        if kind == self.speech_class:
            return self.talk_in_turn(length, random)
        if random.random() < 0.45:
            return super().recorded(kind, length, random)
        sound = self.drawn("ambience", random) if random.random() < 0.15 else self.any_sound(random)
        return filtered(played_at(sound[:2 * length], 2 ** random.normal(0, 0.2)), random)

    def mixture(self, random: Random) -> Mixture:
        if random.random() > EVEN_ODDS:
            seconds = (60, 90) if random.random() < LONG_ODDS else (9, 50)
            return self.recording(random, log_uniform(random, *seconds))
        even = super().mixture(random)
        if random.random() > PRECEDED_ODDS:
            return even
        count, channels, length = even.sources.shape
        before = int(random.uniform(5, 30) * even.rate)
        sources = np.zeros((count + 1, channels, before + length), np.float32)
        sources[:count, :, before:] = even.sources
        sources[count, :, :before] = at_level(self.ambience(before, random), random.uniform(-6, 6))
        return Mixture(even.rate, sources)

    def recording(self, random: Random, seconds: float, voice_odds: float = VOICE_ODDS,
                  sound_odds: list[float] | None = None) -> Mixture:
        length = int(seconds * RATE)
        has_voice = random.random() < voice_odds
        odds = sound_odds or SOUND_COUNT_ODDS[has_voice]
        count = random.choice(len(odds), p=odds)
        tracks, kinds = [], []
        if not has_voice or random.random() < 0.9:
            tracks.append(at_level(self.ambience(length, random), 0))
            kinds.append("background")
        usual_db = random.uniform(-13, 4) if count == 1 else random.uniform(-2, 10)
        if has_voice:
            usual_db = random.uniform(6, 22) if count else random.uniform(-2, 20)
            tracks.append(at_level(self.talk_in_turn(length, random), usual_db))
            kinds.append("voice")
        for _ in range(count):
            sound = self.occurrences(length, random)
            tracks.append(at_level(sound, usual_db + random.uniform(-7, 5)))
        sources = np.array(tracks)[:, None]
        if random.random() < 0.1:
            sources = np.array([self.placed(track, True, False, random) * track.std()
                                for track in tracks])
        rate = draw_rate(RATE_ODDS, random)
        played = sources if rate > 40000 else signal.resample_poly(sources, rate, RATE, axis=-1)
        return Mixture(rate, np.array(played, np.float32), (*kinds, *["sound"] * count))

    def ambience(self, length: int, random: Random) -> Floats:
        """One or two clips, which run there and back if they are short."""
        track = np.zeros(length, np.float32)
        for decibels in (0, random.uniform(-12, 0))[:random.integers(1, 3)]:
            sound = played_at(self.drawn("ambience", random), 2 ** random.normal(0, 0.2))
            both_ways = np.roll(np.concatenate([sound, sound[::-1]]), random.integers(len(sound)))
            track += at_level(np.resize(both_ways, length), decibels)
        if random.random() < BABBLE_ODDS:
            talk = self.talk_in_turn(length, random)
            crowd = np.sum([np.roll(talk, shift) for shift in random.integers(length, size=12)], 0)
            track += at_level(in_room(crowd, room_response(self.rooms, random)),
                              random.uniform(-3, 10))
        return filtered(track, random)

    def talk_in_turn(self, length: int, random: Random) -> Floats:
        track = np.zeros(length, np.float32)
        start = int(random.uniform(0, min(RATE, length / 4)))
        while start < length:
            phrase = self.drawn("speech", random)[:int(random.uniform(3, 12) * RATE)]
            phrase = played_at(phrase, 2 ** random.normal(0, 0.08))
            add_at(track, start, at_level(faded(phrase), random.uniform(-3, 3)))
            start += len(phrase) + int(log_uniform(random, 0.15, 2.5) * RATE)
        return self.perhaps_indoors(track, random)

    def occurrences(self, length: int, random: Random) -> Floats:
        """The loudest seconds of a clip, once or a few times and never at quite the same speed."""
        sound = self.any_sound(random)
        if random.random() < 0.3:
            kinds = [kind for kind in range(len(self.classes)) if kind != self.speech_class]
            sound = super().recorded(one_of(random, kinds), length, random)
        if random.random() < 0.05:
            return laid_out(sound, length, 0, random)
        size = int(random.uniform(1.5, 4) * RATE)
        first = max(int(abs(sound).argmax() - random.uniform(0.1, 0.5) * size), 0)
        sound = filtered(faded(sound[first:first + size]), random)
        track, pace = np.zeros(length, np.float32), 2 ** random.normal(0, 0.2)
        for _ in range(int(log_uniform(random, 1, 2 + length / RATE / 8))):
            played = played_at(sound, pace * 2 ** random.normal(0, 0.03))
            start = int(random.integers(length - len(played) // 2))
            add_at(track, start, played * random.uniform(0.5, 1))
        return self.perhaps_indoors(track, random)

    def perhaps_indoors(self, track: Floats, random: Random) -> Floats:
        return in_room(track, room_response(self.rooms, random)) if random.random() < 0.2 else track
