"""Finds the work tree from its files, so that it is the same whether or not git can be run."""

import os
from pathlib import Path
from typing import NamedTuple

from handoff_lsp.model.bounds import Bounds, read_bytes
from handoff_lsp.model.errors import Unreadable


class WorkTree(NamedTuple):
    bounds: Bounds
    git_dir: Path | None = None
    common_dir: Path | None = None


def find_work_tree(folder: Path) -> WorkTree:
    folder = Path(os.path.realpath(folder))
    for root in (folder, *folder.parents):
        dot_git = root / ".git"
        git_dir = dot_git if os.path.isdir(dot_git) else _pointed_at(dot_git)
        if git_dir and os.path.exists(git_dir / "HEAD"):
            common_dir = _pointed_at(git_dir / "commondir") or git_dir
            # A submodule or a bare repository has no main work tree above its git folder.
            main_root = common_dir.parent if common_dir.name == ".git" and common_dir != git_dir else root
            return WorkTree(Bounds(root, main_root), git_dir, common_dir)
    return WorkTree(Bounds(folder, folder))


def _pointed_at(file: Path) -> Path | None:
    try:
        target = os.fsdecode(read_bytes(file)).removeprefix("gitdir:").strip()
        return Path(os.path.realpath(file.parent / target))
    except (Unreadable, ValueError):
        return None
