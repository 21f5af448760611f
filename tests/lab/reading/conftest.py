import pytest

from descent_lab.reading import ReadOptions, Source, read_table, select


@pytest.fixture(scope="session")
def load():
    """Read texts or bytes as files, and pick the columns."""

    def load(*files, target=None, features=None, intercept=True, **options):
        sources = [
            Source(name, data.encode() if isinstance(data, str) else data)
            for name, data in zip(("first.csv", "second.csv"), files, strict=False)
        ]
        return select(read_table(sources, ReadOptions(**options)), target, features, intercept=intercept)

    return load
