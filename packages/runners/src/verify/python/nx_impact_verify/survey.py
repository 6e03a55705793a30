"""Describes what a module defines, as the `Survey` of the TypeScript side."""

import ast
import math
import re
import symtable
import sys

from .effects import dotted_name, effect_of, imported_names, imports_in
from .sites import FUNCTIONS, Site, places_in, print_of, sites_in, without_types

PURE = set(
    "abs all any bool chr dict divmod enumerate filter float frozenset int isinstance len list map max min ord pow range "
    "repr reversed round set sorted staticmethod str sum tuple zip Exception ValueError TypeError KeyError".split()
)
READS_OUTSIDE = re.compile(r"^(environb?|getenvb?|open|read\w*|dotenv_values)$|Settings$")
NO_LITERALS = {"numbers": [], "strings": [], "patterns": []}
# Python 3.9 has no such list, and then its standard modules are judged as installed ones are.
STANDARD = getattr(sys, "stdlib_module_names", {"math", "re", "typing", "dataclasses", "enum", "collections"})


def survey(text: str) -> dict:
    module = without_types(ast.parse(text))
    imports = imports_in(module)
    sites = sites_in(module)
    defined = {*imports, *(site.name for site in sites)}
    enums = {
        site.name
        for site in sites
        if site.role == "class" and any("Enum" in ast.unparse(base) for base in site.node.bases)
    }
    pure = set() if "*" in imports else (PURE - defined) | enums
    imported = [
        {
            "name": name,
            "path": [name],
            "role": "import",
            "line": 1,
            "print": origin,
            "uses": [],
            "literals": NO_LITERALS,
            "probes": [],
        }
        for name, origin in imports.items()
    ]
    assigned = (
        node
        for node in ast.walk(module)
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
    )
    return {
        "definitions": [*imported, *(_define(site, imports, pure) for site in sites)],
        "privates": {node.attr: "" for node in assigned if node.attr.startswith("_")},
    }


def _define(site: Site, imports: dict, pure: set) -> dict:
    node = site.node
    # A class stands for the layout of its instances, and for what it takes to make one.
    methods = (
        [each for each in node.body if isinstance(each, FUNCTIONS) and "init__" not in each.name]
        if site.role == "class"
        else []
    )
    nodes = _walk(node, frozenset(methods))
    origins = imported_names(nodes, imports)
    definition = {
        "name": site.name,
        "path": site.path,
        "role": site.role,
        "isStatic": site.is_static,
        "line": node.lineno,
        "print": print_of(node, frozenset(methods)),
        "uses": _uses(nodes, site),
        "literals": _literals(nodes),
        "probes": [],
        "imports": sorted({name for name in origins if name.split(".")[0] not in STANDARD}),
        "readsOutside": any(READS_OUTSIDE.search(_last_name(each)) for each in nodes),
        "isState": site.role == "value",
    }
    effect = effect_of(nodes, imports)
    if effect:
        definition["effect"] = effect
    if not isinstance(node, FUNCTIONS):
        return definition
    return {**definition, "probes": _probes(site), "isSelfContained": _is_self_contained(site, nodes, pure)}


def _last_name(node: ast.AST) -> str:
    return getattr(node, "attr", None) or (node.id if isinstance(node, ast.Name) else "")


def _walk(node: ast.AST, omit: frozenset) -> list:
    children = (child for child in ast.iter_child_nodes(node) if child not in omit)
    return [node, *(part for child in children for part in _walk(child, omit))]


def _uses(nodes: list, site: Site) -> list:
    names = {".".join(name.split(".")[:2]) for name in map(dotted_name, nodes) if name}
    owner = ".".join(site.path[:-1])
    return sorted(
        owner + name[name.index(".") :] if name.startswith(("self.", "cls.")) else name for name in names
    )


def _literals(nodes: list) -> dict:
    values = [node.value for node in nodes if isinstance(node, ast.Constant)]
    numbers = [
        value
        for value in values
        if type(value) in (int, float) and abs(value) < 2**53 and math.isfinite(value)
    ]
    strings = [value for value in values if isinstance(value, str)]
    uses_patterns = any((dotted_name(node) or "").startswith("re.") for node in nodes)
    return {"numbers": numbers, "strings": strings, "patterns": strings if uses_patterns else []}


def _probes(site: Site) -> list:
    places = list(places_in(site.node))
    probed = frozenset(place.node for place in places)

    def describe(node: ast.AST, parent: ast.AST, field: str) -> dict:
        condition = print_of(getattr(parent, "test", None) or getattr(parent, "pattern", None))
        inner = probed - {node}
        return {
            "print": f"{condition} {field} {print_of(node, inner)}",
            "line": node.lineno,
            "endLine": node.end_lineno,
            "uses": _uses(_walk(node, inner), site),
        }

    return [describe(place.node, place.parent, place.field) for place in places]


def _is_self_contained(site: Site, nodes: list, pure: set) -> bool:
    arguments = site.node.args
    # A default that can change is state that outlives a call.
    defaults = [each for each in [*arguments.defaults, *arguments.kw_defaults] if each]
    has_state = any(not isinstance(each, (ast.Constant, ast.Attribute)) for each in defaults)
    if has_state or any(isinstance(node, (ast.Import, ast.ImportFrom)) for node in nodes):
        return False
    tables = [symtable.symtable(ast.unparse(site.node), "function", "exec")]
    outside = set()
    for table in tables:
        tables.extend(table.get_children())
        for symbol in table.get_symbols():
            if symbol.is_declared_global() or (
                symbol.is_referenced() and (symbol.is_global() or table is tables[0])
            ):
                outside.add(symbol.get_name())
    return outside <= pure
