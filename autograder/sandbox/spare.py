"""Keeps a worker that holds no submission, since a new one costs more than most exercises do."""

from collections.abc import Callable, Mapping
from typing import Any

from autograder.sandbox.channel import Recall
from autograder.sandbox.launch import Launcher
from autograder.sandbox.remote import RemoteWorker


class Spare:
    """At most one unloaded worker. It must never pass from one student's code to another's.

    The reference's worker may serve a whole class, since it runs no student's code.
    """

    def __init__(self, launcher: Launcher) -> None:
        self._launcher = launcher
        self._worker: RemoteWorker | None = None

    def keep(self, worker: RemoteWorker) -> None:
        """Unload a worker and keep it, or end it if it would not be as good as a new one."""
        if worker.unload():
            self.close()
            self._worker = worker
        else:
            worker.close()

    def take(
        self,
        memory_mib: int,
        stand_ins: Mapping[str, Callable[..., Any]],
        recall: Recall | None = None,
    ) -> RemoteWorker:
        """Return the kept worker if it may have this limit and these stand-ins, or a new one."""
        worker = self._worker
        # Unloading it again shows that it has not died in the meantime.
        if worker and worker.take_over(memory_mib, stand_ins, recall) and worker.unload():
            self._worker = None
            return worker
        self.close()
        return RemoteWorker(self._launcher, memory_mib, stand_ins, recall)

    def close(self) -> None:
        """End the kept worker, if there is one."""
        worker, self._worker = self._worker, None
        if worker:
            worker.close()
