import pytest

from descent_lab.reading import ReadOptions, Source, read_table, select


@pytest.fixture(scope="session")
def load():
    """Read texts or bytes as files, and pick the columns."""

    def load(*files, target=None, features=None, intercept=True, leave_out=None, put_back=None, **options):
        sources = [
            Source(name, data.encode() if isinstance(data, str) else data)
            for name, data in zip(("first.csv", "second.csv"), files, strict=False)
        ]
        table = read_table(sources, ReadOptions(**options))
        return select(table, target, features, intercept=intercept, leave_out=leave_out, put_back=put_back)

    return load
