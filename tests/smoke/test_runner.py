import os
import subprocess
import sys

import psutil
import pytest

from oneseam.project.errors import Stopped
from oneseam.project.root import open_project
from oneseam.smoke.command import choose_smoke, localize, portable, remember
from oneseam.smoke.runner import run_smoke


def run(repo, *argv, **options):
    files = [path.relative_to(repo.root).as_posix() for path in repo.root.rglob("*.py")]
    return run_smoke(open_project(repo.root), list(argv), job="heat", plan={"files": files}, **options)


@pytest.mark.parametrize("start", [["tools/smoke.py", "x"], ["-m", "tools.smoke"]])
def test_the_smoke_cannot_tell(repo, other_python, start):
    smoke = """
        "The docstring."
        import os, sys, sitecustomize, signal
        class Noisy:
            def __del__(self):
                print("at shutdown")
        def look(a):
            b = 1
            return locals()
        kept = Noisy()
        print(look(0), sorted(globals()), __doc__, __name__, __file__, __package__, type(__loader__))
        print(sys.argv, sys.path, sitecustomize.MINE, getattr(signal, "MINE", None))
        sys.exit(7)
    """
    repo.write({"tools/smoke.py": smoke, "tools/signal.py": "MINE = 2", "site/sitecustomize.py": "MINE = 1"})
    env = {"PYTHONPATH": str(repo.root / "site")}
    probed = run(repo, other_python, *start, env=env)
    assert not list(repo.root.rglob("__pycache__"))
    plain = subprocess.run([other_python, *start], cwd=repo.root, env=os.environ | env, capture_output=True)
    assert (probed.status, probed.output) == (7, plain.stdout.decode())
    assert probed.reports[0]["hits"]["tools/smoke.py::look"] == 1


def test_stale_bytecode_is_not_trusted(repo):
    repo.write({"rules.py": "print(1)"})
    subprocess.run([sys.executable, "-m", "compileall", "-q", "."], cwd=repo.root, check=True)
    stamp = (repo.root / "rules.py").stat()
    assert run(repo, sys.executable, "-c", "import rules").output.strip() == "1"
    repo.edit("rules.py", "1", "2")
    os.utime(repo.root / "rules.py", ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    assert run(repo, sys.executable, "-c", "import rules").output.strip() == "2"


def test_the_code_cache_holds_no_source_text_and_survives_damage(repo):
    repo.write({"rules.py": "print('a-constant-in-the-source')"})
    run(repo, sys.executable, "rules.py")
    [entry] = (repo.root / ".oneseam/code").iterdir()
    assert b"a-constant" not in entry.read_bytes()
    entry.write_bytes(entry.read_bytes()[:-9])
    assert "a-constant" in run(repo, sys.executable, "rules.py").output


def test_an_overlay_replaces_and_adds_files(repo, other_python):
    repo.write({"shop/__init__.py": "", "shop/old.py": "X = 'disk'"})
    overlay = {"shop/old.py": b"from .new import X\n", "shop/new.py": b"X = 'overlay'\n"}
    done = run(repo, other_python, "-c", "import shop.old; print(shop.old.X)", overlay=overlay)
    assert done.output.strip() == "overlay"
    done.require_loaded(list(overlay))


def test_an_overlay_reaches_a_module_that_pytest_rewrites(repo):
    repo.write({"test_it.py": "def test_it():\n    assert True\n"})
    done = run(
        repo,
        sys.executable,
        "-m",
        "pytest",
        overlay={"test_it.py": b"def test_it():\n    assert 1 + 1 == 3\n"},
    )
    assert "assert (1 + 1) == 3" in done.output
    assert run(repo, sys.executable, "-m", "pytest").passed


def test_a_hanging_smoke_is_stopped_with_all_its_children(repo):
    smoke = """
        import subprocess, sys, time
        sleep = [sys.executable, "-c", "import time; time.sleep(60)"]
        for session in (False, True):
            child = subprocess.Popen(sleep, start_new_session=session)
            print(child.pid, flush=True)
        time.sleep(60)
    """
    done = run(repo.write({"smoke.py": smoke}), sys.executable, "smoke.py", timeout=2)
    with pytest.raises(Stopped, match="ran out of time"):
        done.require_passed()
    pids = [int(word) for word in done.output.split()]
    assert len(pids) == 2
    _, alive = psutil.wait_procs([psutil.Process(pid) for pid in pids if psutil.pid_exists(pid)], timeout=1)
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []


def test_a_smoke_may_read_stdin_change_folder_and_print_a_gigabyte(repo):
    smoke = """
        import os, sys
        assert sys.stdin.read() == ""
        os.chdir("..")
        import rules
        for _ in range(1024):
            os.write(1, b"x" * 2**20)
        print("the end")
    """
    done = run(repo.write({"smoke.py": smoke, "rules.py": ""}), sys.executable, "smoke.py")
    done.require_passed()
    done.require_loaded(["rules.py"])
    assert done.output.endswith("the end\n") and len(done.output) < 100_000


def test_a_missing_program_is_named(repo):
    with pytest.raises(Stopped, match="cannot start: no-such-program"):
        run(repo, "no-such-program")


def test_a_portable_smoke_has_no_host_path_and_comes_back(repo):
    project = open_project(repo.root)
    argv = ["MODE=1", sys.executable, "-m", "pytest", f"--rootdir={repo.root}"]
    spelt = portable(project, argv)
    assert spelt == ["MODE=1", "{python}", "-m", "pytest", "--rootdir={root}"]
    assert localize(project, spelt)[2:] == argv[2:]
    remember(project, argv)
    assert localize(project, spelt) == choose_smoke(project) == argv


def test_a_line_goes_to_the_shell_only_if_it_needs_one(repo):
    project = open_project(repo.root)
    assert choose_smoke(project, ["python -m pytest -k 'not slow'"])[-1] == "not slow"
    assert choose_smoke(project, "cd src && python smoke.py")[-1] == "cd src && python smoke.py"


def test_a_terminated_worker_ends_although_the_signal_did_not_wake_it(repo):
    smoke = """
        import multiprocessing, signal, threading
        def work(ready, lock):
            # Another thread takes SIGTERM, which leaves this one blocked with the handler pending.
            threading.Thread(target=threading.Event().wait, daemon=True).start()
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])
            ready.set()
            lock.acquire()
        fork = multiprocessing.get_context("fork")
        ready, lock = fork.Event(), fork.Semaphore(0)
        worker = fork.Process(target=work, args=(ready, lock))
        worker.start()
        ready.wait()
        threading.Event().wait(0.1)
        worker.terminate()
        worker.join()
    """
    done = run(repo.write({"smoke.py": smoke}), sys.executable, "smoke.py", timeout=20)
    assert done.passed and len(done.reports) == 2
