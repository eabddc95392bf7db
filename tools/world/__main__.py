"""The command line of the world's build."""

import argparse
import sys
from pathlib import Path

from tools.world.build import build
from tools.world.inputs import BuildError

SHIPPED = Path(__file__).parents[2] / "workbook_templates" / "world"


def main() -> None:
    parser = argparse.ArgumentParser("python -m tools.world", description="Build the world map.")
    parser.add_argument("natural_earth", type=Path, help="the folder that holds cultural/")
    parser.add_argument("--out", type=Path, default=SHIPPED, help="the folder to write to")
    arguments = parser.parse_args()
    try:
        build(arguments.natural_earth, arguments.out)
    except BuildError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
