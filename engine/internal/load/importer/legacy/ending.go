package legacy

import (
	"bytes"
	"fmt"

	"github.com/google/pprof/profile"

	"proflens/internal/lazy"
	"proflens/internal/units"
)

var (
	// mapLine is a line of /proc/PID/maps up to its inode, and mapStart what any part of one starts with.
	mapLine  = lazy.Regexp(`^[[:xdigit:]]+-[[:xdigit:]]+ [rwxps-]{4} [[:xdigit:]]+ \S+ \d+`)
	mapStart = lazy.Regexp(`^[[:xdigit:]]+(?:-|$)`)
)

const cutLineWarning = "the file is cut off within its last line, which was left out"

// isPartial is given a last line that has no line end, and the line before it. Editors trim
// line ends too, so it reports only a line that shows itself to be the start of one.
func isPartial(line, before []byte) bool {
	switch {
	case bytes.Count(line, []byte("(")) > bytes.Count(line, []byte(")")):
		return true // Java's "function (File.java:12)"
	case mapLine().Match(before) && mapStart().Match(line):
		return !mapLine().Match(line)
	case !isSample(before):
		return false
	case !isSample(line):
		return len(bytes.Trim(line, "0123456789:[] ")) == 0
	}
	last := line[bytes.LastIndexByte(line, ' ')+1:]
	_, addresses, _ := bytes.Cut(before, []byte("@"))
	for address := range bytes.FieldsSeq(addresses) {
		if len(address) <= len(last) {
			return false
		}
	}
	return true
}

// checkJavaNames finds a cut in a Java profile, which ends in a list that names every frame.
func checkJavaNames(p *profile.Profile) []string {
	var nameless int64
	for _, l := range p.Location {
		if len(l.Line) == 0 {
			nameless++
		}
	}
	if nameless == 0 {
		return nil
	}
	return []string{fmt.Sprintf("the file is cut off: its list of names lacks %s of the %s frames", units.Count(nameless), units.Count(int64(len(p.Location))))}
}
