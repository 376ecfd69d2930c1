package live

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"proflens/app/internal/document"
)

const timeInName = "2006-01-02-150405"

var (
	unsafeInHost = regexp.MustCompile(`[^\pL\pN_.+-]`)
	// captureName matches the names that stem and freeName give. A watch's folder has no extension.
	captureName = regexp.MustCompile(`^([^.].*)-([\w.]+)-(\d{4}-\d\d-\d\d-\d{6})(?:_(\d{1,8}))?(\.pb\.gz|\.trace|\.prof)?$`)
)

// stem starts the name of a capture's file, as in localhost+6060-heap-2026-03-01-142501.
// The name is all that is stored about a capture, and those of one watch sort by time.
func stem(o document.Origin, at time.Time) string {
	host := strings.NewReplacer(":", "+", "[", "", "]", "").Replace(o.Host) // Windows allows no colon
	host = unsafeInHost.ReplaceAllString(host, "_")
	if host == "" || host[0] == '.' {
		host = "_" + host // or the file would be hidden
	}
	return host + "-" + o.Kind + "-" + at.Format(timeInName)
}

// parseName describes the file or folder at a path, if it is named like a capture or a watch.
func parseName(path string, isFolder bool) (Stored, bool) {
	m := captureName.FindStringSubmatch(filepath.Base(path))
	if m == nil || isFolder != (m[5] == "") {
		return Stored{}, false
	}
	at, err := time.ParseInLocation(timeInName, m[3], time.Local)
	number, _ := strconv.Atoi(m[4])    // the first of a second has none
	at = at.Add(time.Duration(number)) // so that those of one second keep their order
	origin := document.Origin{Kind: m[2], Host: strings.ReplaceAll(m[1], "+", ":")}
	return Stored{Path: path, Origin: origin, Time: at, Extension: m[5]}, err == nil
}

// freeName returns a path in a folder that nothing has yet.
func freeName(dir, stem, extension string) string {
	path := filepath.Join(dir, stem+extension)
	for n := 2; ; n++ {
		if _, err := os.Lstat(path); err != nil {
			return path
		}
		path = filepath.Join(dir, fmt.Sprintf("%s_%d%s", stem, n, extension))
	}
}

// label names a capture or a watch for a menu. It stays the same while a watch grows, since a change would close the menu.
func label(o document.Origin, when string, isWatch bool) string {
	if isWatch {
		return fmt.Sprintf("%s from %s, watched from %s", o.Kind, o.Host, when)
	}
	return fmt.Sprintf("%s from %s at %s", o.Kind, o.Host, when)
}
