package edits

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"proflens/engine/internal/query/frames"
	"proflens/engine/internal/query/view"
	"proflens/engine/internal/report"
	"proflens/engine/internal/store/index"
	"proflens/model"
)

// A cost has a figure for each side, as recorded.
type cost [2]int64

func (c cost) plus(other cost) cost { return cost{c[0] + other[0], c[1] + other[1]} }

// A role is where a function stands to a finding.
type role int

const (
	subject role = iota
	callee
	caller
)

// A function is one that occurs in a finding's samples, with its cost in those.
type function struct {
	name  string
	role  role
	total cost
	// files has the costliest file of each side, and sites the cost in it.
	files [2]string
	sites [2]map[site]int64
}

// A site is a line, and the function that is called there. That is empty for the line's own cost.
type site struct {
	line   int
	callee string
}

// gather adds up the samples that hold a finding's function, but for those of another finding below it.
func gather(ctx context.Context, s report.Sides, f *model.Finding, all []model.Finding) ([]*function, error) {
	byName := map[string]*function{}
	for side, v := range s.Views {
		t, err := scan(ctx, v, f.Function, all)
		if err != nil {
			return nil, err
		}
		_, fileOf, err := v.Functions(ctx)
		if err != nil {
			return nil, err
		}
		type inFile struct {
			frame uint32
			file  string
		}
		sites, sums := map[inFile]map[site]int64{}, map[inFile]int64{}
		for p, sum := range t.places {
			key, at := inFile{p.frame, fileOf(p.function)}, site{line: int(p.line)}
			if p.callee != index.None {
				at.callee = v.Frames[p.callee].Name
			}
			if sites[key] == nil {
				sites[key] = map[site]int64{}
			}
			sites[key][at] += sum.value
			sums[key] += sum.value
		}
		// The costliest file of a function comes last, and so stays.
		for _, key := range slices.SortedFunc(maps.Keys(sums), func(a, b inFile) int { return cmp.Or(cmp.Compare(sums[a], sums[b]), cmp.Compare(a.file, b.file)) }) {
			name := v.Frames[key.frame].Name
			if byName[name] == nil {
				byName[name] = &function{name: name, role: caller}
			}
			fn := byName[name]
			fn.files[side], fn.sites[side], fn.total[side] = key.file, sites[key], t.frames[key.frame].value
			if name == f.Function {
				fn.role = subject
			} else if t.below[key.frame] {
				fn.role = callee
			}
		}
	}
	// The base may have run a function only outside the finding's samples.
	elsewhere, err := filesOf(ctx, s.Views[report.Base], func(name string) bool { return byName[name] != nil })
	for name, file := range elsewhere {
		byName[name].files[report.Base] = cmp.Or(byName[name].files[report.Base], file)
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b *function) int { return cmp.Compare(a.name, b.name) }), err
}

// A place is a site in the numbers of one view.
type place struct {
	frame, function, callee uint32
	line                    int64
}

// A sum counts each sample once.
type sum struct {
	value int64
	last  int // the sample that was counted last, plus one
}

func (s sum) with(c *view.Cursor) sum {
	if s.last == c.Sample+1 {
		return s
	}
	return sum{s.value + c.Value, c.Sample + 1}
}

// A tally is one side's part of gather. Frames and below are by frame.
type tally struct {
	places map[place]sum
	frames []sum
	below  []bool
}

func scan(ctx context.Context, v *view.View, name string, findings []model.Finding) (tally, error) {
	t := tally{map[place]sum{}, make([]sum, len(v.Frames)), make([]bool, len(v.Frames))}
	own, found := frames.Find(v.Frames, name)
	if !found {
		return t, nil
	}
	isFinding := make([]bool, len(v.Frames))
	for _, f := range findings {
		if frame, ok := frames.Find(v.Frames, f.Function); ok && f.Kind == model.OwnCode {
			isFinding[frame] = true
		}
	}
	var stack []view.Line
	_, err := v.ScanInOrder(ctx, func(c *view.Cursor) {
		for c.Next() {
			names := c.Frames()
			if at := slices.IndexFunc(names, func(frame uint32) bool { return isFinding[frame&^view.Inlined] }); at < 0 || names[at]&^view.Inlined != own {
				continue
			}
			stack = stack[:0]
			for _, location := range c.Locations() {
				stack = v.AppendLines(stack, location)
			}
			t.add(c, stack, own)
		}
	})
	return t, err
}

// add counts a sample, whose stack has the leaf first.
func (t *tally) add(c *view.Cursor, stack []view.Line, own uint32) {
	below := false
	for i, l := range slices.Backward(stack) {
		below = below || l.Frame == own
		if l.Function == index.None {
			continue
		}
		p := place{frame: l.Frame, function: l.Function, callee: index.None, line: l.Line.Line}
		if i > 0 {
			p.callee = stack[i-1].Frame
		}
		t.places[p], t.frames[l.Frame], t.below[l.Frame] = t.places[p].with(c), t.frames[l.Frame].with(c), t.below[l.Frame] || below
	}
}

// filesOf returns the file of each of some functions that a side has, whether or not it has a cost under the query.
func filesOf(ctx context.Context, v *view.View, wanted func(function string) bool) (map[string]string, error) {
	nameOf, fileOf, err := v.Functions(ctx)
	if err != nil {
		return nil, err
	}
	files := map[string]string{}
	for id := range uint32(len(v.Catalog.Index.Functions)) {
		if name := nameOf(id); wanted(name) {
			files[name] = max(files[name], fileOf(id))
		}
	}
	return files, nil
}

// builtApart reports whether the sides record a finding's frames under different paths, as
// when they were built in two folders or with two versions of a module.
func builtApart(ctx context.Context, s report.Sides, f *model.Finding) (bool, error) {
	var files [2]map[string]string
	for side, v := range s.Views {
		var err error
		if files[side], err = filesOf(ctx, v, func(name string) bool { return name == f.Function || slices.Contains(f.Chain, name) }); err != nil {
			return false, err
		}
	}
	for name, file := range files[report.Base] {
		if other := files[report.New][name]; other != "" && other != file {
			return true, nil
		}
	}
	return false, nil
}
