"""Prints library.txt: each file of this Python's standard library, with the functions and classes that it defines."""

import ast
import pathlib
import sys
import sysconfig

SKIPPED = {"antigravity", "idlelib", "test", "this", "turtledemo"}


def defined(node):
    for child in ast.iter_child_nodes(node):
        if isinstance(child, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            yield child.name
        elif isinstance(child, (ast.stmt, ast.ExceptHandler)):
            yield from defined(child)


root = pathlib.Path(sysconfig.get_path("stdlib"))
for file in sorted(root.rglob("*.py")):
    path = file.relative_to(root)
    if path.parts[0].removesuffix(".py") in sys.stdlib_module_names - SKIPPED and path.name != "__main__.py":
        names = sorted(set(defined(ast.parse(file.read_bytes()))))
        if names or len(path.parts) == 1:
            print(path.as_posix(), *names)
