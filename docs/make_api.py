"""Prints docs/api.md from the docstrings of netprog's public names. `make api` runs it."""

import inspect
import re

import netprog

_INTRODUCTION = """# Python API

Written from the docstrings by `make api`. In the examples, `study` and `other_study` are simulated cohorts, and
`folder` is temporary. Every estimator has `fit(X, y)`, `predict(X)` and `score(X, y)`, and then a `signature_`.
"""


def entry(name: str, thing: object, level: str) -> str:
    """Its first paragraph as text, and the rest as it is laid out."""
    summary, _, rest = (inspect.getdoc(thing) or "").partition("\n\n")
    if inspect.isroutine(thing):
        name += f"({', '.join(own for own in inspect.signature(thing).parameters if own != 'self')})"
    return f"{level} `{name}`\n\n{summary}\n" + (f"\n```text\n{rest}\n```\n" if rest else "")


def own_methods(kind: type) -> list[str]:
    """Of the classes that hold data; an estimator's steps are not for users."""
    if hasattr(kind, "fit"):
        return ["predict_survival"] * hasattr(kind, "predict_survival")
    shown = ("apply", "from_estimator", "alone", "without", "model", "rows", "from_edges")
    return [name for name in shown if inspect.isroutine(getattr(kind, name, None))]


def reference() -> str:
    entries = [_INTRODUCTION]
    for name in sorted((name for name in netprog.__all__ if re.match("[A-Za-z]", name)), key=str.lower):
        entries.append(entry(name, thing := getattr(netprog, name), "##"))
        for method in own_methods(thing) if inspect.isclass(thing) else ():
            entries.append(entry(f"{name}.{method}", getattr(thing, method), "###"))
    return "\n".join(entries)


if __name__ == "__main__":
    print(reference(), end="")
