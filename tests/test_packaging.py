import tomllib

from support import ROOT


def test_every_folder_of_source_is_installed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    floors = [floor for floor in ROOT.iterdir() if (floor / "__init__.py").exists()]
    folders = {file.parent.relative_to(ROOT) for floor in floors for file in floor.rglob("*.py")}
    assert set(listed) == {
        "echoline",
        "echoline.docs",
        *(".".join(["echoline", *one.parts]) for one in folders),
    }
