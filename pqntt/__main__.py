"""`python -m pqntt`."""

from pqntt.cli import main

if __name__ == "__main__":
    main(prog_name="pqntt")
