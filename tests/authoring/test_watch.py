import signal
import subprocess
import sys
import threading


def test_watching_survives_a_broken_definition(project):
    project.write("ops.yaml", "ops: [{name: First}]")
    command = [sys.executable, "-u", "-m", "opwright_cli", "generate", project.opdefs, "--watch"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # noqa: PLW1509
    ) as process:
        watchdog = threading.Timer(60, process.kill)
        watchdog.start()

        def wait_for(text):
            assert any(text in line for line in process.stdout)

        try:
            wait_for("Updated")
            good = project.files()
            project.write("ops.yaml", "ops: [")
            wait_for("last good output is kept")
            assert project.files() == good
            project.write("ops.yaml", "ops: [{name: Second}]")
            wait_for("Updated")
            assert b"class Second" in project.files()["_second.py"]
        finally:
            process.send_signal(signal.SIGINT)
            process.wait()
            watchdog.cancel()
    assert process.returncode == 0
