"""Changes that leave a file's syntax whole, and so reach the code behind its parser."""

import random
import re
import struct

import atheris

_NUMBER = re.compile(rb"-?\d+(?:\.\d+)?(?:e[-+]?\d+)?")
_VALUE = re.compile(rb'"[^"\n]*"|\[[^\[\]]*\]|\{[^{}]*\}|true|false|[a-zA-Z_]+')
_NUMBERS = b"0 1 2 3 -1 0.5 180 255 5121 1e-320 1e-99 1e-30 1e-9 1e9 1e30 3e38 1e99 -1e99 1e308 1e999".split()
_NUMBERS += [b"nan", b"NaN", b"inf", b"4294967295", b"9223372036854775808", b"9" * 400]
_VALUES = [
    b"[]",
    b"{}",
    b'""',
    b"null",
    b"true",
    b"false",
    b"[[]]",
    b'"a\\nb"',
    b'"\\ud800"',
    b'"\\u0000"',
    b"1979-05-27",
]
_WORDS = [struct.pack("<f", value) for value in (0, 1, 1e-45, 3e38, -3e38, float("inf"), float("nan"))]
_WORDS += [struct.pack("<I", value) for value in (1, 0x7F800001, 0x7FFFFFFF, 0xFFFFFFFF, 0x7FF00000, 0x7FE00000)]


def mutate(data: bytes, most: int, seed: int) -> bytes:
    rng = random.Random(seed)
    kind = rng.choice(["bytes", "bytes", "number", "number", "number", "value", "line", "word"])
    if kind == "line":
        lines = data[1:].split(b"\n")
        place = rng.randrange(len(lines))
        lines[place : place + rng.randrange(2)] = rng.choices(lines, k=rng.randrange(2))
        return (data[:1] + b"\n".join(lines))[:most]
    if kind == "word" and len(data) > 8:
        place = len(data) - 4 * rng.randrange(1, len(data) // 4)
        return data[:place] + rng.choice(_WORDS) + data[place + 4 :]
    if kind in ("number", "value") and (found := list((_NUMBER if kind == "number" else _VALUE).finditer(data, 1))):
        old = rng.choice(found)
        new = rng.choice(_NUMBERS if kind == "number" else [*_VALUES, *(each[0] for each in rng.choices(found, k=12))])
        return (data[: old.start()] + new + data[old.end() :])[:most]
    return atheris.Mutate(data, most)
