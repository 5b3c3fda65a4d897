"""Write docs/reference.md from the public names' signatures and docstrings: python scripts/reference.py"""

import ast
import dataclasses
import inspect
import re
from pathlib import Path

import camrig
import camrig.adapters
import camrig.game
import camrig.paths
import camrig.scene

PAGE = Path(__file__).parents[1] / "docs" / "reference.md"


def signature(name, function):
    try:
        parameters = [p for p in inspect.signature(function).parameters.values() if p.name not in ("self", "cls")]
    except ValueError:
        return name
    shown = [p.replace(annotation=p.empty) for p in parameters if not p.name.startswith("_")]
    text = re.sub(r"dquat\([^)]*\)", "identity", str(inspect.Signature(shown)))
    return name + re.sub(r"(Lens|Material|Controls|Viewport)\((?:[^()]|\([^()]*\))*\)", r"\1(…)", text).replace(
        "<factory>", "…"
    )


def prose(thing):
    """A docstring, with its Args and Attributes as a list."""
    text = (
        inspect.cleandoc(vars(thing).get("__doc__") or "") if isinstance(thing, type) else inspect.getdoc(thing) or ""
    )
    return listed(text)


def listed(text):
    text, *fields = re.split(r"\n+(?:Args|Attributes):\n", text)
    items = re.findall(r"^    (\w+): (.*(?:\n        .*)*)", "".join(fields), re.MULTILINE)
    return "\n\n".join(
        filter(None, [text, "\n".join(f"- `{name}`: {' '.join(words.split())}" for name, words in items)])
    )


def members(kind):
    fields = {field.name for field in dataclasses.fields(kind)} if dataclasses.is_dataclass(kind) else set()
    for name, member in vars(kind).items():
        member = getattr(member, "__func__", member)
        if name.startswith("_") or name in fields or (name == "step" and kind.__name__ not in ("Stage", "Game")):
            continue
        if inspect.isfunction(member):
            yield signature(f".{name}", member), member.__doc__
        elif isinstance(member, property) or hasattr(member, "func"):
            yield f".{name}", member.__doc__


def adapter(path):
    """From the source, as the engine may not be installed."""
    tree = ast.parse(path.read_text(encoding="utf-8"))
    values = {ast.unparse(node.targets[0]): node.value for node in tree.body if isinstance(node, ast.Assign)}
    yield f"## camrig.adapters.{path.stem}\n\n{ast.get_docstring(tree)} `AXES` is `{ast.unparse(values['AXES'])}`."
    for node in tree.body:
        if isinstance(node, ast.FunctionDef) and node.name in ast.literal_eval(values["__all__"]):
            for argument in ast.walk(node.args):
                argument.annotation = None
            arguments = re.sub(r"\b_[A-Z_]+\b", lambda name: ast.unparse(values[name[0]]), ast.unparse(node.args))
            yield f"### {path.stem}.{node.name}\n\n`{node.name}({arguments})`\n\n{listed(ast.get_docstring(node))}"


def page():
    parts = ["# Reference\n\nEvery public name. `python scripts/reference.py` writes this page from the code."]
    for module in (camrig, camrig.paths, camrig.scene, camrig.game, camrig.adapters):
        parts.append(f"## {module.__name__}")
        for name in module.__all__:
            thing = getattr(module, name)
            made = not getattr(thing, "_is_protocol", False) and name not in (
                "State",
                "Screen",
                "Canvas",
                "SceneCamera",
                "AttachedDirector",
                "Devices",
            )
            parts += [f"### {name}", f"`{signature(name, thing)}`" if made else "", prose(thing)]
            if isinstance(thing, type):
                rows = (
                    f"- `{call}`" + (f": {' '.join(words.split())}" if words else "") for call, words in members(thing)
                )
                parts.append("\n".join(rows))
    for path in sorted(Path(camrig.adapters.__file__).parent.glob("[a-z]*.py")):
        parts += adapter(path)
    return "\n\n".join(filter(None, parts)) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
