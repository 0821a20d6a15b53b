"""Remakes the built-in creatures' .glb files."""

import argparse
from pathlib import Path

from rigs.catalogue import CREATURES
from rigs.glb import encode


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m rigs", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(CREATURES)} (default: all)")
    parser.add_argument("-o", "--out", type=Path, default=Path(__file__).parent, help="the folder to write to")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in CREATURES]:
        parser.error(f"no creature is called {unknown[0]}")
    arguments.out.mkdir(parents=True, exist_ok=True)
    for name in arguments.names or CREATURES:
        figure = CREATURES[name]()
        data = encode(name, figure)
        path = arguments.out / f"{name}.glb"
        path.write_bytes(data)
        print(f"{path}: {len(figure.joints)} joints, {len(data) // 1000} kB")


if __name__ == "__main__":
    main()
