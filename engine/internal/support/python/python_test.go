package python

import (
	"strings"
	"testing"
)

func TestInLibrary(t *testing.T) {
	for file, want := range map[string]bool{
		"difflib.py": true, "json/encoder.py": true, `asyncio\events.py`: true, "pathlib.py": true, "pathlib/__init__.py": true,
		"app.py": false, "test.py": false, "logging.py": false, "shop/types.py": false, "./types.py": false, "/srv/json/a.py": false, "json/json.go": false,
	} {
		if InLibrary(file) != want {
			t.Errorf("%s: want %v", file, want)
		}
	}
}

func TestPaths(t *testing.T) {
	for given, want := range map[string]string{
		"encoder.py JSONEncoder.encode <module>, __init__.py dumps": "json/encoder.py json/__init__.py",
		"__init__.py dumps, parser.py Parser.parse":                 "__init__.py parser.py",
		"encoder.py JSONEncoder.default encode_order price":         "encoder.py",
		"heapq.py nlargest, ast.py <module>, types.py Order.total":  "heapq.py ast.py ./types.py",
	} {
		var files []File
		for file := range strings.SplitSeq(given, ",") {
			words := strings.Fields(file)
			files = append(files, File{words[0], words[1:]})
		}
		if got := strings.Join(Paths(files), " "); got != want {
			t.Errorf("%s: got %s, want %s", given, got, want)
		}
	}
}
