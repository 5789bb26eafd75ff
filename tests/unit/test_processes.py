import os
import sys
import time

import psutil

from inkreel.processes import is_alive, log_tail, spawn, stop


def test_a_stored_id_does_not_count_for_a_process_that_began_later():
    long_ago = psutil.Process().create_time() - 60
    assert is_alive(os.getpid()) and is_alive(os.getpid(), seen_at=time.time())
    assert not is_alive(os.getpid(), seen_at=long_ago)
    assert is_alive(os.getpid(), seen_at=long_ago, argument=psutil.Process().cmdline()[-1])


def test_a_child_is_asked_to_end_by_its_input_and_its_output_is_logged(tmp_path):
    log = tmp_path / "child.log"
    log.write_bytes(b"first\nsecond\n")
    child = spawn([sys.executable, "-c", "import sys; sys.stdin.read(); print('last')"], log=log)
    stop(child, seconds=60)
    assert (child.returncode, is_alive(child.pid)) == (0, False)
    assert log_tail(log.read_bytes(), lines=2) == "second last"


def test_a_child_that_does_not_end_is_killed():
    child = spawn([sys.executable, "-c", "import time; time.sleep(600)"])
    stop(child, seconds=0)
    assert child.returncode
