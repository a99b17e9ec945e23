"""``python -m evifuse``."""

from evifuse.cli import main

if __name__ == "__main__":
    main()
