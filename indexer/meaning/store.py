"""Fetch a model, prepare it once, and keep it in the user's cache under its fingerprint."""

import hashlib
import json
import logging
import os
import shutil
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import RLock
from typing import TYPE_CHECKING, Any

from ...core.confinement import CONFINED, refuse_if_confined
from ...core.errors import ModelError
from ...core.scratch import cache_folder
from ..reading.options import Progress
from . import integrity

if TYPE_CHECKING:
    from .model import Model

DEFAULT = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISIONS = {DEFAULT: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"}
# Those that the default was trained on, by its card. Bosnian is read as Croatian is.
_LANGUAGES = (
    "ar bg bs ca cs da de el en es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk mn "
    "mr ms my nb nl no pl pt ro ru sk sl sq sr sv th tr uk ur vi zh"
).split()
_FILES = ("config.json", "tokenizer.json", "model.safetensors")
_LIBRARIES = ("ctranslate2", "huggingface_hub", "safetensors", "tokenizers")
# Raise this with any change to how the table or the windows are made.
_RECIPE = 1
_log, _lock = logging.getLogger("echoline"), RLock()


def prepared(
    given: str | os.PathLike[str] | None = None,
    recorded: str | None = None,
    progress: Progress | None = None,
) -> str:
    """Make a model ready, by download if need be. It is then known as `NAME#fingerprint`.

    If a warehouse has `recorded` one, it must be that. `progress` is told each file's bytes.
    """
    _require_libraries()
    if recorded and not given and CONFINED.is_set():
        return recorded
    refuse_if_confined("fetch or choose a model")
    named = given or os.environ.get("ECHOLINE_MODEL")
    if not recorded and _is_ready(str(named)):
        return str(named)
    name, _, wanted = (recorded or "").rpartition("#")
    if recorded and not named and _is_ready(recorded):
        return recorded
    found = _prepared(os.fspath(named or (name if "/" in name else DEFAULT)), progress)
    if recorded and found.rpartition("#")[2] != wanted:
        raise ModelError(
            f"The warehouse was indexed with the model {recorded}, and {found} is another. "
            "To change it, run `echoline index --no-meaning` first."
        )
    return recorded or found


def _is_ready(model: str) -> bool:
    """One that is damaged is prepared again, if what it was made from is on this machine."""
    name, _, fingerprint = model.rpartition("#")
    folder = models_folder() / fingerprint
    if not (name and fingerprint.isalnum() and folder.is_dir()):
        return False
    with _lock:
        if integrity.is_sound(folder):
            return True
        if CONFINED.is_set():
            return False
        for source in (integrity.source_of(folder), _downloaded(name)):
            if source and not _lacking(source) and _fingerprint(source) == fingerprint:
                _prepare(source, fingerprint)
                return True
    return False


def _lacking(source: Path) -> list[str]:
    return [name for name in _FILES if not (source / name).is_file()]


def _prepared(source: str, progress: Progress | None) -> str:
    folder = Path(source).expanduser().resolve()
    is_local = folder.is_dir()
    if not is_local and (source.count("/") != 1 or source[0] in "./~"):
        raise ModelError(f"The model {source} is neither a folder nor a name such as {DEFAULT}.")
    if is_local and (lacking := _lacking(folder)):
        raise ModelError(f"{folder} is no model that echoline can use: it lacks {lacking[0]}.")
    stats = [(folder / name).stat() for name in _FILES] if is_local else []
    stamps = [(one.st_size, one.st_ctime_ns) for one in stats]
    key = ascii((str(folder) if is_local else source, REVISIONS.get(source), stamps, _RECIPE))
    alias = models_folder() / f"{hashlib.sha256(key.encode()).hexdigest()[:16]}.name"
    name = folder.name if is_local else source
    with _lock:
        fingerprint = alias.read_text(errors="replace") if alias.is_file() else ""
        if not _is_ready(f"{name}#{fingerprint}"):
            files = folder if is_local else _download(source, progress)
            fingerprint = _fingerprint(files)
            if not integrity.is_sound(models_folder() / fingerprint):
                _prepare(files, fingerprint)
            alias.write_text(fingerprint)
    return f"{name}#{fingerprint}"


def load(recorded: str) -> "Model":
    """One that is prepared, or whose folder $ECHOLINE_MODEL names. Nothing is downloaded."""
    _require_libraries()
    name, _, fingerprint = recorded.rpartition("#")
    folder = models_folder() / fingerprint
    if not _is_ready(recorded):
        if not ((local := os.environ.get("ECHOLINE_MODEL")) and Path(local).is_dir()):
            state = "damaged" if folder.is_dir() else "not"
            raise ModelError(
                f"Meaning needs the model {name}, which is {state} on this machine. Fetch it with "
                f"`echoline model {name}`, or search words alone with --no-meaning."
            )
        prepared(local, recorded)
    with _lock:
        return _loaded(folder, integrity.stamp(folder))


@lru_cache(maxsize=4)
def _loaded(folder: Path, stamp: integrity.Stamp) -> "Model":
    """By its stamp too, since one that was prepared again must be mapped again."""
    from .model import Model

    return Model(folder)


def lacks(recorded: str, language: str) -> bool:
    """Whether a model is known not to have been trained on a language."""
    is_default = recorded.rpartition("#")[0] in (DEFAULT, DEFAULT.rpartition("/")[2])
    return is_default and language not in _LANGUAGES


def models_folder() -> Path:
    return cache_folder() / "models"


@cache
def _require_libraries() -> None:
    if not all(map(find_spec, _LIBRARIES)):
        raise ModelError('Meaning needs its extra. In a clone: pip install ".[meaning]"')


def _downloaded(name: str) -> Path | None:
    """Its folder in the hub's cache. The network is not asked."""
    from huggingface_hub import try_to_load_from_cache

    if "/" not in name:  # that of a folder
        return None
    found = [try_to_load_from_cache(name, file, revision=REVISIONS.get(name)) for file in _FILES]
    return Path(str(found[0])).parent if all(isinstance(path, str) for path in found) else None


def _download(name: str, progress: Progress | None) -> Path:
    from huggingface_hub import hf_hub_download

    if folder := _downloaded(name):
        return folder
    size = " (480 MB)" if name == DEFAULT else ""
    _log.warning("Downloading the model %s%s from huggingface.co. No text is sent.", name, size)
    try:
        options: dict[str, Any] = {
            "revision": REVISIONS.get(name),
            "tqdm_class": progress and _bar(progress),
        }
        found = [hf_hub_download(name, file, **options) for file in _FILES]
    except Exception as error:  # the client has no base class of its own
        raise ModelError(
            f"The model {name} could not be downloaded ({str(error).splitlines()[0][:200]}). "
            f"Without a network, put its {', '.join(_FILES)} in a folder, and give --model DIR."
        ) from error
    return Path(str(found[0])).parent


def _bar(progress: Progress) -> type:
    """The hub's client tells its progress only to a kind of tqdm."""
    from huggingface_hub.utils.tqdm import tqdm

    class Telling(tqdm):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **options | {"disable": True})  # type: ignore[no-untyped-call]

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            progress(int(self.n), int(self.total or 0))

        def update_transfer(self, *_: object, **__: object) -> None:
            """With this the client keeps one bar, and not a second for the network's bytes."""

        set_postfix_str = set_transfer_postfix_str = update_transfer

    return Telling


def _fingerprint(source: Path) -> str:
    digest = hashlib.sha256(f"{_RECIPE}".encode())
    for name in _FILES:
        with (source / name).open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:16]


def _prepare(source: Path, fingerprint: str) -> None:
    import numpy as np
    from safetensors import SafetensorError, safe_open

    from .encoder import convert
    from .table import weighted_table

    if (target := models_folder() / fingerprint).is_dir():
        _log.warning("The model in %s is damaged. Preparing it again.", target)
    else:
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
        integrity.seal(draft, source)
        _install(draft, target)


def _install(draft: Path, target: Path) -> None:
    try:
        draft.rename(target)
    except OSError:
        if integrity.is_sound(target):  # another process has come first
            return
        # File by file, so that no process finds the model missing. The checksums come first, or
        # a process would judge the new files by the old, and remember that they are damaged.
        for file in sorted(draft.iterdir(), key=lambda one: one.name != integrity.RECORD):
            file.replace(target / file.name)
