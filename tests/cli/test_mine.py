"""`basketsql mine` as a user meets it, failures included."""

import os
import pty
import resource
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

import basketsql
from basketsql.cli import cli

BASKETSQL = [sys.executable, "-m", "basketsql"]
RESULT = Path("r.duckdb")


@pytest.fixture
def earlier(run, fixtures):
    """An earlier result, which must still be whole, and alone, when the test ends."""
    run("mine", fixtures / "letters.csv", "-o", RESULT)
    before = RESULT.read_bytes()
    yield
    assert RESULT.read_bytes() == before
    assert not list(Path().glob(".*"))


def slow_run():
    """A process that is well into a job of many seconds."""
    Path("slow.csv").write_text((",".join(f"i{n}" for n in range(23)) + "\n") * 3)
    command = [*BASKETSQL, "mine", "slow.csv", "--layout", "basket", "--min-count", "2", "--no-rules", "-o", RESULT]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
    while not list(Path().glob(".basketsql-*/result.duckdb")):
        assert process.poll() is None
        time.sleep(0.05)
    time.sleep(1)
    return process


@pytest.mark.parametrize("command", cli.commands)
def test_each_help_has_an_example(run, command):
    assert f"basketsql {command} " in run(command, "--help").stdout.partition("Example")[2]


def test_the_summary_goes_to_stderr_and_the_rules_to_stdout(run, fixtures):
    done = run("mine", fixtures / "market.csv", "--min-support", "40%")
    for fact in ("18 read = 18 used + 0 dropped", "5, with 6 distinct items", "at least 2 baskets (40%)"):
        assert fact in done.stderr
    assert "market.rules.duckdb; it holds every basket" in done.stderr
    assert "--shortlist" in done.stderr
    assert "Diaper" in done.stdout
    assert run("mine", fixtures / "market.csv", "--quiet").stderr == ""


def test_no_rules_is_no_failure(run, fixtures):
    done = run("mine", fixtures / "letters.csv", "--min-count", 5)
    assert (done.exit_code, done.stdout) == (0, "")
    assert "--min-count 3" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["absent.csv"], 1, "absent.csv"),
        (["empty.csv"], 1, "no baskets"),
        (["ok.csv", "--item", "prodct"], 1, "Did you mean 'product'"),
        (["ok.csv", "--with", "tae"], 1, "Did you mean 'tea'"),
        (["ok.csv", "--min-support", "5"], 2, "--min-count"),
        (["ok.csv", "--min-support", "0"], 2, "above 0"),
        (["ok.csv", "--min-count", "1", "--max-itemsets", "2"], 3, "--max-itemsets"),
        (["ok.csv", "--scratch", "nowhere"], 1, "nowhere"),
    ],
)
def test_one_clear_message(run, earlier, arguments, status, message):
    Path("empty.csv").touch()
    Path("ok.csv").write_text("order_id,product\n1,tea\n1,jam\n")
    done = run("mine", *arguments, "-o", RESULT)
    assert (done.exit_code, done.stdout, done.stderr.count("\n")) == (status, "", 1)
    assert message in done.stderr


@pytest.mark.parametrize("content", [b"", b"a,b\n1,2\n", b"SQLite format 3\0" + bytes(5000)])
def test_a_file_that_is_no_result(run, content):
    Path("x.csv").write_bytes(content)
    done = run("rules", "x.csv")
    assert done.exit_code == 1
    assert "not a basketsql result" in done.stderr


@pytest.mark.parametrize("kept", [100, 5000, 12288, 300_000, -262_144, -1])
def test_a_result_that_is_cut_off(earlier, run, kept):
    Path("cut.duckdb").write_bytes(RESULT.read_bytes()[:kept])
    done = run("rules", "cut.duckdb")
    assert (done.exit_code, "damaged or cut off" in done.stderr) == (1, True), done.stderr


def test_a_windows_code_page_loses_no_text():
    Path("s.csv").write_text("order_id,product\n1,茶\n1,jam\n2,茶\n2,jam\n", encoding="utf-8")
    for command in (["profile", "s.csv"], ["mine", "s.csv", "-o", RESULT], ["itemsets", RESULT]):
        done = subprocess.run(
            [*BASKETSQL, *command], env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True
        )
        assert (done.returncode, "茶" in done.stdout.decode()) == (0, True), done.stderr


def test_a_full_disk(earlier, fixtures):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    command = [*BASKETSQL, "mine", fixtures / "market.csv", "-o", RESULT]
    done = subprocess.run(command, preexec_fn=small_disk, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "Can't write" in done.stderr


@pytest.mark.parametrize("sign", [signal.SIGINT, signal.SIGTERM])
def test_interrupt(earlier, sign):
    process = slow_run()
    process.send_signal(sign)
    assert process.communicate()[1] == "Interrupted. Nothing was changed.\n"
    assert process.returncode == 130


def test_the_next_run_removes_what_a_killed_one_left_but_not_a_live_one(earlier, run, fixtures):
    process = slow_run()
    run("mine", fixtures / "market.csv")
    assert len(list(Path().glob(".basketsql-*"))) == 1
    process.kill()
    process.communicate()
    run("mine", fixtures / "market.csv")


@pytest.mark.parametrize("form", ["table", "csv", "json"])
def test_a_closed_pipe_ends_quietly(earlier, form):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*BASKETSQL, "rules", RESULT, "--format", form], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize(
    ("verb", "sign"), [("mine", b"Level 2: 10 counted, 4 frequent"), ("profile", b" Reading"), ("rules", b" Working")]
)
def test_progress_on_a_terminal(fixtures, verb, sign):
    screen, terminal = pty.openpty()
    basketsql.mine(fixtures / "letters.csv", output="r.duckdb").close()
    slowly = f"""
import basketsql.cli, time
owner, name = (basketsql.Result, "context") if {verb == "rules"} else (basketsql, "{verb}")
verb = getattr(owner, name)
setattr(owner, name, lambda *given, **options: (time.sleep(1.5), verb(*given, **options))[1])
basketsql.cli.main()"""
    command = [sys.executable, "-c", slowly, verb, "r.duckdb" if verb == "rules" else fixtures / "letters.csv"]
    process = subprocess.Popen(command, stdout=terminal, stderr=terminal, env=os.environ | {"TERM": "xterm"})
    os.close(terminal)
    shown = b""
    with suppress(OSError):
        while chunk := os.read(screen, 65536):
            shown += chunk
    assert process.wait() == 0
    assert sign in shown


def test_escapes_in_names_stay_text(run):
    Path("s.csv").write_text("order_id,product\n1,\x1b[2Jtea\n1,jam\n2,\x1b[2Jtea\n2,jam\n")
    for verb in ("mine", "profile"):
        output = run(verb, "s.csv", color=True).output
        assert "\x1b[2J" not in output
        assert "[2Jtea" in output
