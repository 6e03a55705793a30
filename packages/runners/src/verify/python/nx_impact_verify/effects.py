"""What a piece of code may do besides computing, as far as its text shows."""

import ast
import re
from typing import Optional

ACTING = re.compile(
    r"(subprocess|multiprocessing|socket|socketserver|ssl|smtplib|ftplib|imaplib|poplib|xmlrpc|sqlite3|dbm|shelve|ctypes"
    r"|tempfile|webbrowser|pty|mmap|signal|urllib\.request|http\.(client|server)|concurrent\.futures\.Process\w+"
    r"|asyncio\.(create_subprocess|open_|start_)\w+|shutil\.(copy|move|rm|make|unpack|chown)\w*"
    r"|os\.(system|popen|remove|unlink|rename|replace|mk|makedirs|rmdir|chmod|chown|chdir|kill|exec|spawn|posix_spawn"
    r"|fork|link|symlink|truncate|open|write|utime|startfile|_exit|abort)\w*)(?=\.|$)"
)
WRITING_METHODS = {
    "write_text",
    "write_bytes",
    "unlink",
    "mkdir",
    "touch",
    "rmdir",
    "symlink_to",
    "to_csv",
    "tofile",
}


def dotted_name(node: ast.AST) -> Optional[str]:
    if isinstance(node, ast.Attribute):
        owner = dotted_name(node.value)
        return owner and f"{owner}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else None


def imports_in(root: ast.AST) -> dict:
    """By local name, the dotted name that it stands for. A relative one starts with a dot."""
    found = {}
    for node in ast.walk(root):
        if isinstance(node, ast.Import):
            for alias in node.names:
                top = alias.name.split(".")[0]
                found[alias.asname or top] = alias.name if alias.asname else top
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                found[alias.asname or alias.name] = f"{'.' * node.level}{node.module or ''}.{alias.name}"
    return found


def imported_names(nodes: list, imports: dict) -> list:
    """The dotted names from other modules that these nodes use."""
    names = [name.partition(".") for name in map(dotted_name, nodes) if name]
    return [imports[top] + dot + rest for top, dot, rest in names if top in imports]


def effect_of(nodes: list, imports: dict) -> Optional[str]:
    for name in imported_names(nodes, imports):
        if ACTING.match(name):
            return f"uses {name}"
    for call in (node for node in nodes if isinstance(node, ast.Call)):
        name = call.func.attr if isinstance(call.func, ast.Attribute) else dotted_name(call.func)
        if name in WRITING_METHODS:
            return f"calls {name}"
        if name == "open" and _may_open_to_write(call):
            return "opens a file to write"
    return None


def _may_open_to_write(call: ast.Call) -> bool:
    # The mode is the first argument of a path's method, and the second of the function.
    is_method = (
        isinstance(call.func, ast.Attribute)
        and len(call.args) == 1
        and isinstance(call.args[0], ast.Constant)
    )
    modes = [
        *call.args[0 if is_method else 1 : 2],
        *(each.value for each in call.keywords if each.arg == "mode"),
    ]
    return any(
        not isinstance(mode, ast.Constant) or re.fullmatch(r"[bt]?([wax]|r[bt]?\+)[bt+]*", str(mode.value))
        for mode in modes
    )
