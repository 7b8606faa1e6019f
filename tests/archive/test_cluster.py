"""A real Dask scheduler and two workers, all on the loopback address."""

import json
import os
import socket
import subprocess
import sys
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from tests.archive.archives import NAME, finish, has_begun, start, write_archive
from tests.desktop import until

pytestmark = pytest.mark.slow
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    contact, log = folder / "scheduler.json", folder / "log"
    # Like other computers, they do not share this user's folder.
    environment = os.environ | {"RADBENCH_HOME": str(folder), "OPENBLAS_NUM_THREADS": "1"}
    with ExitStack() as stack:
        logged = stack.enter_context(log.open("ab"))

        def dask(program, *options):
            command = [sys.executable, "-m", f"distributed.cli.dask_{program}", *LOOPBACK, *options]
            process = subprocess.Popen(command, cwd=folder, env=environment, stdout=logged, stderr=logged)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        scheduler = dask("scheduler", "--port", "0", "--scheduler-file", contact)
        until(lambda: contact.exists() and contact.read_text().endswith("}"))
        address = json.loads(contact.read_text())["address"]
        options = [address, "--no-nanny", "--nthreads", "2", "--memory-limit", "0", "--local-directory", folder]
        workers = [dask("worker", *options) for _ in range(2)]
        until(lambda: log.read_text().count("Registered to") == 2)
        yield SimpleNamespace(address=address, scheduler=scheduler, workers=workers, log=log)


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    return write_archive(tmp_path_factory.mktemp("archive") / "archive.jsonl", 1000)


@pytest.fixture(scope="module")
def expected(archive):
    status, printed, _ = finish(start("extract", archive))
    assert (status, printed.count("\n")) == (0, 1000)
    return printed


def test_the_output_is_the_same_also_when_a_worker_is_killed(cluster, archive, expected, tmp_path):
    assert finish(start("extract", archive, "--scheduler", cluster.address))[:2] == (0, expected)
    process = start("extract", archive, "-o", out := tmp_path / "out", "--scheduler", cluster.address)
    until(lambda: has_begun(out))
    cluster.workers[0].kill()
    assert process.poll() is None
    assert finish(process)[0] == 0
    assert out.read_text(encoding="utf-8") == expected
    assert NAME.split()[1] not in cluster.log.read_text()


def test_a_trained_model_travels_and_pseudonyms_stay_the_same(cluster, tmp_path):
    rows = [{"id": NAME, "text": "Dalakta kist var.", "meta": {"patient": "12345"}, "lang": "tr"}]
    (new := tmp_path / "new.jsonl").write_text(json.dumps(rows[0]))
    rows[0] |= {"phrases": [{"id": "p", "start": 8, "end": 12, "label": "finding"}], "relations": []}
    (tagged := tmp_path / "tagged.jsonl").write_text(json.dumps(rows[0]))
    assert finish(start("train", tagged, "-o", tmp_path / "model", "--from-scratch"))[0] == 0
    command = ["extract", new, "--model", tmp_path / "model", "--to", "csv"]
    here = finish(start(*command))[:2]
    assert "anon-" in here[1]
    assert finish(start(*command, "--scheduler", cluster.address))[:2] == here


def test_a_lost_scheduler_is_one_message_and_the_work_is_kept(cluster, archive, expected, tmp_path):
    process = start("extract", archive, "-o", out := tmp_path / "out", "--scheduler", cluster.address)
    until(lambda: has_begun(out))
    cluster.scheduler.kill()
    status, _, said = finish(process)
    assert (status, said.count("\n"), "scheduler was lost" in said) == (1, 1, True), said
    assert "Resumed" in finish(start("extract", archive, "-o", out))[2]
    assert out.read_text(encoding="utf-8") == expected


def test_an_address_without_a_scheduler_is_one_message(archive, tmp_path):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        status, _, said = finish(start("extract", archive, "-o", tmp_path / "out", "--scheduler", address))
    assert (status, said) == (1, f"radbench: {address}: no Dask scheduler answers at this address\n")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("address", ["", "127.0.0.1", "nothing://127.0.0.1:1", "tcp://127.0.0.1:port"])
def test_what_is_no_address_is_refused(archive, address):
    status, _, said = finish(start("extract", archive, "--scheduler", address))
    assert (status, said.count("\n"), "not a scheduler's address" in said) == (1, 1, True)
