package symbols_test

import (
	"bytes"
	"debug/elf"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"proflens/engine/internal/symbols"
	"proflens/engine/internal/symbols/objfile"
	"proflens/engine/internal/symbols/region"
	"proflens/engine/internal/symbols/symtab"
	"proflens/fixtures"
	"proflens/model"
)

func parse(path string) *objfile.File {
	data := must(os.ReadFile(path))
	return must(objfile.Parse(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))))[0]
}

// sweep returns a profile with a sample at every step'th byte of the functions
// whose names hold one of the words, mapped as the system's loader would.
func sweep(path string, step uint64, words ...string) *profile.Profile {
	file := parse(path)
	m := &profile.Mapping{ID: 1, File: path, BuildID: file.ID(), Start: 0x7f00_0000_0000, Limit: 0x7f00_1000_0000}
	slide := m.Start - file.Layout.Base
	if segments := file.Layout.Segments; len(segments) > 0 {
		const page = 4095
		ef := must(elf.Open(path))
		defer ef.Close()
		if ef.Type == elf.ET_EXEC {
			slide = 0
		}
		s := segments[0]
		m.Start, m.Limit, m.Offset = (slide+s.Addr)&^page, (slide+s.Addr+s.Size+page)&^page, s.Offset&^page
	}
	p := &profile.Profile{SampleType: []*profile.ValueType{{Type: "samples", Unit: "count"}}, Mapping: []*profile.Mapping{m}}
	all := must(file.Symbols())
	table := symtab.New(file.Layout, 0, all)
	text := file.Section("text")
	for addr := text.Addr; text.Holds(addr); addr += step {
		frames := table.Frames(addr)
		for _, word := range words {
			if frames != nil && strings.Contains(frames[0].Function, word) {
				l := &profile.Location{ID: uint64(len(p.Location) + 1), Mapping: m, Address: addr + slide}
				p.Location = append(p.Location, l)
				p.Sample = append(p.Sample, &profile.Sample{Location: []*profile.Location{l}, Value: []int64{1}})
				break
			}
		}
	}
	if len(p.Location) == 0 {
		panic(fmt.Sprintf("%s has none of %q", path, words))
	}
	return p
}

func request(p *profile.Profile, paths ...string) symbols.Request {
	r := symbols.Request{Paths: paths}
	for _, m := range p.Mapping {
		r.Mappings = append(r.Mappings, symbols.Mapping{
			Mapping:    model.Mapping{File: m.File, BuildID: m.BuildID, Start: m.Start, Limit: m.Limit, Offset: m.Offset},
			Symbolized: m.HasFunctions,
		})
	}
	for _, l := range p.Location {
		location := symbols.Location{Address: l.Address, Mapping: region.None}
		if l.Mapping != nil {
			location.Mapping = uint32(l.Mapping.ID - 1)
		}
		r.Locations = append(r.Locations, location)
	}
	return r
}

// An outcome has a line for each location, such as "work main.go:16 > mix main.go:10".
type outcome struct {
	stacks   []string
	binaries []model.Binary
}

func resolve(t testing.TB, r symbols.Request) outcome {
	t.Helper()
	result, err := symbols.Resolve(t.Context(), r)
	if err != nil {
		t.Fatal(err)
	}
	o := outcome{binaries: result.Binaries}
	for _, frames := range result.Frames {
		o.stacks = append(o.stacks, describe(frames))
	}
	return o
}

func describe(frames []symtab.Frame) (text string) {
	for _, f := range frames {
		if f.Line > 0 {
			f.Function += fmt.Sprintf(" %s:%d", filepath.Base(f.File), f.Line)
		}
		text = f.Function + " > " + text
	}
	return strings.TrimSuffix(text, " > ")
}

// same fails unless every location has the frames that it has in want, and there is no problem.
func (o outcome) same(t testing.TB, want outcome) {
	t.Helper()
	o.problem(t, "")
	wrong := 0
	for i := range want.stacks {
		if o.stacks[i] != want.stacks[i] || o.stacks[i] == "" {
			wrong++
			if wrong <= 3 {
				t.Errorf("location %d:\n got %s\nwant %s", i, o.stacks[i], want.stacks[i])
			}
		}
	}
	if wrong > 3 {
		t.Errorf("%d of %d locations differ", wrong, len(want.stacks))
	}
}

func (o outcome) has(t testing.TB, stack string) {
	t.Helper()
	for _, got := range o.stacks {
		if got == stack {
			return
		}
	}
	t.Errorf("no location is %q; the first is %q, from %+v", stack, o.stacks[0], o.binaries)
}

// problem fails unless the first binary's problem holds the words, or for none, is empty.
func (o outcome) problem(t testing.TB, words string) {
	t.Helper()
	if got := o.binaries[0].Problem; !strings.Contains(got, words) || words == "" && got != "" {
		t.Errorf("the problem is %q, want %q", got, words)
	}
}

// bare fails unless nothing was named, for the given reason.
func (o outcome) bare(t testing.TB, reason string) {
	t.Helper()
	o.problem(t, reason)
	if names := strings.Join(o.stacks, ""); names != "" || o.binaries[0].Source != "" {
		t.Errorf("%q gave the names %.100s", o.binaries[0].Source, names)
	}
}

// pprofWith returns pprof, and an environment in which it finds only the given symbolizer.
func pprofWith(t testing.TB, symbolizer string) (program string, env []string) {
	t.Helper()
	tools := t.TempDir()
	for _, tool := range []string{symbolizer, "nm"} {
		if err := os.Symlink(need(t, tool), filepath.Join(tools, tool)); err != nil {
			t.Fatal(err)
		}
	}
	program = string(bytes.TrimSpace(run(t, "", nil, "go", "tool", "-n", "github.com/google/pprof")))
	return program, []string{"PATH=" + tools, "PPROF_TMPDIR=" + tools}
}

func save(t testing.TB, p *profile.Profile) string {
	t.Helper()
	return write(t, filepath.Join(t.TempDir(), "profile.pb"), fixtures.Bytes(p))
}

// byPprof returns what pprof and addr2line make of the locations.
func byPprof(t testing.TB, p *profile.Profile) outcome {
	t.Helper()
	pprof, env := pprofWith(t, "addr2line")
	theirs := must(profile.ParseData(run(t, "", env, pprof, "-proto", "-symbolize=local", save(t, p))))
	stacks := map[uint64]string{}
	for _, l := range theirs.Location {
		var frames []symtab.Frame
		for _, line := range l.Line {
			frames = append(frames, symtab.Frame{Function: line.Function.SystemName, File: line.Function.Filename, Line: line.Line})
		}
		stacks[l.Address] = describe(frames)
	}
	var o outcome
	for _, l := range p.Location {
		o.stacks = append(o.stacks, stacks[l.Address])
	}
	return o
}
