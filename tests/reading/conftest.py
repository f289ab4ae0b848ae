import pytest


@pytest.fixture
def write(tmp_path):
    """Saves lines as a file, and gives its path."""

    def write(lines, name="data.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes("".join(f"{line}\n" for line in lines).encode(encoding))
        return tmp_path / name

    return write
