package source

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"proflens/engine/internal/query/names"
	"proflens/engine/internal/query/view"
	"proflens/engine/internal/report/assembly"
	"proflens/engine/internal/report/source/code"
	"proflens/engine/internal/store/index"
	"proflens/model"
)

// Evidence is what one side's profile tells of a source file that it ran.
type evidence struct {
	// builds are the ids of the binaries with code from the file; "" for one without.
	builds map[string]bool
	// mapping is one of those binaries, or index.None.
	mapping uint32
	// functions are by their names in the view.
	functions map[string]*function
	// lines reads all samples and the binary, so it is asked only about a text that is in doubt.
	lines func() lineEvidence
}

// A function has the lines where it starts, several if it stands for overloads, and all places that were recorded in it.
type function struct {
	// recorded is its name in its own profile, whatever the query or the other side make of it. word is that in the source.
	recorded, word string
	starts, places map[position]bool
}

func readEvidence(ctx context.Context, v *view.View, run Run, holds func(function, file string) bool) (*evidence, error) {
	nameOf, fileOf, err := v.Functions(ctx)
	if err != nil {
		return nil, err
	}
	x := v.Catalog.Index
	e := &evidence{builds: map[string]bool{}, mapping: index.None, functions: map[string]*function{}}
	inFile := make([]bool, len(x.Functions))
	for id := range uint32(len(inFile)) {
		inFile[id] = holds(nameOf(id), fileOf(id))
	}
	byID := make([]*function, len(x.Functions))
	var addressed []uint32
	for location, where := range x.Locations {
		for _, l := range x.LinesOf(uint32(location)) {
			if l.Function == index.None || !inFile[l.Function] {
				continue
			}
			build := ""
			if where.Mapping != index.None {
				build, e.mapping = x.String(x.Mappings[where.Mapping].BuildID), where.Mapping
			}
			e.builds[build] = true
			if where.Address != 0 {
				addressed = append(addressed, uint32(location))
			}
			name := nameOf(l.Function)
			if e.functions[name] == nil {
				recorded := recordedName(x, l.Function)
				e.functions[name] = &function{recorded, code.NameOf(recorded), map[position]bool{}, map[position]bool{}}
			}
			f := e.functions[name]
			byID[l.Function] = f
			if start := x.Functions[l.Function].StartLine; start > 0 {
				f.starts[position{line: int(start)}] = true
			}
			if l.Line > 0 {
				f.places[position{line: int(l.Line), column: int(l.Column)}] = true
			}
		}
	}
	e.lines = sync.OnceValue(func() lineEvidence {
		known := readSamples(x, v.Column.Position, byID)
		known.addInstructions(x, byID, run.Disassemble(ctx, assembly.At(x, slices.Compact(addressed))))
		return known
	})
	return e, nil
}

func recordedName(x *index.Index, id uint32) string {
	f := x.Functions[id]
	return names.Demangled(cmp.Or(x.String(f.Name), x.String(f.SystemName)), model.DemangleDefault)
}

func (e *evidence) identified() bool { return len(e.builds) > 0 && !e.builds[""] }

// isSameBuild and isOtherBuild are both false where a binary has no build id.
func (e *evidence) isSameBuild(other *evidence) bool {
	return e.identified() && maps.Equal(e.builds, other.builds)
}

func (e *evidence) isOtherBuild(other *evidence) bool {
	return e.identified() && other.identified() && !maps.Equal(e.builds, other.builds)
}

// buildID is that of any binary with code from the file.
func (e *evidence) buildID() string {
	return slices.Max(append(slices.Collect(maps.Keys(e.builds)), ""))
}

// inOrder returns the functions from the top of the file down.
func (e *evidence) inOrder() []*function {
	return slices.SortedFunc(maps.Values(e.functions), func(a, b *function) int {
		return cmp.Or(slices.Compare(linesOf(a.places), linesOf(b.places)), cmp.Compare(a.recorded, b.recorded))
	})
}

// linesOf returns the lines of some positions, in order.
func linesOf(positions map[position]bool) (lines []int) {
	for p := range positions {
		lines = append(lines, p.line)
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// body returns the lines of a function in a text that fits, with all that were recorded in it.
func (f *function) body(text code.Text) code.Span {
	starts := linesOf(f.starts)
	lines := slices.DeleteFunc(slices.Concat(starts, linesOf(f.places)), func(n int) bool { return n > len(text.Lines) })
	if len(lines) == 0 {
		return code.Span{First: 1}
	}
	body := code.Span{First: slices.Min(lines), Last: slices.Max(lines)}
	for n := body.First; len(starts) == 0 && n > 0; n = text.Header(n) {
		if text.Calls(n, f.word) && text.BlockEnd(n) >= body.Last {
			starts, body.First = []int{n}, n
		}
	}
	for _, start := range starts {
		body.Last = max(body.Last, min(text.BlockEnd(start), len(text.Lines)))
	}
	// Whether a sample fell on the closing brace is chance, and would show as an edit.
	if closing := body.Last + 1; strings.TrimSpace(text.Line(closing)) == "}" && text.Indent(closing) == text.Indent(body.First) {
		body.Last = closing
	}
	return body
}
