package names

import (
	"strings"

	"proflens/engine/internal/support/python"
)

// inPythonLibrary reports whether a file is in Python's standard library, by its whole path or a shortened one.
func inPythonLibrary(file string) bool {
	if _, rest, onWindows := strings.Cut(file, `\Lib\`); onWindows {
		return python.InLibrary(rest)
	}
	installed := strings.Contains(file, "/lib/python") || strings.Contains(file, "/lib64/python")
	return installed && !strings.Contains(file, "-packages/") || strings.HasPrefix(file, "<frozen ") || python.InLibrary(file)
}
