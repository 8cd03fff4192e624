"""Which of Tesseract's language packs read a language, or a script."""

from collections.abc import Sequence
from typing import Any, cast

from ...core.errors import UsageError

VERTICAL = "_vert"
# The scripts that Tesseract can tell apart, in ISO 15924. It has a pack of each name too.
_SCRIPTS = {
    **{"Arabic": "Arab", "Armenian": "Armn", "Bengali": "Beng", "Cyrillic": "Cyrl"},
    **{"Devanagari": "Deva", "Ethiopic": "Ethi", "Fraktur": "Latn", "Georgian": "Geor"},
    **{"Greek": "Grek", "Gujarati": "Gujr", "Gurmukhi": "Guru", "Hebrew": "Hebr"},
    **{"Kannada": "Knda", "Khmer": "Khmr", "Lao": "Laoo", "Latin": "Latn", "Malayalam": "Mlym"},
    **{"Myanmar": "Mymr", "Oriya": "Orya", "Sinhala": "Sinh", "Tamil": "Taml", "Telugu": "Telu"},
    **{"Thai": "Thai", "Tibetan": "Tibt", "Hangul": "Kore", "Korean": "Kore"},
    # These share most of their signs, so it takes one for another.
    **dict.fromkeys(("Han", "Japanese", "Katakana", "Hiragana"), "Jpan Hans Hant"),
}
# A pack is named by ISO 639-2, but for these.
_RENAMED = {"nob": "nor", "nno": "nor", "kur": "kmr", "tgl": "fil"}
_BY_SCRIPT = {
    "zho": {"Hans": "chi_sim", "Hant": "chi_tra"},
    "srp": {"Cyrl": "srp", "Latn": "srp_latn"},
    "aze": {"Latn": "aze", "Cyrl": "aze_cyrl"},
    "uzb": {"Latn": "uzb", "Cyrl": "uzb_cyrl"},
}
_SCRIPT_OF = {pack: script for packs in _BY_SCRIPT.values() for script, pack in packs.items()}
_SCRIPT_OF |= {"grc": "Grek"}


def named(tag: str) -> list[str]:
    """The packs of a tag such as `kk` or `zh-Hant`, installed or not."""
    try:
        language = _languages().get(tag)
        code = language.to_alpha3()
    except (LookupError, ValueError):
        return []
    by_script = _BY_SCRIPT.get(code, {})
    script = language.maximize().script if language.script or language.territory else None
    if script in by_script:
        return [by_script[script]]
    return list(by_script.values()) or [_RENAMED.get(code, code)]


def of_language(tag: str, installed: Sequence[str]) -> list[str]:
    return [pack for pack in installed if pack.removesuffix(VERTICAL) in named(tag)]


def required(tag: str, installed: Sequence[str]) -> list[str]:
    if packs := of_language(tag, installed):
        return packs
    if not named(tag):
        raise UsageError(f"{tag!r} is no language of ISO 639, so --ocr cannot read it.")
    packages = (f"`apt install tesseract-ocr-{pack.replace('_', '-')}`" for pack in named(tag))
    raise UsageError(
        f"Tesseract lacks the language `{tag}`. If it has a pack for it, install that, as with "
        f"{' or '.join(packages)}."
    )


def of_script(name: str, installed: Sequence[str]) -> list[str]:
    """The pack for the whole script if there is one, or else its commonest language's first."""
    scripts = _SCRIPTS.get(name, "").split()
    if whole := [pack for pack in installed if pack.rpartition("/")[2] == name]:
        return whole + [pack for pack in installed if pack == whole[0] + VERTICAL]
    usual = [
        pack for one in scripts for pack in named(str(_languages().make(script=one).maximize()))
    ]
    packs = [pack for pack in installed if _script(pack.removesuffix(VERTICAL)) in scripts]
    return sorted(packs, key=lambda pack: pack not in usual)


def of_usual_scripts(installed: Sequence[str]) -> list[str]:
    """One for each script, the most widely written first."""
    names = ("Latin", "Han", "Arabic", "Devanagari", "Cyrillic", *_SCRIPTS)
    return list(dict.fromkeys(pack for name in names for pack in of_script(name, installed)[:1]))


def _script(pack: str) -> str | None:
    if pack in _SCRIPT_OF or not (len(pack) == 3 and pack.isalpha() and pack.islower()):
        return _SCRIPT_OF.get(pack)
    return cast(str | None, _languages().get(pack).maximize().script)


def _languages() -> Any:
    from langcodes import Language  # slow to import, and every command imports this module

    return Language
