"""`python -m krimp` is the `krimp` command."""

from krimp.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
