"""`.handoff.toml`."""

import os
from collections.abc import Container, Mapping
from pathlib import Path, PurePosixPath, PureWindowsPath
from types import MappingProxyType
from typing import Any, NamedTuple

from handoff_lsp.model.bounds import Bounds
from handoff_lsp.model.errors import Unreadable
from handoff_lsp.model.finding import SEVERITIES

CONFIG_NAME = ".handoff.toml"


class Config(NamedTuple):
    memory_dir: Path | None = None
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    severities: Mapping[str, str] = MappingProxyType({})
    error: str | None = None
    """Why the file cannot be used. Everything then has its default."""
    warnings: tuple[str, ...] = ()
    """Settings that were passed over."""


def load_config(bounds: Bounds, codes: Container[str]) -> Config:
    path = bounds.root / CONFIG_NAME
    if not os.path.lexists(path):
        return Config()
    import tomllib

    try:
        return _config(tomllib.loads(bounds.read(path).text), bounds, codes)
    except (Unreadable, ValueError, RecursionError) as error:
        return Config(error=f"{path} cannot be used: {error}. Mend it or remove it.")


def _config(table: dict[str, Any], bounds: Bounds, codes: Container[str]) -> Config:
    passed_over = [f'"{key}" is not a setting' for key in table.keys() - {"memory-dir", "include", "exclude", "rules"}]
    rules = table.get("rules", {})
    if not isinstance(rules, dict):
        raise ValueError("rules must be a table")
    for code, severity in rules.items():
        if severity not in (*SEVERITIES, "off"):
            raise ValueError(f"rules.{code} is {severity!r}, not one of {', '.join(SEVERITIES)} or off")
        if code not in codes:
            passed_over.append(f'"{code}" is not a rule')

    memory_dir = table.get("memory-dir")
    if memory_dir is not None:
        if not isinstance(memory_dir, str):
            raise ValueError("memory-dir must be a string")
        memory_dir = Path(os.path.realpath(bounds.main_root / os.path.expanduser(memory_dir)))
        if not bounds.holds(memory_dir):
            memory_dir = None
            passed_over.append("memory-dir is outside the project (use HANDOFF_MEMORY_DIR for that)")

    include, exclude = _globs(table, "include"), _globs(table, "exclude")
    outside = [glob for glob in include if PureWindowsPath(glob).anchor or ".." in PurePosixPath(glob).parts]
    passed_over += [f'include "{glob}" is outside the project' for glob in outside]
    warnings = tuple(f"{CONFIG_NAME}: {reason}, so it is ignored." for reason in passed_over)
    return Config(memory_dir, tuple(glob for glob in include if glob not in outside), exclude, rules, None, warnings)


def _globs(table: dict[str, Any], key: str) -> tuple[str, ...]:
    globs = table.get(key, [])
    if not isinstance(globs, list) or not all(isinstance(glob, str) for glob in globs):
        raise ValueError(f"{key} must be a list of strings")
    return tuple(glob.replace("\\", "/").removeprefix("./") for glob in globs)
