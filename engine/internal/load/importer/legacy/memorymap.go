package legacy

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/google/pprof/profile"

	"proflens/internal/lazy"
)

// spacedName matches a line of /proc/PID/maps with code whose name has a space.
var spacedName = lazy.Regexp(`^\s*([[:xdigit:]]+)-[[:xdigit:]]+ r.x. [[:xdigit:]]+ \S+ \d+ +\S+( .*\S)\s*$`)

// CompleteNames gives the mappings the rest of their names in a memory map, which pprof's parser ends at the first space.
// That loses the folder "My Programs", and the mark " (deleted)" of a binary that was rebuilt while it ran.
func CompleteNames(p *profile.Profile, memoryMap []byte) {
	starts, rests := []uint64{}, map[uint64]string{}
	for line := range bytes.Lines(memoryMap) {
		if !bytes.Contains(line, []byte("xp ")) {
			continue
		}
		match := spacedName().FindSubmatch(line)
		if match == nil {
			continue
		}
		start, _ := strconv.ParseUint(string(match[1]), 16, 64) // the parser has left out a line with more digits
		starts, rests[start] = append(starts, start), string(match[2])
	}
	slices.Sort(starts)
	for _, m := range p.Mapping {
		// The parser joins adjacent mappings, and moves some starts down.
		if at, _ := slices.BinarySearch(starts, m.Start); at < len(starts) && starts[at] < m.Limit && m.File != "" {
			m.File += rests[starts[at]]
		}
	}
}
