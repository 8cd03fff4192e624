import os
import signal
from itertools import count

import pytest
from hypothesis import HealthCheck, settings

import echoline
from echoline import Document
from echoline.indexer.building.segment import build_segment
from echoline.indexer.meaning import store as store_of_models
from echoline.warehouse.writer import writing
from support import write

pytest_plugins = ["browsers"]

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# A shell starts a job in the background with Ctrl-C ignored, and the tests that send it would hang.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    """No test can reach a real warehouse through the defaults."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("ECHOLINE_WAREHOUSE", raising=False)


@pytest.fixture
def store(tmp_path):
    """An empty warehouse, at the place where commands look by default."""
    with echoline.open(tmp_path / "echoline-data", create=True) as warehouse:
        yield warehouse


@pytest.fixture
def stocked(store, tmp_path):
    """A function that indexes some texts under the prefix `lib`, and returns the warehouse."""

    def stock(files, **options):
        report = store.index(write(tmp_path / "lib", files), prefix="lib", **options)
        assert not report.failures
        return store

    return stock


@pytest.fixture(scope="session")
def scratch_store(tmp_path_factory):
    """For property tests: a function that refills one warehouse, a segment per list of texts."""
    with echoline.open(tmp_path_factory.mktemp("scratch"), create=True) as warehouse:

        def refill(*segments, language="en"):
            numbers = count()
            with writing(warehouse.root) as writer:
                built = [
                    build_segment(
                        writer.root,
                        [Document(f"d{next(numbers)}", text, language=language) for text in texts],
                    )
                    for texts in segments
                ]
                writer.commit(built, [segment.entry.id for segment in writer.segments])
            warehouse.refresh()
            return warehouse

        yield refill


@pytest.fixture(scope="session")
def model():
    """The real model of meaning. Only CI fetches it."""
    if not os.environ.get("CI") and not list(store_of_models.models_folder().glob("*/table.npy")):
        pytest.skip("The tests of meaning need its model. Fetch it with `echoline model`.")
    return echoline.prepare_model()
