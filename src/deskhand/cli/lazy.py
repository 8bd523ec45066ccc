"""Lets a command load only those parts of the big libraries that it uses.

This changes the whole process, so the Python API, which lives in its caller's, goes without.
"""

import ast
import re
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import resolve_name
from types import ModuleType

from pydantic import BaseModel

# Packages that import hundreds of modules only to pass their names on.
INDEXES = re.compile(r"mcp(\.server)?|(anthropic|openai)\.(resources|types)(\..+)?")


def load_libraries_lazily() -> None:
    # The libraries declare hundreds of schemas, of which a command needs a few.
    BaseModel.model_config["defer_build"] = True
    sys.meta_path.insert(0, _Finder())


class _Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if INDEXES.fullmatch(name) else None
        if (
            spec
            and spec.submodule_search_locations
            and isinstance(loader := spec.loader, SourceFileLoader)
        ):
            spec.loader = _Index(name, loader.path)
        return spec


class _Index(SourceFileLoader):
    """Runs an `__init__.py` as Python 3.15 would if each `from` in it were `lazy from`."""

    def exec_module(self, module: ModuleType) -> None:
        tree = ast.parse(self.get_data(self.path))
        imports = [each for each in tree.body if isinstance(each, ast.ImportFrom)]
        others = (each for each in tree.body if not isinstance(each, ast.ImportFrom))
        used = {node.id for each in others for node in ast.walk(each) if isinstance(node, ast.Name)}
        origins: dict[str, tuple[str, str]] = {}
        for each in imports:
            names = {alias.asname or alias.name: alias.name for alias in each.names}
            if each.module not in (None, "__future__") and names.keys().isdisjoint({"*", *used}):
                source = resolve_name("." * each.level + each.module, self.name)
                origins |= {name: (source, original) for name, original in names.items()}
                tree.body.remove(each)

        def fetch(name: str) -> object:
            if name not in origins:
                raise AttributeError(f"module {self.name!r} has no attribute {name!r}")
            source, original = origins[name]
            value = vars(module)[name] = getattr(__import__(source, fromlist=[original]), original)
            return value

        vars(module)["__getattr__"] = fetch
        exec(compile(tree, self.path, "exec", dont_inherit=True), vars(module))
