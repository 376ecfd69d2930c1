package perfscript

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"proflens/engine/internal/builder"
)

// A frameID is a position in frames.list.
type frameID uint32

// frames parses each distinct line of a call chain once, and resolves it once.
type frames struct {
	b     *builder.Builder
	known map[string]frameID
	list  []frame
	// alone is the location of a line that is one by itself, or 0 until it is needed.
	alone []uint32
	// groups are the locations made of several lines, by the lines' ids.
	groups map[string]uint32
	// grouped is set once a line has been seen that belongs with another.
	grouped bool

	stack []uint32
	key   []byte
}

func newFrames(b *builder.Builder) *frames {
	return &frames{b: b, known: map[string]frameID{}, groups: map[string]uint32{}}
}

func (fs *frames) add(line []byte) (frameID, bool) {
	if id, ok := fs.known[string(line)]; ok {
		return id, true
	}
	f, ok := parseFrame(line)
	if !ok {
		return 0, false
	}
	id := frameID(len(fs.list))
	fs.known[string(line)] = id
	fs.list, fs.alone = append(fs.list, f), append(fs.alone, 0)
	fs.grouped = fs.grouped || f.inlined || f.source
	return id, true
}

// locate returns the locations of a call chain, valid until the next call.
func (fs *frames) locate(chain []frameID) []uint32 {
	fs.stack = fs.stack[:0]
	for len(chain) > 0 {
		n := 1
		if fs.grouped {
			n = fs.groupLength(chain)
		}
		fs.stack, chain = append(fs.stack, fs.location(chain[:n])), chain[n:]
	}
	return fs.stack
}

// groupLength counts the lines that describe the first address: its inlined
// functions, the function that holds them, and the source line of each.
func (fs *frames) groupLength(chain []frameID) int {
	first := &fs.list[chain[0]]
	inlined := first.inlined
	for n := 1; n < len(chain); n++ {
		f := &fs.list[chain[n]]
		if !f.source && (!inlined || f.address != first.address) {
			return n
		}
		inlined = f.inlined || f.source && inlined
	}
	return len(chain)
}

func (fs *frames) location(group []frameID) uint32 {
	if len(group) == 1 {
		if fs.alone[group[0]] == 0 {
			fs.alone[group[0]] = fs.resolve(group)
		}
		return fs.alone[group[0]]
	}
	fs.key = fs.key[:0]
	for _, id := range group {
		fs.key = binary.LittleEndian.AppendUint32(fs.key, uint32(id))
	}
	location, ok := fs.groups[string(fs.key)]
	if !ok {
		location = fs.resolve(group)
		fs.groups[string(fs.key)] = location
	}
	return location
}

func (fs *frames) resolve(group []frameID) uint32 {
	var l builder.Location
	for i, id := range group {
		f := fs.list[id]
		if f.source {
			continue
		}
		l.Address = f.address
		if f.binary != "" {
			// The text does not say where the binary was loaded, so its addresses must not be symbolized again.
			l.Mapping = fs.b.Mapping(builder.Mapping{File: f.binary, Limit: math.MaxUint64, HasFunctions: true})
		}
		var source frame
		if i+1 < len(group) && fs.list[group[i+1]].source {
			source = fs.list[group[i+1]]
		}
		for _, name := range slices.Backward(f.functions()) {
			function := fs.b.Function(builder.Function{Name: name, SystemName: name, File: source.file})
			l.Lines = append(l.Lines, builder.Line{Function: function, Line: source.line})
		}
	}
	return fs.b.Location(l)
}

// functions returns the names in a symbol, outermost first. A JVM's perf map
// joins inlined methods with arrows, which elsewhere are C++'s operator->.
func (f frame) functions() []string {
	switch {
	case f.symbol == "":
		return nil
	case strings.HasSuffix(f.binary, ".map"):
		return strings.Split(f.symbol, "->")
	}
	return []string{f.symbol}
}
