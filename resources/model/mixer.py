"""Random mixtures whose true sources are known."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import signal

import rhythm
import synthetic
from clips import (RATE, Floats, Random, add_at, filtered, in_room, log_uniform, one_of, played_at,
                   read_clips, room_response, without_pauses)
from pitch import usual_pitch

PIECE_ODDS = 0.22
SOURCE_COUNT_ODDS = [0.14, 0.36, 0.24, 0.19, 0.07]  # of one to five
PLAYER_COUNT_ODDS = [0.06, 0.2, 0.3, 0.32, 0.12]
PART_ODDS = {"low drum": 0.17, "middle drum": 0.17, "high drum": 0.17, "stroke": 0.14,
             "string": 0.11, "bell": 0.03, "note": 0.08, "free": 0.13}
RATE_ODDS = {8000: 0.03, 16000: 0.05, 22050: 0.03, 32000: 0.03, 44100: 0.43, 48000: 0.43}
STEREO_ODDS = 0.15
SYNTHETIC_ODDS = [0.05, 0.05, 0.05, 0.45]  # one is drawn per mixture, so that they meet each other
TUNE_ODDS = 0.12
SPEECH_ODDS = 0.15  # for a class named "speech": it is wanted most, and it is the hardest to group
TALK_CASTS = [(2, 0)] * 6 + [(1, 1)] * 3 + [(2, 1)]  # voices, and other sounds
SAME_PLACE_ODDS = 0.7
JOINED_ODDS = 0.6


@dataclass
class Mixture:
    rate: int
    sources: Floats  # sources x channels x samples
    kinds: tuple[str, ...] = ()  # of each source, if they are known


def draw_length(random: Random) -> int:
    return int(RATE * (5 if random.random() < 0.5 else log_uniform(random, 2.5, 12)))


def draw_rate(odds: dict[int, float], random: Random) -> int:
    return int(random.choice(list(odds), p=list(odds.values())))


def laid_out(sound: Floats, length: int, beat: int, random: Random) -> Floats:
    """An excerpt of a long sound, or a short one repeated: on the beat, if there is one."""
    if len(sound) >= length:
        excerpts = [sound[at:at + length] for at in random.integers(0, len(sound) - length + 1, 2)]
        return max(excerpts, key=lambda excerpt: float(excerpt @ excerpt))
    track = np.zeros(length, np.float32)
    start = int(random.integers(min(RATE, length - len(sound))))
    longest_gap = log_uniform(random, 0.4, 1.5) * RATE
    while start < length - min(len(sound), RATE):
        start -= start % beat if beat else 0
        add_at(track, start, sound * random.uniform(0.5, 1))
        if beat and len(sound) < RATE:
            start += beat * int(random.integers(1, 1 + np.ceil(2 * longest_gap / RATE) ** 1.5))
        else:
            start += len(sound) + beat + int(random.uniform(0.1, 1) * longest_gap)
    return track


def spoken(clips: list[Floats], octaves: list[float], length: int, random: Random) -> Floats:
    """Phrases from the clips, each raised by its octaves. Their speed wanders, since NMF would
    find an exact repeat too easily."""
    track = np.zeros(length, np.float32)
    start = int(random.uniform(0, 0.5) * RATE)
    while start < length:
        choice = random.integers(len(clips))
        clip = clips[choice]
        size = min(int(random.uniform(0.6, 2) * RATE), length - start)
        knots = np.arange(0, size + RATE, RATE // 3)
        curve = np.interp(np.arange(size), knots, random.normal(octaves[choice], 0.07, len(knots)))
        places = random.integers(len(clip)) + np.cumsum(2 ** curve)
        phrase = np.interp(places % len(clip), np.arange(len(clip)), clip) / clip.std()
        track[start:start + size] = phrase * signal.get_window(("tukey", 0.06), size)
        start += size + int(random.uniform(0, 0.4) * RATE)
    return track


class Mixer:
    def __init__(self, clips: Path, rooms: Path) -> None:
        """`clips` holds one folder of recordings per class, and `rooms` impulse responses."""
        folders = sorted(folder for folder in clips.iterdir() if folder.is_dir())
        self.classes = [read_clips(folder) for folder in folders]
        self.rooms = read_clips(rooms)
        # Between equal odds for each class and equal odds for each clip.
        odds = np.array([len(sounds) for sounds in self.classes]) ** 0.4
        speech = np.array([folder.name == "speech" for folder in folders])
        odds = odds / odds.sum() + SPEECH_ODDS * speech
        self.odds = odds / odds.sum()
        self.voices = [
            without_pauses(clip) for kind in np.flatnonzero(speech) for clip in self.classes[kind]
        ]
        self.voice_octaves = np.log2([usual_pitch(voice, RATE) for voice in self.voices])

    def mixture(self, random: Random) -> Mixture:
        return self.piece(random) if random.random() < PIECE_ODDS else self.scene(random)

    def scene(self, random: Random) -> Mixture:
        """Sounds that have little to do with each other."""
        count = 1 + random.choice(len(SOURCE_COUNT_ODDS), p=SOURCE_COUNT_ODDS)
        length = draw_length(random)
        beat = int(random.uniform(0.18, 0.4) * RATE) if random.random() < 0.15 else 0
        synthetic_odds = random.choice(SYNTHETIC_ODDS)
        tracks = []
        for kind in random.choice(len(self.classes), count, replace=False, p=self.odds):
            if random.random() < synthetic_odds:
                sound = synthetic.any_sound(random)
            else:
                sound = self.recorded(kind, length, random)
            tracks.append(laid_out(sound, length, beat, random))
        return self.mixed(tracks, random)

    def talk(self, random: Random) -> Mixture:
        """Two voices at once, or one with another sound, or sometimes all three."""
        length = 5 * RATE
        voices, others = one_of(random, TALK_CASTS)
        tracks = [self.talker(length, random) for _ in range(voices)] + [
            laid_out(self.recorded(kind, length, random), length, 0, random)
            for kind in random.choice(len(self.classes), others)
        ]
        if random.random() > SAME_PLACE_ODDS:
            return self.mixed([filtered(track, random) for track in tracks], random)
        # With one equaliser, and no room or panning, little but the voices tells them apart.
        equaliser = random.integers(1 << 30)
        tracks = [filtered(track, np.random.default_rng(equaliser)) for track in tracks]
        return self.mixed(tracks, random, placed=False)

    def talker(self, length: int, random: Random) -> Floats:
        """A short clip holds few vowels, so others are often brought to its pitch to join it."""
        odds = np.sqrt([len(voice) for voice in self.voices])
        first = random.choice(len(self.voices), p=odds / odds.sum())
        raises = self.voice_octaves[first] - self.voice_octaves
        near = np.flatnonzero(abs(raises) <= (0.3 if random.random() < JOINED_ODDS else 0))
        octaves = raises[near] + random.normal(0, 0.13)
        return spoken([self.voices[voice] for voice in near], list(octaves), length, random)

    def piece(self, random: Random) -> Mixture:
        """Drums and tunes on one beat, perhaps under a sound that keeps its own time."""
        count = 1 + random.choice(len(PLAYER_COUNT_ODDS), p=PLAYER_COUNT_ODDS)
        beat = rhythm.Beat.draw(draw_length(random), random)
        parts = random.choice(list(PART_ODDS), count, replace=False, p=list(PART_ODDS.values()))
        kinds = random.choice(len(self.classes), count, replace=False)
        return self.mixed([self.part(*each, beat, random) for each in zip(parts, kinds)], random)

    def part(self, name: str, kind: int, beat: rhythm.Beat, random: Random) -> Floats:
        if name in rhythm.DRUMS:
            return beat.drummed(rhythm.DRUMS[name](random), random)
        if name == "string":
            return beat.played(rhythm.string(random), random)
        if name == "bell":
            return beat.played(synthetic.struck(random), random)
        sound = self.recorded(kind, beat.length, random)
        if name == "stroke":
            return beat.drummed(rhythm.stroke_of(sound, random), random)
        if name == "note":
            return beat.played(rhythm.from_onset(sound), random)
        return laid_out(sound, beat.length, 0, random)

    def mixed(self, tracks: list[Floats], random: Random, placed: bool = True) -> Mixture:
        stereo = placed and random.random() < STEREO_ODDS
        indoors = placed and random.random() < 0.35
        level_range_db = 3 if random.random() < 0.7 else 8
        sources = []
        for track in tracks:
            channels = self.placed(track, stereo, indoors, random)
            level = 10 ** (random.uniform(-1, 1) * level_range_db / 20)
            sources.append(channels * (level / (channels.std() + 1e-20)))
        rate = draw_rate(RATE_ODDS, random)
        # Near RATE, calling the samples by another rate is just one more change of speed.
        played = sources if rate > 40000 else signal.resample_poly(sources, rate, RATE, axis=-1)
        return Mixture(rate, np.array(played, np.float32))

    def recorded(self, kind: int, length: int, random: Random) -> Floats:
        sound = one_of(random, self.classes[kind])
        if random.random() < TUNE_ODDS:
            sound = synthetic.tune(sound, random)
        speed = 2 ** random.normal(0, 0.15 if random.random() < 0.6 else 0.55)
        needed = int(1.3 * length * speed)
        start = random.integers(max(len(sound) - needed, 0) + 1)
        return filtered(played_at(sound[start:start + needed], speed), random)

    def placed(self, track: Floats, stereo: bool, indoors: bool, random: Random) -> Floats:
        """Channels x samples: panned, and indoors sometimes heard by two spaced microphones."""
        spaced = stereo and random.random() < 0.4
        heard = [
            in_room(track, room_response(self.rooms, random)) if indoors else track
            for _ in range(1 + spaced)
        ]
        angle = np.pi / 4 * (1 + random.uniform(-1, 1) * (random.random() < 0.85))
        gains = [[np.cos(angle)], [np.sin(angle)]] if stereo else [[1]]
        sides = [side / (side.std() + 1e-20) for side in heard]
        return np.array(sides * np.array(gains), np.float32)
