import os
import subprocess
import sys
from pathlib import Path

import pytest

from echoline.core.compiling import signatures
from support import A

_START = "from echoline.core.kernel import kernel\n"
_SCRIPT = """
import logging, sys
import numpy as np
from echoline.core.kernel import kernel

@kernel
def doubled(values):
    return 2 * values

logging.basicConfig(level=logging.INFO)
print(doubled(np.arange(3)), doubled(np.ones(1)), "scipy.linalg" in sys.modules)
"""


def python(*arguments, **environment):
    command = [sys.executable, *arguments]
    return subprocess.run(
        command, env=os.environ | environment, capture_output=True, text=True, check=True
    )


def test_only_a_first_run_compiles_and_it_says_so_once(tmp_path):
    Path("script.py").write_text(_SCRIPT)
    first, second = (python("script.py", NUMBA_CACHE_DIR=str(tmp_path / "cache")) for _ in "12")
    assert first.stderr.count("Compiling kernels") == 1 and not second.stderr
    assert first.stdout.startswith("[0 2 4] [2.]") and second.stdout == "[0 2 4] [2.] False\n"


def test_a_kernel_is_compiled_anew_when_one_that_it_calls_has_changed(tmp_path):
    Path("outer.py").write_text(
        f"{_START}from inner import step\n@kernel\ndef two(x): return step(step(x))\nprint(two(1))"
    )
    for size, sign, expected in (("1", "+", "3"), ("10", "+", "21"), ("10", "*", "100")):
        Path("inner.py").write_text(
            f"{_START}SIZE = {size}\n@kernel\ndef step(x): return x {sign} SIZE"
        )
        done = python("-B", "outer.py", NUMBA_CACHE_DIR=str(tmp_path / "cache"))
        assert done.stdout.strip() == expected


def test_a_kernel_is_compiled_anew_when_its_arguments_class_has_moved(tmp_path):
    Path("kernels.py").write_text(
        "from echoline.core.kernel import kernel\n@kernel\ndef first(both): return both.a"
    )
    for home in ("old", "new"):
        Path(f"{home}.py").write_text("import collections\nP = collections.namedtuple('P', 'a b')")
        script = f"import kernels, {home}; print(kernels.first({home}.P(1, 2)))"
        assert python("-B", "-c", script, NUMBA_CACHE_DIR=str(tmp_path / "cache")).stdout == "1\n"
        Path(f"{home}.py").unlink()


def test_a_kernel_is_compiled_anew_when_its_arguments_fields_change_places():
    Path("kernels.py").write_text(f"{_START}@kernel\ndef first(both): return both.a")
    for fields in ("a b", "b a"):
        Path("home.py").write_text(
            f"import collections\nP = collections.namedtuple('P', '{fields}')"
        )
        script = "import kernels, home; print(kernels.first(home.P(a=1, b=2)))"
        assert python("-B", "-c", script).stdout == "1\n"


def test_an_upgrade_under_a_running_process_leaves_no_old_kernel():
    Path("kernels.py").write_text(f"{_START}@kernel\ndef more(x): return x + 1")
    upgrade = "open('kernels.py', 'a').write('00'); "
    assert python("-B", "-c", f"import kernels; {upgrade}print(kernels.more(0))").stdout == "1\n"
    assert python("-B", "-c", "import kernels; print(kernels.more(0))").stdout == "100\n"


def test_a_run_without_bounds_checks_does_not_turn_them_off_for_later_ones():
    Path("kernels.py").write_text(
        "from echoline.core.kernel import checked_kernel as k\n@k\ndef at(a, i): return a[i]"
    )
    call = "import kernels, numpy; kernels.at(numpy.arange(9)[:3], 5)"
    python("-c", call, NUMBA_BOUNDSCHECK="0")
    with pytest.raises(subprocess.CalledProcessError) as failed:
        python("-c", call)
    assert "OutOfBounds" in failed.value.stderr


@pytest.mark.skipif(sys.platform == "win32" or os.geteuid(), reason="It gives files away.")
def test_a_strangers_kernel_is_not_run(tmp_path):
    Path("script.py").write_text(_SCRIPT)
    python("script.py", NUMBA_CACHE_DIR=str(tmp_path / "cache"))
    for file in tmp_path.glob("cache/*/*.kernel"):
        os.chown(file, 12345, -1)
    assert "Compiling" in python("script.py", NUMBA_CACHE_DIR=str(tmp_path / "cache")).stderr


@pytest.mark.skipif(sys.platform == "win32", reason="It limits the size of files.")
def test_compiling_ahead_fails_on_a_full_disk(tmp_path):
    script = (
        "import echoline, resource; resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99)); "
        "echoline.compile_kernels(1)"
    )
    with pytest.raises(subprocess.CalledProcessError) as failed:
        python("-c", script, NUMBA_CACHE_DIR=str(tmp_path / "cache"), PYTHONDONTWRITEBYTECODE="1")
    assert "cannot be saved" in failed.value.stderr and not list(tmp_path.glob("cache/*/*"))


def test_a_check_imports_only_what_it_needs(stocked):
    stocked({"a.txt": A}).check(A)
    Path("essay.txt").write_text(A)
    listing = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr))"
    done = python("-c", f"{listing}; from echoline.cli import main; main()", "check", "essay.txt")
    needless = {
        "scipy.linalg",
        "sklearn",
        "py3langid",
        "jinja2",
        "lxml",
        "langcodes",
        "echoline.reports",
    }
    assert "100% similar" in done.stdout
    assert not {*needless, "echoline.queries.style.authorship.functions"} & set(done.stderr.split())


def test_the_listed_signatures_are_those_of_todays_kernels():
    """If this fails, run `make signatures`."""
    pytest.importorskip("tokenizers")
    for line in signatures.listed():
        kernel, kinds = signatures.parsed(line)
        assert signatures.signature(kernel, kinds) == line
        assert len(kinds) == kernel.py_func.__code__.co_argcount, line


def test_a_spoilt_kernel_is_compiled_anew(tmp_path):
    Path("script.py").write_text(_SCRIPT)
    python("script.py")
    for file in Path("__pycache__").glob("*.kernel"):
        file.write_bytes(file.read_bytes()[:-4096] + bytes(4096))
    assert python("script.py").stdout == "[0 2 4] [2.] True\n"


def test_what_other_processes_compile_ahead_is_not_compiled_again(tmp_path):
    start = (
        "import logging, numpy as np; from echoline.core.compiling import ahead; "
        "from echoline.core.packed import Packed; logging.basicConfig(level=logging.INFO); "
        "few = [one for one in ahead.listed() if 'core.packed:' in one]; "
        "ahead.listed = lambda: few; "
    )
    use = start + "print(Packed.of(np.arange(5, dtype=np.uint32), 3)[1:4])"
    cold, warm = ({"NUMBA_CACHE_DIR": str(tmp_path / name)} for name in ("cold", "warm"))
    assert (
        python("-c", start + "print(ahead.compile_kernels() == len(few))", **warm).stdout
        == "True\n"
    )
    first, prepared = python("-c", use, **cold), python("-c", use, **warm)
    assert first.stdout == prepared.stdout == "[1 2 3]\n"
    assert "Compiling" in first.stderr and not prepared.stderr
