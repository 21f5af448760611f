"""The import rules of docs/architecture.md."""

import ast
import subprocess
import sys

from descent_lab.teaching.samples import APP_FOLDER


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module


def test_the_core_imports_numpy_and_the_standard_library_only():
    found = {name.split(".")[0] for path in APP_FOLDER.glob("gd_core/**/*.py") for name in imports_of(path)}
    assert found - sys.stdlib_module_names - {"gd_core"} == {"numpy"}
    assert not found & {"io", "os", "pathlib", "sys", "logging", "warnings"}


def test_only_the_ui_imports_streamlit():
    importers = {
        path.relative_to(APP_FOLDER).parts[1]
        for path in APP_FOLDER.glob("descent_lab/**/*.py")
        if any(name.split(".")[0] == "streamlit" for name in imports_of(path))
    }
    assert importers == {"ui"}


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
