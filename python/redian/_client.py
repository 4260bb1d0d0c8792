"""A client of a coordinator."""

from typing import Any

import pandas as pd

from . import _native
from ._inputs import AnyPath, Data, prepare
from ._progress import Progress
from ._run import Run, prepare_mining, produce

JOB_COLUMNS = ["id", "state", "submitted", "documents", "sweep", "workers", "waiting_for", "error"]


class Client:
    """Runs jobs on a cluster.

    `REDIAN_COORDINATOR` and `REDIAN_TOKEN` stand in for the address and the token. Ctrl-C stops
    a call, and never the job.
    """

    def __init__(
        self,
        url: str | None = None,
        *,
        token: str | None = None,
        token_file: AnyPath | None = None,
        tls_ca: AnyPath | None = None,
    ) -> None:
        options = {"coordinator": url, "token_file": token_file, "tls_ca": tls_ca}
        with prepare(options) as call:
            self._native = _native.Client(call.flags, token)

    def mine(
        self,
        data: Data | Run | None = None,
        out: AnyPath | None = None,
        *,
        progress: bool = True,
        **options: Any,
    ) -> Run:
        """Does what `redian.mine` does, with the same result."""
        with prepare_mining(options, data) as call, Progress(progress) as observer:
            return produce(
                out, lambda folder: self._native.mine(call.inputs, folder, call.flags, observer)
            )

    def submit(
        self, data: Data | Run | None = None, *, progress: bool = True, **options: Any
    ) -> str:
        """Queues a job, and returns its id once it is on the coordinator's disk."""
        with prepare_mining(options, data) as call, Progress(progress) as observer:
            return self._native.submit(call.inputs, call.flags, observer)

    def fetch(self, job: str | int, out: AnyPath | None = None, *, progress: bool = True) -> Run:
        """Waits for a job to end, and returns its results."""
        with Progress(progress) as observer:
            return produce(out, lambda folder: self._native.fetch(str(job), folder, observer))

    def jobs(self) -> pd.DataFrame:
        """Every job, oldest first."""
        jobs = pd.DataFrame(self._native.jobs(Progress(False)), columns=JOB_COLUMNS)
        return jobs.assign(submitted=pd.to_datetime(jobs["submitted"], unit="s", utc=True))

    def cancel(self, job: str | int) -> str:
        """Stops a job. Returns its state, which is not "cancelled" if it had ended before."""
        return self._native.cancel(str(job), Progress(False))

    def delete(self, job: str | int) -> None:
        """Forgets a job, and frees its disk."""
        self._native.delete(str(job), Progress(False))

    def health(self) -> None:
        """Raises `redian.Error` unless the coordinator is serving."""
        self._native.health(Progress(False))
