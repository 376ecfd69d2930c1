package view

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"proflens/engine/internal/query/frames"
	"proflens/engine/internal/query/owners"
	"proflens/engine/internal/store/index"
	"proflens/engine/internal/support/parallel"
	"proflens/internal/memo"
	"proflens/model"
)

// An originTable says where each line of an index comes from. A function is classified once for each binary that it occurs in.
type originTable struct {
	*codeTable
	// Both have an entry for each of the codeTable's lines. profilers marks the profiler's own functions.
	origins   []model.Origin
	profilers []bool
}

// owning is all that the origins depend on.
type owning struct {
	naming
	corrections string
}

// originTables are a catalog's classifiers and their results.
type originTables struct {
	classifiers memo.Cache[naming, *owners.Classifier]
	origins     memo.Cache[owning, *originTable]
}

// classifier returns the one for the catalog's names, and the tables in which its results may be kept.
func (c *Catalog) classifier(ctx context.Context, n naming) (*owners.Classifier, *originTables, error) {
	lines, err := c.distinctCode(ctx, n)
	if err != nil {
		return nil, nil, err
	}
	byNames := c.byNames.classifiers.Quick(n, func() *owners.Classifier { return owners.New(lines.all, lines.binaries) })
	if !byNames.NeedsKernelFunctions() {
		return byNames, &c.byNames, nil
	}
	return c.byStacks.classifiers.Quick(n, func() *owners.Classifier { return byNames.WithKernelFunctions(kernelFunctions(c.Index, lines)) }), &c.byStacks, nil
}

// kernelFunctions returns those that occur below an entry into the kernel, and never above one.
func kernelFunctions(x *index.Index, lines *codeTable) map[string]bool {
	below, above := make([]bool, len(lines.Lines)), make([]bool, len(lines.Lines))
	entersKernel := make([]bool, len(lines.Lines))
	for at := range entersKernel {
		entersKernel[at] = owners.EntersKernel(lines.code(at).Function)
	}
	for sample := range x.Samples() {
		marks := above
		for _, location := range slices.Backward(x.Stack(sample)) {
			for _, at := range slices.Backward(lines.OfLine[x.LineStarts[location]:x.LineStarts[location+1]]) {
				if entersKernel[at] {
					marks = below
				}
				marks[at] = true
			}
		}
	}
	functions := map[string]bool{}
	for at := range lines.Lines {
		if below[at] && !above[at] {
			functions[lines.code(at).Function] = true
		}
	}
	return functions
}

// Classifier returns what tells whose code the view's functions are, with the query's corrections.
func (v *View) Classifier(ctx context.Context) (*owners.Classifier, error) {
	classifier, _, err := v.Catalog.classifier(ctx, v.naming)
	if err != nil {
		return nil, err
	}
	return classifier.Corrected(v.Query.Mine, v.Query.NotMine), nil
}

func (v *View) originTable(ctx context.Context) (*originTable, error) {
	return v.Catalog.originTable(ctx, v.Query)
}

func (c *Catalog) originTable(ctx context.Context, q model.Query) (*originTable, error) {
	n := namingOf(q)
	classifier, tables, err := c.classifier(ctx, n)
	if err != nil {
		return nil, err
	}
	return tables.origins.Get(ctx, owning{n, fmt.Sprintf("%q %q", q.Mine, q.NotMine)}, func() (*originTable, error) {
		lines, err := c.distinctCode(ctx, n)
		if err != nil {
			return nil, err
		}
		const functionsPerGoroutine = 500
		t, corrected := originTable{codeTable: lines, profilers: make([]bool, len(lines.Lines))}, classifier.Corrected(q.Mine, q.NotMine)
		t.origins, err = parallel.Map(len(t.Lines), functionsPerGoroutine, func(i int) model.Origin {
			code := t.code(i)
			o := corrected.Origin(code)
			t.profilers[i] = owners.IsProfiler(code.Function)
			o.Package, o.Module = cmp.Or(c.newNames.Packages[o.Package], o.Package), cmp.Or(c.newNames.Modules[o.Module], o.Module)
			return o
		})
		return &t, err
	})
}

// FrameOrigins give each of a view's Frames its origin. One that holds code of several
// origins, as a module does, has that of the first in the order of model.Owners.
// A frame that the view made up, such as a tag root, has the zero Origin.
type FrameOrigins struct {
	// positions gives each frame its entry in recorded. The positions after the last of those continue in made.
	positions      []uint32
	recorded, made []model.Origin
	profilers      []bool // by position in recorded
}

// Of returns a frame's origin, which is not to be changed.
func (o *FrameOrigins) Of(frame uint32) *model.Origin {
	at := int(o.positions[frame])
	if at < len(o.recorded) {
		return &o.recorded[at]
	}
	return &o.made[at-len(o.recorded)]
}

// IsProfiler reports whether a frame's function is the profiler's own.
func (o *FrameOrigins) IsProfiler(frame uint32) bool {
	return int(o.positions[frame]) < len(o.profilers) && o.profilers[o.positions[frame]]
}

// Origins says where the code of each of the view's frames comes from.
func (v *View) Origins(ctx context.Context) (*FrameOrigins, error) {
	t, err := v.originTable(ctx)
	if err != nil {
		return nil, err
	}
	none := uint32(len(t.origins))
	o := &FrameOrigins{positions: slices.Repeat([]uint32{none}, len(v.Frames)), recorded: t.origins, profilers: t.profilers, made: []model.Origin{{}}}
	rank := func(at uint32) int { return slices.Index(model.Owners, t.origins[at].Owner) }
	for line, at := range t.OfLine {
		if have := &o.positions[v.frameOf[line]]; *have == none || *have != at && rank(at) < rank(*have) {
			*have = at
		}
	}
	for place, s := range v.standIns.all {
		o.positions[v.frameOf[len(t.OfLine)+firstStandInPlace+place]] = none + uint32(len(o.made))
		o.made = append(o.made, model.Origin{Package: s.name, Module: s.name, Owner: s.owner})
	}
	return o, nil
}

// CoveringNothing keeps, in place, those names of packages or modules that cover none of the view's code.
func (v *View) CoveringNothing(ctx context.Context, names []string) ([]string, error) {
	t, err := v.originTable(ctx)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(names, func(name string) bool {
		return slices.ContainsFunc(t.origins, func(o model.Origin) bool { return owners.Covers(name, o) })
	}), nil
}

// groupName returns the name of an origin's package or module.
func groupName(o *model.Origin, modules bool) string {
	if modules {
		return o.Module
	}
	return o.Package
}

// groupTable is the frame table whose frames are packages or modules.
func (v *View) groupTable(ctx context.Context) (frames.Table, error) {
	t, err := v.originTable(ctx)
	if err != nil {
		return frames.Table{}, err
	}
	groups, positions := []model.Frame{{Name: model.NoStack, Function: model.NoStack}}, map[string]uint32{}
	ofCode := make([]uint32, len(t.origins))
	for i := range t.origins {
		name := groupName(&t.origins[i], v.Granularity == model.Modules)
		if positions[name] == 0 {
			positions[name], groups = uint32(len(groups)), append(groups, model.Frame{Name: name, Function: name})
		}
		ofCode[i] = positions[name]
	}
	sorted, moved, err := frames.Sort(groups)
	if err != nil {
		return frames.Table{}, err
	}
	ofLine := make([]uint32, 0, len(t.OfLine)+1)
	for _, at := range t.OfLine {
		ofLine = append(ofLine, moved[ofCode[at]])
	}
	return frames.Table{Frames: sorted, OfLine: append(ofLine, moved[0])}, nil
}

// linesOfOrigin marks the lines whose origin passes a test, among all the lines of the view.
func (v *View) linesOfOrigin(ctx context.Context, test func(*model.Origin) bool) ([]bool, error) {
	t, err := v.originTable(ctx)
	if err != nil {
		return nil, err
	}
	passes := make([]bool, len(t.origins))
	for i := range t.origins {
		passes[i] = test(&t.origins[i])
	}
	lines := make([]bool, len(t.OfLine)+len(v.made))
	for line, at := range t.OfLine {
		lines[line] = passes[at]
	}
	return lines, nil
}

// matchGroup is match for a filter that names a package or a module.
func (v *View) matchGroup(ctx context.Context, f model.Filter) ([]bool, error) {
	lines, err := v.linesOfOrigin(ctx, func(o *model.Origin) bool { return groupName(o, f.Match == model.MatchModule) == f.Text })
	for i := 0; err == nil && i < len(v.made); i++ { // these are rows at any granularity
		lines[len(v.Catalog.Index.Lines)+i] = v.made[i].Function == f.Text
	}
	return lines, err
}

// regroup applies the filters that join frames. It follows nameFrames and filter.
func (v *View) regroup(ctx context.Context) error {
	if v.Granularity.IsGroup() {
		v.joinsRuns = func(uint32) bool { return true }
	}
	var joined []string
	for _, f := range v.Query.Filters {
		if f.Kind != model.Collapse && f.Kind != model.Inside {
			continue
		}
		if f.Match != model.MatchPackage && f.Match != model.MatchModule {
			return fmt.Errorf("%w: %s takes a package or a module", ErrQuery, f.Kind)
		}
		matched, err := v.match(ctx, f)
		if err != nil {
			return err
		}
		name := f.Text
		if f.Kind == model.Inside {
			name = model.Elsewhere
		}
		position, err := v.addFrames([]model.Frame{{Name: name, Function: name}})
		if err != nil {
			return err
		}
		for line, matches := range matched {
			if matches == (f.Kind == model.Collapse) {
				v.frameOf[line] = position[0]
			}
		}
		joined, v.regrouped = append(joined, name), true
	}
	if v.regrouped && v.joinsRuns == nil {
		v.joinsRuns = func(frame uint32) bool { return slices.Contains(joined, v.Frames[frame].Name) }
	}
	return nil
}

// withRunsJoined makes one frame of each run of a package or a module that calls itself. It works in place.
func (v *View) withRunsJoined(stack []uint32) []uint32 {
	if v.joinsRuns == nil {
		return stack
	}
	kept := stack[:0]
	for _, frame := range stack {
		if last := len(kept) - 1; last >= 0 && kept[last]&^Inlined == frame&^Inlined && v.joinsRuns(frame&^Inlined) {
			kept = kept[:last] // the outermost of a run says whether it is inlined
		}
		kept = append(kept, frame)
	}
	return kept
}

// Program names the profiled program.
func (c *Catalog) Program(ctx context.Context) (string, error) {
	n := namingOf(model.Query{})
	classifier, _, err := c.classifier(ctx, n)
	if err != nil {
		return "", err
	}
	lines, err := c.distinctCode(ctx, n)
	if err != nil {
		return "", err
	}
	return classifier.Program(lines.all), nil
}
