"""The ``treewidget`` command: put the lessons in a folder, and open JupyterLab there."""

import argparse
import os
import shutil
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

START_PAGE = "0-start-here.ipynb"
OFFLINE = [
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]


def copy_notebooks(folder: Path) -> list[Path]:
    """Copy the notebooks that ``folder`` lacks. One that is there is never touched."""
    package = Path(__file__).parent
    # A wheel carries the notebooks inside the package; a checkout has them beside it.
    source = package / "notebooks" if (package / "notebooks").is_dir() else package.parent / "notebooks"
    folder.mkdir(parents=True, exist_ok=True)
    absent = [notebook for notebook in sorted(source.glob("*.ipynb")) if not os.path.lexists(folder / notebook.name)]
    return [Path(shutil.copyfile(notebook, folder / notebook.name)) for notebook in absent]


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        prog="treewidget",
        description="Copy the lessons to a folder, keeping any that you have already, and open JupyterLab there.",
        epilog="Other options go to JupyterLab; write them as --port=9000.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "folder", nargs="?", type=Path, default=Path("treewidget-notebooks"), help="default: %(default)s"
    )
    parser.add_argument("--copy-only", action="store_true", help="do not open JupyterLab")
    options, for_lab = parser.parse_known_args(arguments)
    try:
        copied = copy_notebooks(options.folder)
    except OSError as error:
        parser.error(f"cannot copy the notebooks: {error}")
    print(f"Copied {len(copied)} notebooks to {options.folder}. Any that were there are untouched.", flush=True)
    if options.copy_only:
        return
    if find_spec("jupyterlab") is None:
        parser.error('JupyterLab is not installed. In the project folder, run: pip install ".[lab]"')

    from jupyterlab.labapp import LabApp

    os.chdir(options.folder)
    sys.argv[1:] = [f"--LabApp.default_url=/lab/tree/{START_PAGE}", *OFFLINE, *for_lab]
    LabApp.launch_instance()  # type: ignore[no-untyped-call]
