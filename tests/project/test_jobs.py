import os
import time
import warnings

import pytest

from radbench.errors import RadbenchError, RadbenchWarning
from radbench.project import jobs


def own_pid(progress):
    warnings.warn("3 were skipped", RadbenchWarning, stacklevel=1)
    return os.getpid()


def endless(progress):
    progress(0.5, "Halfway")
    time.sleep(60)


def failing(text, progress):
    raise KeyError(text)


def refusing(progress):
    raise RadbenchError("a.txt, line 3: not JSON")


def dying(progress):
    os._exit(3)


@pytest.fixture
def worker():
    made = jobs.Worker()
    yield made
    made.close()


def test_a_worker_stays_warm_through_errors_and_quotes_no_text(worker):
    first, failed, refused, last = (
        worker.submit(*call) for call in [[own_pid], [failing, "Ayşe" * 99_999], [refusing], [own_pid]]
    )
    assert last.wait() == first.result() != os.getpid()
    assert first.warnings == ["3 were skipped"]
    assert "KeyError in test_jobs.py" in str(failed.error)
    assert "Ayşe" not in str(failed.error)
    with pytest.raises(RadbenchError, match="line 3"):
        refused.result()


def test_cancel_and_death_leave_the_next_job_unharmed(worker):
    slow, dead, last = worker.submit(endless), worker.submit(dying), worker.submit(own_pid)
    while not slow.step and not slow.poll():
        time.sleep(0.01)
    assert (slow.fraction, slow.step, slow.done) == (0.5, "Halfway", False)
    slow.cancel()
    assert last.wait() == worker.pid
    assert (slow.cancelled, slow.error, str(dead.error)) == (True, None, jobs.DIED)


def test_a_single_job_ends_its_process():
    pid = jobs.start(own_pid).wait()
    with pytest.raises(OSError):
        os.kill(pid, 0)
