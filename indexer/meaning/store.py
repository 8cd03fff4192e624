"""Fetch a model, prepare it once, and keep it in the user's cache under its fingerprint."""

import hashlib
import json
import logging
import os
import shutil
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import TYPE_CHECKING

from ...core.confinement import CONFINED, refuse_if_confined
from ...core.errors import ModelError
from ...core.scratch import cache_folder

if TYPE_CHECKING:
    from .model import Model

DEFAULT = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISIONS = {DEFAULT: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"}
_FILES = ("config.json", "tokenizer.json", "model.safetensors")
_LIBRARIES = ("ctranslate2", "huggingface_hub", "safetensors", "tokenizers")
# Raise this with any change to how the table or the windows are made.
_RECIPE = 1
_log, _lock = logging.getLogger("echoline"), Lock()


def prepared(given: str | os.PathLike[str] | None = None, recorded: str | None = None) -> str:
    """Make a model ready, by download if need be. It is then known as `NAME#fingerprint`.

    If a warehouse has `recorded` one, it must be that.
    """
    _require_libraries()
    if recorded and not given and CONFINED.is_set():
        return recorded
    refuse_if_confined("fetch or choose a model")
    named = given or os.environ.get("ECHOLINE_MODEL")
    if not recorded and _is_ready(str(named).partition("#")[2]):
        return str(named)
    name, _, wanted = (recorded or "").rpartition("#")
    if recorded and not named and _is_ready(wanted):
        return recorded
    found = _prepared(os.fspath(named or (name if "/" in name else DEFAULT)))
    if recorded and found.rpartition("#")[2] != wanted:
        raise ModelError(
            f"The warehouse was indexed with the model {recorded}, and {found} is another. "
            "To change it, run `echoline index --no-meaning` first."
        )
    return recorded or found


def _is_ready(fingerprint: str) -> bool:
    return fingerprint.isalnum() and (models_folder() / fingerprint).is_dir()


def _prepared(source: str) -> str:
    folder = Path(source).expanduser().resolve()
    is_local = folder.is_dir()
    if not is_local and (source.count("/") != 1 or source[0] in "./~"):
        raise ModelError(f"The model {source} is neither a folder nor a name such as {DEFAULT}.")
    if is_local and (lacking := [name for name in _FILES if not (folder / name).is_file()]):
        raise ModelError(f"{folder} is no model that echoline can use: it lacks {lacking[0]}.")
    stamps = [(s.st_size, s.st_ctime_ns) for n in _FILES * is_local for s in [(folder / n).stat()]]
    key = ascii((str(folder) if is_local else source, REVISIONS.get(source), stamps, _RECIPE))
    alias = models_folder() / f"{hashlib.sha256(key.encode()).hexdigest()[:16]}.name"
    with _lock:
        fingerprint = alias.read_text() if alias.is_file() else ""
        if not _is_ready(fingerprint):
            fingerprint = _prepare(folder if is_local else _download(source))
            alias.write_text(fingerprint)
    return f"{folder.name if is_local else source}#{fingerprint}"


def load(recorded: str) -> "Model":
    """One that is prepared, or whose folder $ECHOLINE_MODEL names. Nothing is downloaded."""
    _require_libraries()
    name, _, fingerprint = recorded.rpartition("#")
    if not _is_ready(fingerprint):
        if not ((local := os.environ.get("ECHOLINE_MODEL")) and Path(local).is_dir()):
            raise ModelError(
                f"Meaning needs the model {name}, which is not on this machine. Fetch it with "
                f"`echoline model {name}`, or search words alone with --no-meaning."
            )
        prepared(local, recorded)
    with _lock:
        return _loaded(models_folder() / fingerprint)


@cache
def _loaded(folder: Path) -> "Model":
    from .model import Model

    return Model(folder)


def models_folder() -> Path:
    return cache_folder() / "models"


@cache
def _require_libraries() -> None:
    if not all(map(find_spec, _LIBRARIES)):
        raise ModelError('Meaning needs its extra. In a clone: pip install ".[meaning]"')


def _download(name: str) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    revision = REVISIONS.get(name)
    found = [try_to_load_from_cache(name, file, revision=revision) for file in _FILES]
    if not all(isinstance(path, str) for path in found):
        size = " (480 MB)" * (name == DEFAULT)
        _log.warning("Downloading the model %s%s from huggingface.co. No text is sent.", name, size)
        try:
            found = [hf_hub_download(name, file, revision=revision) for file in _FILES]
        except Exception as error:  # the client has no base class of its own
            raise ModelError(
                f"The model {name} could not be downloaded ({str(error).splitlines()[0][:200]}). "
                f"Without a network, put its {', '.join(_FILES)} in a folder, and give --model DIR."
            ) from error
    return Path(str(found[0])).parent


def _prepare(source: Path) -> str:
    import numpy as np
    from safetensors import SafetensorError, safe_open

    from .encoder import convert
    from .table import weighted_table

    digest = hashlib.sha256(f"{_RECIPE}".encode())
    for name in _FILES:
        with (source / name).open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    if (target := models_folder() / digest.hexdigest()[:16]).is_dir():
        return target.name
    _log.warning("Preparing the model, which is done once.")
    models_folder().mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=models_folder()) as scratch:
        (draft := Path(scratch, "model")).mkdir()
        try:
            config, splitter = (json.loads((source / name).read_bytes()) for name in _FILES[:2])
            if (config["model_type"], splitter["model"]["type"]) != ("bert", "Unigram"):
                raise ValueError("it is not a BERT with a Unigram tokenizer")
            with safe_open(source / _FILES[2], "np") as weights:
                convert(
                    lambda key: weights.get_tensor(key).astype(np.float32, copy=False),
                    config,
                    draft,
                )
                rows = weights.get_tensor("embeddings.word_embeddings.weight").astype(
                    np.float32, copy=False
                )
        except (ValueError, KeyError, SafetensorError) as error:
            raise ModelError(f"{source} is no model that echoline can use: {error}.") from error
        np.save(draft / "table.npy", weighted_table(rows, splitter["model"]["vocab"]))
        shutil.copyfile(source / "tokenizer.json", draft / "tokenizer.json")
        with suppress(OSError):  # another process has come first
            draft.rename(target)
    return target.name
