"""Ctrl-C stops long calls, and other threads go on during them."""

import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import rotorlab

SMALL = {"tissue.width": 20, "tissue.height": 20}
INTERRUPTED = """
import signal, rotorlab
# A test runner in the background may have left the signal ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)
small = {small}
run = rotorlab.open("spiral", small)
run.advance(1)
for _ in range(2):
    try:
        print("working", flush=True)
        {call}
    except KeyboardInterrupt:
        pass
run.advance(1)
run.save("after.toml")
assert len(rotorlab.sweep("spiral", {{"tissue.diffusion": [0.1]}}, small, until=1)) == 1
print(run.summary()["state_checksum"])
"""


@pytest.mark.parametrize("call", [
    "run.advance(1e9)",
    "rotorlab.sweep('spiral', {'tissue.diffusion': [0.05, 0.1]}, small, until=1e9)",
    "rotorlab.open('spiral', {**small, 'cell.model': 'ten-tusscher', 'cell.prepace': 10000})",
])
def test_ctrl_c_stops_a_call_and_the_script_goes_on(call, summary_of):
    script = INTERRUPTED.format(small=SMALL, call=call)
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) as child:
        watchdog = threading.Timer(120, child.kill)
        watchdog.start()
        try:
            for _ in range(2):
                assert child.stdout.readline() == "working\n"
                time.sleep(0.3)
                child.send_signal(signal.SIGINT)
            checksum = child.stdout.read().strip()
            assert child.wait() == 0
        finally:
            watchdog.cancel()
            child.kill()
    assert summary_of("after.toml")["state_checksum"] == checksum


def test_another_thread_goes_on_during_one_call_into_the_solver():
    run = rotorlab.open("spiral", device="host")
    interval = sys.getswitchinterval()
    # With so long an interval, this thread gets its turn only if the worker lets go of the interpreter's lock.
    sys.setswitchinterval(1000)
    try:
        worker = threading.Thread(target=run.advance, args=(10,))
        worker.start()
        turns = 0
        while worker.is_alive():
            turns += 1
            time.sleep(0.001)
    finally:
        sys.setswitchinterval(interval)
    assert turns > 10


def test_threads_may_share_a_run_or_have_their_own():
    def checksum_after(run):
        for until in range(1, 11):
            run.advance(until=until)
        return run.summary()["state_checksum"]

    shared = rotorlab.open("spiral", SMALL)
    with ThreadPoolExecutor(3) as pool:
        own = pool.submit(lambda: checksum_after(rotorlab.open("spiral", SMALL)))
        watched = pool.submit(checksum_after, shared)
        while not watched.done():
            shared.field("Vm")
    assert own.result() == watched.result() == checksum_after(rotorlab.open("spiral", SMALL))
