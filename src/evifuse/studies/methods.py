"""Resolve a ``methods`` parameter: built-in names, and the user's own code."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from evifuse.errors import InputError, unknown
from evifuse.execution.user_code import UserCode, is_user_code, load_user_code

Method = str | UserCode


def resolve(
    names: Sequence[str], known: Collection[str], default: Sequence[str]
) -> dict[str, Method]:
    """Methods by their label. Naming only your own adds them to the default ones."""
    if all(map(is_user_code, names)):
        names = [*default, *names]
    methods: dict[str, Method] = {}
    for name in names:
        if not is_user_code(name):
            if name not in known:
                raise unknown("method", name, [*known, "FILE.py:NAME"])
            methods[name] = name
            continue
        code = load_user_code(name)
        if code.name in methods or code.name in known:
            raise InputError(f"method {name!r}: another method is called {code.name!r}; rename it")
        methods[code.name] = code
    return methods
