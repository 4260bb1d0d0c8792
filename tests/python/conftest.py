import signal
import subprocess

import numpy as np
import pytest
from support import BINARY, PAPERS, QUICK_FLAGS, command


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("REDIAN_COORDINATOR", "REDIAN_TOKEN"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="session")
def expected(tmp_path_factory):
    """The binary's RUN of the example papers."""
    folder = tmp_path_factory.mktemp("expected") / "run"
    command("mine", PAPERS, *QUICK_FLAGS, "--out", folder)
    return folder


@pytest.fixture(scope="session")
def planted():
    """300 rows of counts, and the four topics over 60 words that they were drawn from."""
    random = np.random.default_rng(7)
    topics = np.kron(np.eye(4), np.ones(15)) * random.uniform(1, 3, 60)
    topics /= topics.sum(axis=1, keepdims=True)
    mixtures = random.dirichlet([0.2] * 4, 300)
    return np.array([random.multinomial(40, mixture @ topics) for mixture in mixtures]), topics


@pytest.fixture
def cluster(tmp_path):
    """The address and the token of a coordinator with one worker."""
    token = tmp_path / "token"
    token.write_text("token-of-the-test\n")
    start = [BINARY, "coordinator", "--state", tmp_path / "state", "--listen", "127.0.0.1:0"]
    with subprocess.Popen([*start, "--token-file", token], stdout=subprocess.PIPE) as coordinator:
        url = coordinator.stdout.readline().split()[-1].decode()
        join = [BINARY, "worker", "--coordinator", url, "--threads", "1", "--token-file", token]
        with subprocess.Popen(join) as worker:
            yield url, "token-of-the-test"
            worker.kill()
        coordinator.kill()


@pytest.fixture(autouse=True, scope="session")
def ctrl_c():
    """A shell's background job ignores SIGINT, and the jobs that wait for one would never end."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
