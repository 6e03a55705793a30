"""Rewrites a module so that some of its functions report their calls and the code that they run."""

import ast

from .sites import FUNCTIONS, Site, is_docstring, places_in, sites_in

# A built-in that the harness defines. The underscores at its end keep a class from mangling it.
HOOK = "__nx_impact__"


def instrument(file: str, text: str, names: list) -> str:
    module = ast.parse(text)
    for site in sites_in(module):
        if site.name in names and isinstance(site.node, FUNCTIONS):
            identifier = f"{file}#{site.name}"
            _add_probes(site.node, identifier)
            _add_capture(site, identifier)
    return ast.unparse(ast.fix_missing_locations(module))


def _add_probes(function: ast.AST, identifier: str) -> None:
    # From the last to the first, so that an insertion moves no place that is still to come.
    for number, (node, parent, field, index) in reversed(list(enumerate(places_in(function)))):
        hit = ast.parse(f"{HOOK}.hit({identifier!r}, {number})").body[0]
        if isinstance(node, ast.stmt):
            getattr(parent, field).insert(index, hit)
            continue
        reporting = ast.BoolOp(ast.Or(), [hit.value, node])
        if index is None:
            setattr(parent, field, reporting)
        else:
            getattr(parent, field)[index] = reporting


def _add_capture(site: Site, identifier: str) -> None:
    function, arguments = site.node, site.node.args
    if function.name == "__post_init__":
        return
    positional = [each.arg for each in [*arguments.posonlyargs, *arguments.args]]
    is_bound = site.role != "function" and "staticmethod" not in map(ast.unparse, function.decorator_list)
    first = positional.pop(0) if is_bound and positional else "None"
    receiver = "None" if site.is_static or site.role == "constructor" else first
    args = [*positional, *([f"*{arguments.vararg.arg}"] if arguments.vararg else [])]
    keywords = [
        *(f"{each.arg!r}: {each.arg}" for each in arguments.kwonlyargs),
        *([f"**{arguments.kwarg.arg}"] if arguments.kwarg else []),
    ]
    call = f"{HOOK}.capture({identifier!r}, {receiver}, [{', '.join(args)}], {{{', '.join(keywords)}}})"
    function.body.insert(1 if is_docstring(function.body[0]) else 0, ast.parse(call).body[0])
