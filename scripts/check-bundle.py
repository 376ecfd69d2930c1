"""Checks the layout of a Proflens.app: check-bundle.py APP VERSION EXTENSION..."""

import pathlib
import plistlib
import struct
import sys

app, version, *extensions = sys.argv[1:]
contents = pathlib.Path(app, "Contents")
info = plistlib.loads((contents / "Info.plist").read_bytes())

assert info["CFBundlePackageType"] == "APPL"
assert info["CFBundleShortVersionString"] == info["CFBundleVersion"] == version
for name in info["CFBundleExecutable"], "proflens-cli":
    magic = (contents / "MacOS" / name).read_bytes()[:4]
    assert magic in (b"\xca\xfe\xba\xbe", b"\xcf\xfa\xed\xfe"), f"{name} is not a Mach-O program"
for name in "LICENSE.txt", "THIRD-PARTY-LICENSES.txt":
    assert (contents / "Resources" / name).stat().st_size > 0, name
for program in "proflens", "proflens-cli":
    for pattern in "man/man1/{}.1.gz", "bash-completion/completions/{}", "zsh/site-functions/_{}", "fish/vendor_completions.d/{}.fish":
        assert (contents / "Resources" / "share" / pattern.format(program)).stat().st_size > 0, pattern

icns = (contents / "Resources" / info["CFBundleIconFile"]).read_bytes()
assert struct.unpack_from(">4sI", icns) == (b"icns", len(icns))
at, widths = 8, {}
while at < len(icns):
    kind, length, signature, width = struct.unpack_from(">4sI4s12xI", icns, at)
    assert signature == b"\x89PNG", kind
    widths[kind] = width
    at += length
assert at == len(icns) and widths[b"ic07"] == 128 and widths[b"ic09"] == 512, widths

declared = {
    t["UTTypeIdentifier"]: t["UTTypeTagSpecification"]["public.filename-extension"]
    for t in info["UTImportedTypeDeclarations"]
}
ranks = {}
for document in info["CFBundleDocumentTypes"]:
    named = [e for t in document.get("LSItemContentTypes", []) for e in declared.get(t, [])]
    for extension in named + document.get("CFBundleTypeExtensions", []):
        ranks[extension] = document["LSHandlerRank"]
for extension in extensions + ["gz", "pb", "txt", "json"]:
    last = extension.rpartition(".")[2]  # all that macOS looks at
    if last in ("gz", "zst", "lz4", "pb", "txt", "json", "data"):
        want = "Alternate"
    else:
        want = "Default"
    assert ranks.get(last) == want, f".{extension} has the rank {ranks.get(last)}, not {want}"

print("The bundle's layout and Info.plist pass.")
