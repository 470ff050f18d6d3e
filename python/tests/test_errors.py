import os
import signal
import subprocess
import sys

import pytest

import etio


@pytest.mark.parametrize(
    ("options", "kind", "message"),
    [
        ({"adjust": ["aeg"]}, etio.EtioError, '`adjust`: unknown column "aeg"; did you mean "age"'),
        ({"on": "traeted"}, etio.ArgumentError, '`on` cannot be "traeted".*did you mean "treated"'),
        ({"row_weight": "age"}, etio.ArgumentError, 'unknown argument "row_weight"; did you mean "row_weights"'),
        ({"from_": 1}, etio.EtioError, "from"),
        ({"adjust": "age", "adjust_all": True}, etio.EtioError, "adjust_all"),
        ({"threshold": 2}, etio.ArgumentError, "`threshold` must lie"),
        ({"graph": "age -> gain\ngain -> age"}, etio.EtioError, "`graph`.*cycle"),
    ],
)
def test_errors_name_arguments_and_not_flags(frame, options, kind, message):
    with pytest.raises(kind, match=message) as caught:
        etio.effect(frame, "treated", "gain", **options)
    for word in ("--", "flag", "etio-"):
        assert word not in str(caught.value)


def test_an_unusable_frame_is_named(frame):
    for bad, message in [
        (frame[:3], "`data`.* rows"),
        (frame.to_numpy(), "not ndarray"),
        (frame.set_axis(["a", "a", "b", "c"], axis="columns"), "two columns are named 'a'"),
        (frame.assign(odd=[1, "two"] * 200), "odd"),
    ]:
        with pytest.raises(etio.EtioError, match=message):
            etio.discover(bad)


def test_a_warning_points_at_the_callers_line(frame):
    with pytest.warns(etio.EtioWarning) as caught:
        etio.sample(frame, 1)
    warning = next(each for each in caught if each.message.code == "discovered-graph")
    assert warning.filename == __file__
    assert "`graph`" in str(warning.message)


@pytest.mark.skipif(os.name == "nt", reason="it sends a POSIX signal")
def test_progress_is_shown_and_an_interrupt_stops_the_work(tmp_path):
    # A stand-in that reports progress and then waits, so that nothing here depends on how fast the work is.
    stand_in = tmp_path / "etio"
    stand_in.write_text('#!/bin/sh\necho "searching: $$ of 9" >&2\nexec sleep 600\n')
    stand_in.chmod(0o755)
    environment = {**os.environ, "ETIO_BINARY": str(stand_in)}
    script = "import etio, signal; signal.signal(signal.SIGINT, signal.default_int_handler); etio.discover('table.csv')"
    with subprocess.Popen([sys.executable, "-c", script], env=environment, stderr=subprocess.PIPE) as python:
        shown = b""
        while not shown.endswith(b"of 9"):
            shown += python.stderr.read(1) or pytest.fail(shown.decode())
        python.send_signal(signal.SIGINT)
        assert b"KeyboardInterrupt" in python.stderr.read()
    with pytest.raises(ProcessLookupError):
        os.kill(int(shown.split()[1]), 0)
