"""`python -m krimp` is the `krimp` command."""

from krimp.cli import program

if __name__ == "__main__":
    raise SystemExit(program())
