"""Add new public names and arguments to tests/public_names.json: python scripts/public_names.py

It refuses to record a change that could break a program.
"""

import ast
import dataclasses
import importlib
import inspect
import json
import re
import sys
from pathlib import Path

import camrig.adapters

PINNED = Path(__file__).parents[1] / "tests" / "public_names.json"
MODULES = ("camrig", "camrig.paths", "camrig.scene", "camrig.game", "camrig.adapters")


def parameters(function):
    """Like ["target", "*", "lag=0.25"]."""
    try:
        found = inspect.signature(function).parameters.values()
    except ValueError:  # an exception with no constructor of its own
        return []
    listed = []
    for each in found:
        if each.name in ("self", "cls") or each.name.startswith("_"):
            continue
        if each.kind is each.KEYWORD_ONLY and not any(part.startswith("*") for part in listed):
            listed.append("*")
        # A default such as Lens() is pinned by its own class, which may gain fields.
        listed.append(re.sub(r"=(\w+)\(.*", r"=\1(...)", str(each.replace(annotation=each.empty))))
    return listed


def members(kind):
    ours = [base for base in kind.__mro__ if base.__module__.startswith("camrig")]
    names = {name for base in ours for name in (*vars(base), *inspect.get_annotations(base))}
    for name in sorted(name for name in names if not name.startswith("_")):
        member = inspect.getattr_static(kind, name, None)
        is_field = dataclasses.is_dataclass(kind) and name in kind.__dataclass_fields__
        is_method = inspect.isfunction(getattr(member, "__func__", member)) and not is_field
        yield name, parameters(getattr(kind, name)) if is_method else None


def of_adapter(path):
    """From the source, as the engine may not be installed."""
    tree = ast.parse(path.read_text(encoding="utf-8"))
    values = {ast.unparse(node.targets[0]): node.value for node in tree.body if isinstance(node, ast.Assign)}
    functions = {node.name: node.args for node in tree.body if isinstance(node, ast.FunctionDef)}
    for name in ast.literal_eval(values["__all__"]):
        if (arguments := functions.get(name)) is None:
            yield name, None
            continue
        positional = [each.arg for each in arguments.args]
        defaults = [None] * (len(positional) - len(arguments.defaults)) + arguments.defaults
        named = [each.arg for each in arguments.kwonlyargs]
        pairs = [*zip(positional, defaults, strict=True), *[("*", None)] * bool(named)]
        pairs += zip(named, arguments.kw_defaults, strict=True)
        listed = [
            f"{key}={ast.unparse(values.get(ast.unparse(value), value))}" if value else key for key, value in pairs
        ]
        yield name, listed + ([f"**{arguments.kwarg.arg}"] if arguments.kwarg else [])


def offered():
    """Each public name's parameters, or None if it is not called."""
    found = {}
    for module in map(importlib.import_module, MODULES):
        for name in module.__all__:
            thing, full = getattr(module, name), f"{module.__name__}.{name}"
            found[full] = None if getattr(thing, "_is_protocol", False) else parameters(thing)
            if isinstance(thing, type):
                found |= {f"{full}.{member}": listed for member, listed in members(thing)}
    for path in sorted(Path(camrig.adapters.__file__).parent.glob("[a-z]*.py")):
        found |= {f"camrig.adapters.{path.stem}.{name}": listed for name, listed in of_adapter(path)}
    return found


def still_works(old, new):
    """Whether every call that fitted the old parameters fits the new, and means the same."""
    if old is None or new is None:
        return old is new
    positional = next((index for index, part in enumerate(old) if part.startswith("*")), len(old))
    added = [part for part in new if part not in old]
    kept = old[:positional] == new[:positional] and set(old) - {"*"} <= set(new)
    return kept and all("=" in part or part.startswith("*") for part in added)


def broken(pinned, now):
    return [name for name, old in pinned.items() if name not in now or not still_works(old, now[name])]


if __name__ == "__main__":
    now = offered()
    if PINNED.exists() and (names := broken(json.loads(PINNED.read_text(encoding="utf-8")), now)):
        sys.exit("These would break programs: " + ", ".join(names))
    rows = (f"{json.dumps(name)}: {json.dumps(listed)}" for name, listed in now.items())
    PINNED.write_text("{\n" + ",\n".join(rows) + "\n}\n", encoding="utf-8")
