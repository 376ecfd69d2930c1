package verdict

import (
	"context"
	"fmt"
	"slices"

	"proflens/engine/internal/compare/noise"
	"proflens/engine/internal/compare/sampling"
	"proflens/engine/internal/query/owners"
	"proflens/engine/internal/query/view"
	"proflens/engine/internal/report"
	"proflens/model"
)

// Input is a comparison under one query.
type Input struct {
	Table *report.Joined
	// Classifier tells the program's functions from the runtime's and the libraries'.
	Classifier *owners.Classifier
	// Runs are the files of each side. If a side has just one, its view is the one that the table was made from.
	Runs [2][]Run
	Work model.Work
	// OnlyCounting assumes Poisson noise alone. It is for a caller that already knows of a change and only needs its name.
	OnlyCounting bool
	// AsMeasured treats the sides as snapshots, which are never scaled, whatever their sample type.
	AsMeasured bool
	// Allocated returns how much more a frame has allocated on the new side. It is nil unless the values are memory in use.
	Allocated func(name string) (int64, error)
}

// A Run is one file of a side.
type Run struct {
	View   *view.View
	Counts sampling.Counts
	Info   model.Info
}

// A Calibration is the scale and the noise of two unfiltered sides. They are reused under every
// filter, because a scale estimated from a view of one regressed function would cancel the regression.
type Calibration struct {
	// Whole is the verdict without filters.
	Whole model.Verdict

	assumptions
	scale   scale
	scaling model.Scaling
	noise   noise.Model
	tests   int
	// typicalWeight is the weight of a typical sample, as from noise.Tally.Weight.
	typicalWeight float64
	// benchmarks holds the factor that brings each benchmark to the common scale, as from evidence.findBenchmarks.
	benchmarks []float64
	// labels holds each record's labels, by side, run and position.
	labels [2][][]recordLabels
	// shared lists the functions that both sides have, in order of name.
	shared []string
	traits map[string]functionTraits
	// renamed gives the new name of each function that the base side has under another.
	renamed map[string]string
}

// recordLabels say which benchmark and which finding of Calibration.Whole a record belongs
// to. Each is a position plus one, or 0 for none.
type recordLabels struct{ benchmark, finding uint16 }

// Calibrate examines an unfiltered comparison by function. The counts are those of each side's runs taken together.
func Calibrate(ctx context.Context, in Input, counts [2]sampling.Counts) (*Calibration, error) {
	c := &Calibration{assumptions: newAssumptions(in, counts)}
	e, err := c.read(ctx, in, nil)
	if err != nil {
		return nil, err
	}
	c.benchmarks = e.findBenchmarks()
	e.equalizeBenchmarks(c.benchmarks)
	c.scale = e.findScale()

	homes := e.homeBenchmarks(len(c.benchmarks))
	e.spreads = e.measureSpreads(homes, len(c.benchmarks))
	c.noise = e.fitNoise(ctx, c.scale)
	c.scaling, c.tests, c.typicalWeight = e.scaling(c.scale, c.noise), e.countTests(), e.whole.all.Weight()

	s := e.newSearch(c.noise)
	var causes []cause
	if c.isTestable(in.Table.Header) {
		causes = s.takeAll(ctx)
	}
	o, err := c.conclude(s, causes)
	if err != nil {
		return nil, err
	}
	c.Whole = o.Verdict
	c.remember(o, homes)
	return c, ctx.Err()
}

// Examine returns the verdict under any query of the same sample type.
func (c *Calibration) Examine(ctx context.Context, in Input) (model.Verdict, error) {
	e, err := c.read(ctx, in, c)
	if err != nil {
		return model.Verdict{}, err
	}
	for i := range e.records {
		e.records[i].benchmark = c.labelsOf(in, &e.records[i]).benchmark
	}
	e.equalizeBenchmarks(c.benchmarks)
	e.spreads = e.measureSpreads(e.homeBenchmarks(len(c.benchmarks)), len(c.benchmarks))

	s := e.newSearch(c.noise)
	causes := c.findingsInView(s)
	if c.isTestable(in.Table.Header) && c.movedFunctionInView(e) == "" {
		causes = append(causes, s.takeAll(ctx)...)
	}
	o, err := c.conclude(s, causes)
	if err != nil {
		return model.Verdict{}, err
	}
	return o.Verdict, ctx.Err()
}

func (c *Calibration) read(ctx context.Context, in Input, whole *Calibration) (*evidence, error) {
	a, err := align(ctx, in, c.assumptions, whole)
	if err != nil {
		return nil, err
	}
	return gather(ctx, a)
}

// Scaling says how the sides are shown under any query of the same sample type.
func (c *Calibration) Scaling() model.Scaling {
	if c.captureInterval != 0 {
		return model.Scaling{Factor: 1, Unchanged: c.scaling.Unchanged, Reason: "these are two captures of one process"}
	}
	return c.scaling
}

// isTestable reports whether functions can be tested for noise.
func (c *Calibration) isTestable(h model.Header) bool {
	return c.countProblem == "" && h.Total != 0 && h.Base.Total != 0
}

func (c *Calibration) isShared(name string) bool {
	_, found := slices.BinarySearch(c.shared, name)
	return found
}

// remember keeps what later queries need of the unfiltered comparison.
func (c *Calibration) remember(o *outcome, homes []uint16) {
	for side, runs := range o.Runs {
		for _, run := range runs {
			c.labels[side] = append(c.labels[side], make([]recordLabels, len(run.View.Values)))
		}
	}
	if c.benchmarks != nil {
		for _, r := range o.records {
			c.labels[r.side][r.run][r.position].benchmark = r.benchmark
		}
	}
	for i, f := range o.findings {
		for _, r := range f.records {
			c.labels[r.side][r.run][r.position].finding = uint16(i + 1)
		}
	}
	c.shared = make([]string, 0, len(o.Table.Costs))
	for at, cost := range o.Table.Costs {
		if cost.Cum != 0 && cost.BaseCum != 0 {
			c.shared = append(c.shared, o.Table.Frames[at].Name)
		}
	}
	c.traits, c.renamed = o.traits(homes), map[string]string{}
	for _, f := range o.functions {
		if f.baseName != "" {
			c.renamed[f.baseName] = f.Name
		}
	}
}

// labelsOf returns a record's labels. They are zero if the view numbers its records differently from the unfiltered one.
func (c *Calibration) labelsOf(in Input, r *record) recordLabels {
	if all := c.labels[r.side][r.run]; len(all) == len(in.Runs[r.side][r.run].View.Values) {
		return all[r.position]
	}
	return recordLabels{}
}

// findingsInView takes, as causes, what a filter leaves of each finding of the unfiltered sides.
// This way a finding keeps its samples even if the filter hides the frames that distinguished them.
func (c *Calibration) findingsInView(s *search) (causes []cause) {
	records := make([][]*record, len(c.Whole.Findings)+1)
	for i := range s.records {
		if at := c.labelsOf(s.Input, &s.records[i]).finding; at > 0 {
			records[at] = append(records[at], &s.records[i])
		}
	}
	for i, x := range c.Whole.Findings {
		f := slices.IndexFunc(s.functions, func(f function) bool { return f.Name == x.Name })
		if known := newCause(id(f), records[i+1]); f >= 0 && s.confirms(known.Tally) {
			s.take(known.records)
			causes = append(causes, known)
		}
	}
	return causes
}

// movedFunctionInView returns the name of a renamed or moved function if the filters select exactly that function, and
// otherwise "". The other side is then empty only because it has the cost under another name, which is not a change.
func (c *Calibration) movedFunctionInView(e *evidence) string {
	if all := e.whole.all; all.Base == 0 || all.New == 0 {
		for _, f := range e.functions {
			t := c.traits[f.Function]
			if own := f.Cum + f.BaseCum; t.cumMoved && own == t.cum && own == e.Table.Header.Kept+e.Table.Header.Base.Kept {
				return f.Name
			}
		}
	}
	return ""
}

var sideNames = [2]string{report.New: "new", report.Base: "base"}

// emptySide returns model.Verdict.Empty.
func emptySide(in Input) string {
	h := in.Table.Header
	switch {
	case h.Total == 0 && h.Base.Total == 0:
		return "both sides are empty"
	case h.Kept == 0 && h.Base.Kept == 0:
		return "no sample passes the filters"
	}
	for side, totals := range [2]model.Totals{report.New: h.Totals, report.Base: h.Base} {
		if totals.Total == 0 {
			return fmt.Sprintf("the %s side is empty", sideNames[side])
		}
		if at := slices.IndexFunc(in.Runs[side], func(r Run) bool { return r.View.Total == 0 }); at >= 0 {
			return fmt.Sprintf("%s, on the %s side, is empty", in.Runs[side][at].Info.Name, sideNames[side])
		}
	}
	// With only the base side empty in view, there is new cost to judge.
	if h.Kept == 0 {
		return "no sample of the new side passes the filters"
	}
	return ""
}
