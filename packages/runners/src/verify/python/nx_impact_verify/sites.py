"""Finds what a module defines, and the places where a function can report that it got there."""

import ast
import copy
import hashlib
from typing import Iterator, NamedTuple, Optional

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


class Site(NamedTuple):
    name: str
    path: list
    role: str
    node: ast.AST
    is_static: bool = False


class Place(NamedTuple):
    """`index` is the position in a list that `field` of `parent` holds, or None if it holds the node itself."""

    node: ast.AST
    parent: ast.AST
    field: str
    index: Optional[int]


def sites_in(module: ast.Module) -> list:
    """A later definition of a name replaces an earlier one, as an implementation does its overloads."""
    return list({site.name: site for site in _sites(module.body, [])}.values())


def _sites(body: list, outer: list) -> Iterator[Site]:
    for node in body:
        if isinstance(node, FUNCTIONS):
            yield _function_site(node, outer)
        elif isinstance(node, ast.ClassDef):
            yield Site(".".join([*outer, node.name]), [*outer, node.name], "class", node)
            yield from _sites(node.body, [*outer, node.name])
        elif isinstance(node, (ast.Assign, ast.AnnAssign)):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            for name in (
                part.id
                for target in targets
                for part in ast.walk(target)
                if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store)
            ):
                role = "enclosed" if isinstance(node.value, ast.Lambda) else "value"
                yield Site(".".join([*outer, name]), [*outer, name], role, node)
        elif isinstance(node, (ast.If, ast.Try)):
            yield from _sites([*node.body, *node.orelse], outer)


def _function_site(node: ast.AST, outer: list) -> Site:
    path = [*outer, node.name]
    decorators = {ast.unparse(decorator).split(".")[-1] for decorator in node.decorator_list}
    if not outer:
        return Site(node.name, path, "function", node)
    if "setter" in decorators:
        return Site(".".join(path) + " (setter)", path, "setter", node)
    if "deleter" in decorators:
        return Site(".".join(path) + " (deleter)", path, "enclosed", node)
    is_getter = bool(decorators & {"property", "cached_property"})
    role = (
        "constructor" if node.name in ("__init__", "__post_init__") else "getter" if is_getter else "method"
    )
    return Site(".".join(path), path, role, node, bool(decorators & {"staticmethod", "classmethod"}))


def is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def places_in(parent: ast.AST) -> Iterator[Place]:
    """Every statement within a node and every branch of its expressions, the outer before the inner."""
    for field, value in ast.iter_fields(parent):
        if field in ("annotation", "returns", "decorator_list") or isinstance(
            value, (ast.arguments, ast.JoinedStr)
        ):
            continue
        for index, node in enumerate(value) if isinstance(value, list) else [(None, value)]:
            if not isinstance(node, ast.AST):
                continue
            if _is_probed(node, parent, field, index):
                yield Place(node, parent, field, index)
            yield from places_in(node)


def _is_probed(node: ast.AST, parent: ast.AST, field: str, index: Optional[int]) -> bool:
    if isinstance(node, ast.stmt):
        return not is_docstring(node)
    if isinstance(node, ast.Starred):
        return False
    if isinstance(parent, ast.BoolOp):
        return field == "values" and index != 0
    if isinstance(parent, (ast.ListComp, ast.SetComp, ast.GeneratorExp, ast.DictComp)):
        return field in ("elt", "value")
    return isinstance(parent, (ast.IfExp, ast.Lambda)) and field in ("body", "orelse")


def without_types(node: ast.AST) -> ast.AST:
    """A copy without what leaves behaviour alone: the annotations of functions, and docstrings."""
    bare = copy.deepcopy(node)
    for part in ast.walk(bare):
        if isinstance(part, ast.arg):
            part.annotation = None
        if isinstance(part, FUNCTIONS):
            part.returns = None
            for inner in ast.walk(part):
                if isinstance(inner, ast.AnnAssign):
                    inner.annotation = ast.Constant(None)
        if isinstance(part, (*FUNCTIONS, ast.ClassDef)):
            part.body = [each for each in part.body if not is_docstring(each)] or part.body
    return bare


def print_of(node: object, omit: frozenset = frozenset()) -> str:
    """Ignores layout and comments. The nodes in `omit` are left out."""

    def spell(part: object) -> object:
        if isinstance(part, list):
            return [spell(each) for each in part if not (isinstance(each, ast.AST) and each in omit)]
        if not isinstance(part, ast.AST):
            return part
        if part in omit or is_docstring(part):
            return ""
        return [type(part).__name__, *(spell(value) for _, value in ast.iter_fields(part))]

    return hashlib.sha1(ascii(spell(node)).encode()).hexdigest()[:16]
