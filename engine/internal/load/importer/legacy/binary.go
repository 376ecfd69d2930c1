// Package legacy reads the formats that came before pprof's protobuf, through
// pprof's own parsers. Those have no limits, so the input is checked first.
package legacy

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/google/pprof/profile"

	"proflens/engine/internal/load/importer/format"
	"proflens/engine/internal/load/limits"
	"proflens/engine/internal/support/memory"
)

// A layout is the size and byte order of the words in a binary CPU profile.
type layout struct {
	size  int
	order binary.ByteOrder
}

func (l layout) word(data []byte, i int) uint64 {
	if l.size == 4 {
		return uint64(l.order.Uint32(data[4*i:]))
	}
	return l.order.Uint64(data[8*i:])
}

const headerWords = 5

// layoutOf looks for the header: 0, 3, 0 for C++ or 1 for Java, the period, 0.
func layoutOf(data []byte) (layout, bool) {
	for _, l := range []layout{{4, binary.LittleEndian}, {4, binary.BigEndian}, {8, binary.LittleEndian}, {8, binary.BigEndian}} {
		if len(data) >= headerWords*l.size && l.word(data, 0) == 0 && l.word(data, 1) == 3 &&
			l.word(data, 2) <= 1 && l.word(data, 3) > 0 && l.word(data, 4) == 0 {
			return l, true
		}
	}
	return layout{}, false
}

// RecognizesBinary reports whether data starts like a gperftools or Java CPU profile.
func RecognizesBinary(head []byte) bool {
	if bytes.HasPrefix(head, []byte(symbolsStart)) {
		// The symbols may be longer than head. Then the profile is text, or is explained.
		_, head, _ = bytes.Cut(head, []byte(cpuStart))
	}
	_, ok := layoutOf(head)
	return ok
}

var errCutOff = errors.New("the CPU profile is cut off; gperftools completes it when the program exits normally or calls ProfilerStop")

// ReadBinary parses a binary CPU profile.
func ReadBinary(_ context.Context, input format.Input) (format.Output, error) {
	var out format.Output
	data, err := io.ReadAll(io.LimitReader(input.Stream, limits.LegacySize.Max+1))
	if err != nil {
		return out, fmt.Errorf("reading the CPU profile: %w", err)
	}
	if err := limits.LegacySize.Check(int64(len(data))); err != nil {
		return out, err
	}
	var symbols Symbols
	data = symbols.cut(data)
	l, ok := layoutOf(data)
	if !ok {
		return out, errCutOff
	}
	end, complete, err := l.scan(data)
	if err != nil {
		return out, err
	}
	if symbols.found && l.word(data, 3) == 1 {
		out.Profile = l.rewritten(data[:end])
		symbols.Apply(out.Profile)
		if !complete && end < len(data) {
			out.Warnings = []string{errCutOff.Error()}
		}
		return out, nil
	}
	if !complete {
		data, out.Warnings = data[:end], []string{errCutOff.Error()}
	}
	out.Profile, err = parse(data)
	if err != nil {
		return out, err
	}
	symbols.Apply(out.Profile)
	if isJava := l.word(data, 2) == 1; isJava && complete {
		out.Warnings = checkJavaNames(out.Profile)
	}
	return out, nil
}

// rewritten reads the samples that `pprof --raw` writes for a local profile of any kind. They have
// a period of 1 and no closing record, and their addresses and frames are already corrected.
func (l layout) rewritten(data []byte) *profile.Profile {
	count := &profile.ValueType{Type: "samples", Unit: "count"}
	p := &profile.Profile{SampleType: []*profile.ValueType{count}, PeriodType: count, Period: 1}
	locations := Locations{Profile: p}
	for at := headerWords; at < len(data)/l.size; {
		s := &profile.Sample{Value: []int64{int64(l.word(data, at))}}
		depth := int(l.word(data, at+1))
		for i := range depth {
			s.Location = append(s.Location, locations.At(l.word(data, at+2+i)))
		}
		p.Sample, at = append(p.Sample, s), at+2+depth
	}
	return p
}

// scan walks the samples, each a count, a depth and the addresses. It returns
// where the last whole one ends, and whether the closing record follows.
func (l layout) scan(data []byte) (end int, complete bool, err error) {
	at, words := headerWords, len(data)/l.size
	for samples := int64(1); at+2 <= words; samples++ {
		depth := l.word(data, at+1)
		if depth > uint64(words-at-2) {
			break
		}
		if depth == 1 && l.word(data, at) == 0 && l.word(data, at+2) == 0 {
			return at * l.size, true, nil
		}
		if err := errors.Join(limits.LegacySamples.Check(samples), limits.Depth.Check(int64(depth))); err != nil {
			return 0, false, err
		}
		at += 2 + int(depth)
	}
	return at * l.size, false, nil
}

func parse(data []byte) (p *profile.Profile, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			p, err = nil, fmt.Errorf("damaged legacy profile: %v", cause)
		}
	}()
	const bytesPerByte = 8 // the parser makes an object of each sample and address, and cannot be stopped
	if err := memory.Reserve(bytesPerByte * int64(len(data))); err != nil {
		return nil, err
	}
	p, err = profile.ParseData(data)
	if err != nil {
		return nil, fmt.Errorf("damaged legacy profile: %.200q", strings.TrimPrefix(err.Error(), "parsing profile: "))
	}
	CompleteNames(p, data)
	dropUnusedLocations(p)
	return p, nil
}

// dropUnusedLocations removes what the parser leaves of a leaf that the profiler wrote twice. Such an
// address is one byte before an instruction, and would make the right binary look like another build.
func dropUnusedLocations(p *profile.Profile) {
	used := make(map[*profile.Location]bool, len(p.Location))
	for _, s := range p.Sample {
		for _, l := range s.Location {
			used[l] = true
		}
	}
	p.Location = slices.DeleteFunc(p.Location, func(l *profile.Location) bool { return !used[l] })
}
