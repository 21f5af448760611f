"""The import rules of docs/architecture.md."""

import ast
import subprocess
import sys
from collections import Counter

import pytest

from descent_lab.teaching.samples import APP_FOLDER

MOST_MODULES_IN_A_FOLDER = 16
# Lowest first. A room may import those on its own line and on the lines before it.
LAYERS = {
    "gd_core": [
        "arrays errors inputs options trajectory",
        "problem",
        "rules plan descent",
        "engine",
        "run advice fitting",
        "homework",
    ],
    "descent_lab": [
        "limits messages parsing faults player",
        "settings",
        "reading",
        "experiment",
        "wording",
        "figures",
        "teaching",
        "exports links locales disk",
        "notebook ui",
        "cli",
    ],
    # A source chooses its separator by the shapes of the cells that it would give.
    "descent_lab.reading": ["source layout values", "summaries", "dataset"],
}


def modules_in(package):
    return sorted(APP_FOLDER.joinpath(*package.split(".")).rglob("*.py"))


def name_of(path):
    return ".".join(path.relative_to(APP_FOLDER).with_suffix("").parts)


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def room_of(name, package):
    return name.removeprefix(f"{package}.").partition(".")[0] if name.startswith(f"{package}.") else None


@pytest.mark.parametrize("package", LAYERS)
def test_no_room_imports_a_higher_one(package):
    height = {room: level for level, rooms in enumerate(LAYERS[package]) for room in rooms.split()}
    upward = [
        f"{name_of(path)} imports {name}"
        for path in modules_in(package)
        for name in imports_of(path)
        if height.get(room_of(name, package), 0) > height.get(room_of(name_of(path), package), len(height))
    ]
    assert upward == []


@pytest.mark.parametrize("package", ["gd_core", "descent_lab"])
def test_every_room_has_a_layer(package):
    rooms = {room_of(name_of(path), package) for path in modules_in(package)} - {"__init__"}
    assert rooms == set(" ".join(LAYERS[package]).split())


def test_no_folder_is_a_heap():
    modules = [*modules_in("gd_core"), *modules_in("descent_lab")]
    counts = Counter(path.parent for path in modules if path.stem != "__init__")
    assert {folder: count for folder, count in counts.items() if count > MOST_MODULES_IN_A_FOLDER} == {}


def test_the_core_imports_numpy_and_the_standard_library_only():
    found = {name.split(".")[0] for path in modules_in("gd_core") for name in imports_of(path)}
    assert found - sys.stdlib_module_names - {"gd_core"} == {"numpy"}
    assert not found & {"io", "os", "pathlib", "sys", "logging", "warnings"}


def test_only_the_ui_imports_streamlit():
    importers = {
        room_of(name_of(path), "descent_lab")
        for path in modules_in("descent_lab")
        if any(name.split(".")[0] == "streamlit" for name in imports_of(path))
    }
    assert importers == {"ui"}


def test_the_tests_do_not_import_the_benchmarks():
    assert not [name for path in modules_in("tests") for name in imports_of(path) if "benchmarks" in name]


def test_fit_and_check_do_not_load_streamlit(table_file, tmp_path):
    path = str(table_file[2])
    commands = [
        ["fit", path, "--export", str(tmp_path / "run.html"), "--link", "http://localhost/"],
        ["check", path, "--learning-rate=0.01", "--epochs=1", "--got=1,2,3"],
    ]
    program = f"""
import sys
from descent_lab.cli.main import main
assert [main(words) for words in {commands!r}] == [0, 0]
sys.exit("streamlit" in sys.modules)"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, check=False).returncode == 0
