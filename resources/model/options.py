"""The arguments that the fitting scripts take."""

import argparse
from pathlib import Path

from bridge import LIBRARY


def common_parser(description: str | None, mixtures: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("clips", type=Path, help="one folder of isolated recordings per class")
    parser.add_argument("rooms", type=Path, help="a folder of room impulse responses")
    parser.add_argument("--mixtures", type=int, default=mixtures, help="how many to fit on")
    parser.add_argument("--library", type=Path, default=LIBRARY, help="the built stemma-fitting")
    parser.add_argument("--output", type=Path, default=Path(__file__).parent,
                        help="the folder of .weights files")
    return parser


def parse_options(description: str | None, mixtures: int, methods: list[str]) -> argparse.Namespace:
    parser = common_parser(description, mixtures)
    parser.add_argument("--method", choices=methods, help="refit only this one's weights")
    return parser.parse_args()


def parse_realistic_options(description: str | None, mixtures: int,
                            stages: list[str] | None = None) -> argparse.Namespace:
    parser = common_parser(description, mixtures)
    parser.add_argument("work", type=Path, help="a folder that keeps the analyses")
    parser.add_argument("--corpus", type=Path, nargs="+", required=True)
    if stages:
        parser.add_argument("--stages", nargs="*", choices=stages, default=stages)
    return parser.parse_args()
