package legacy

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/google/pprof/profile"

	"proflens/internal/lazy"
)

const (
	symbolsStart = "--- symbol"
	cpuStart     = "\n---\n--- profile\n"
)

var (
	symbolLine  = lazy.Regexp(`^0x([[:xdigit:]]{1,16})(?:\s+(.*))?$`)
	sectionLine = lazy.Regexp(`^---(?: (?:heap|growth|contention|profile))?$`)
	// These tools tell functions of one name apart by their addresses, which change with every build.
	startAddress = lazy.Regexp(`<[[:xdigit:]]{8}(?:[[:xdigit:]]{8})?>$`)
)

// Symbols are the names that `pprof --raw` and `jeprof --raw` put above a profile:
//
//	--- symbol
//	binary=/opt/server
//	0x401010 caller--inlined
//	---
//	--- heap
type Symbols struct {
	found  bool
	binary string
	names  map[uint64]string
}

// Read takes a line above the profile, and reports whether it belongs to the symbols.
func (s *Symbols) Read(line []byte) bool {
	if string(line) == symbolsStart {
		s.found, s.names = true, map[uint64]string{}
		return true
	}
	if !s.found {
		return false
	}
	if m := symbolLine().FindSubmatch(line); m != nil {
		address, _ := strconv.ParseUint(string(m[1]), 16, 64) // 16 digits at most
		s.names[address] = startAddress().ReplaceAllString(string(m[2]), "")
		return true
	}
	if binary, ok := bytes.CutPrefix(line, []byte("binary=")); ok {
		s.binary = string(binary)
		return true
	}
	return sectionLine().Match(line)
}

// cut reads the symbols above a binary profile, if it has any, and returns the profile.
func (s *Symbols) cut(data []byte) []byte {
	if !bytes.HasPrefix(data, []byte(symbolsStart)) {
		return data
	}
	text, rest, _ := bytes.Cut(data, []byte(cpuStart))
	for line := range bytes.Lines(text) {
		s.Read(bytes.TrimSpace(line))
	}
	return rest
}

// Apply names the locations that have no name.
func (s *Symbols) Apply(p *profile.Profile) {
	if len(p.Mapping) == 1 && p.Mapping[0].File == "" {
		p.Mapping[0].File = s.binary
	}
	functions := map[string]*profile.Function{}
	for _, l := range p.Location {
		// A return address was moved back into its call, and either may be the one listed.
		names, ok := s.names[l.Address]
		if !ok {
			names = s.names[l.Address+1]
		}
		if names == "" || strings.HasPrefix(names, "0x") || len(l.Line) > 0 {
			continue
		}
		for _, name := range slices.Backward(splitInlined(names)) {
			if functions[name] == nil {
				functions[name] = &profile.Function{ID: uint64(len(p.Function) + 1), Name: name, SystemName: name}
				p.Function = append(p.Function, functions[name])
			}
			l.Line = append(l.Line, profile.Line{Function: functions[name]})
		}
	}
}

// splitInlined returns a function and those inlined into it, outermost first.
func splitInlined(names string) []string {
	var list []string
	for name := range strings.SplitSeq(names, "--") {
		if last := len(list) - 1; last >= 0 && strings.HasSuffix(list[last], "operator") {
			list[last] += "--" + name
		} else {
			list = append(list, name)
		}
	}
	return list
}

// Locations gives a profile one location for each address.
type Locations struct {
	Profile *profile.Profile
	known   map[uint64]*profile.Location
}

// At finds or adds a location.
func (ls *Locations) At(address uint64) *profile.Location {
	if ls.known == nil {
		ls.known = map[uint64]*profile.Location{}
	}
	l := ls.known[address]
	if l == nil {
		l = &profile.Location{ID: uint64(len(ls.known) + 1), Address: address}
		ls.known[address] = l
		ls.Profile.Location = append(ls.Profile.Location, l)
	}
	return l
}
