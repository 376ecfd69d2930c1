"""Profiles itself into the files named below, and prints what pstats reads from the first."""
import cProfile
import difflib
import json
import marshal
import profile
import pstats
import textwrap


class Reader:
    def run(self):
        return textwrap.wrap("lorem ipsum " * 200)


class Writer:
    def run(self, lines):
        return list(difflib.unified_diff(lines, lines[::2]))


def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)


def main():
    Writer().run(Reader().run())
    fib(10)


cProfile.run("main()", "out.prof")
profile.run("main()", "pure.prof")
stats = pstats.Stats("out.prof").stats
for version in range(marshal.version + 1):
    with open(f"version{version}.prof", "wb") as file:
        marshal.dump(stats, file, version)
print(json.dumps([
    {"File": file, "Line": line, "Name": name, "Calls": calls, "Flat": round(own * 1e9), "Cum": round(cum * 1e9)}
    for (file, line, name), (_, calls, own, cum, _) in stats.items()
]))
