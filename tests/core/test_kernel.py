import os
import subprocess
import sys
from pathlib import Path

import pytest

from echoline.core.compiling import cache, signatures
from support import A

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
    start = "from echoline.core.kernel import kernel\n"
    Path("outer.py").write_text(
        f"{start}from inner import step\n@kernel\ndef two(x): return step(step(x))\nprint(two(1))"
    )
    for size, sign, expected in (("1", "+", "3"), ("10", "+", "21"), ("10", "*", "100")):
        Path("inner.py").write_text(
            f"{start}SIZE = {size}\n@kernel\ndef step(x): return x {sign} SIZE"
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


def test_a_kernel_that_is_given_packed_numbers_depends_on_how_they_are_read(monkeypatch):
    line = next(one for one in signatures.listed() if '"packed"' in one and "places" in one)
    kernel, kinds = signatures.parsed(line)
    before = kernel._cache._file(kinds, kernel.targetctx.codegen())
    monkeypatch.setattr(cache, "_PACKED", __file__)
    assert kernel._cache._file(kinds, kernel.targetctx.codegen()) != before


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
