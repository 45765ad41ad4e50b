"""The real small models, made cheap enough to use in a thousand tests."""

import os

from filelock import FileLock


class RememberingSession:
    """Wraps an ONNX Runtime session. Tests ask for the same sentences over and over, and the result never differs."""

    def __init__(self, session):
        self._session = session
        self._results = {}
        self.get_inputs = session.get_inputs

    def run(self, outputs, inputs):
        key = tuple((array.shape, array.tobytes()) for array in inputs.values())
        if key not in self._results:
            self._results[key] = self._session.run(outputs, inputs)
        return [array.copy() for array in self._results[key]]


def remembering(model):
    network = model.load()
    network._session = RememberingSession(network._session)
    return model


def one_worker_at_a_time(store):
    """For downloads, which a second process would be refused."""
    store.folder.mkdir(parents=True, exist_ok=True)
    return FileLock(store.folder / "tests.lock")


def keep_to_own_cores():
    """The models use every core that they may, and their threads spin if two workers share one."""
    if (worker := os.environ.get("PYTEST_XDIST_WORKER")) and hasattr(os, "sched_setaffinity"):
        cores, workers = sorted(os.sched_getaffinity(0)), int(os.environ["PYTEST_XDIST_WORKER_COUNT"])
        os.sched_setaffinity(0, cores[int(worker.removeprefix("gw")) % workers :: workers] or cores)
