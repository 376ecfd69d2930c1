package document

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"proflens/engine"
	"proflens/internal/background"
)

// ErrStreamTwice is the refusal of a plan that needs standard input again.
var ErrStreamTwice = errors.New("standard input can be read only once")

// A Loader loads one plan, and can be asked how far it has come.
type Loader struct {
	// CacheDir is empty to go without the cache.
	CacheDir string
	Stdin    io.Reader
	// Binaries are the programs, libraries and folders of them that the user gave.
	Binaries []string
	// Symbolize has symbols looked for at once. Otherwise that is left to Document.Symbolize.
	Symbolize bool
	// Keep, if set, is handed each capture as it arrives, and returns the file that it has put it in: see Input.Taken.
	Keep func(*Taken) (file string, err error)

	progress progress
}

// Load returns the document that a window shows for a plan. Beyond Read and Analyze, it
// makes a series of many profiles, and opens snapshots on the latest. It may return an *Unlike.
func (l *Loader) Load(ctx context.Context, plan Plan) (*Document, error) {
	plan, err := l.readSeries(ctx, plan)
	if err != nil {
		return nil, err
	}
	plan, err = l.Read(ctx, plan)
	if err != nil {
		return nil, err
	}
	if unlike := plan.unlike(); unlike != nil {
		return nil, unlike
	}
	if plan.drop == droppedTogether && len(plan.Base) > 0 && !plan.TwoColumns() {
		plan = plan.together(plan.All())
	}
	plan.drop = noDrop
	plan, err = l.findSeries(ctx, plan)
	if err != nil {
		return nil, err
	}
	if err := plan.trim(ctx); err != nil {
		return nil, err
	}
	return Analyze(ctx, plan)
}

// A job is the reading of one run.
type job struct {
	input *Input
	run   run
	// later has the snapshots after the first, where a file holds several.
	later []run
	// inFolder is set where a failure costs only this run, and err is that failure.
	inFolder bool
	err      error
	// turn is set where the run is to share its stacks with the others of its side.
	turn *turn
}

// Read returns the plan with all its inputs loaded.
func (l *Loader) Read(ctx context.Context, plan Plan) (Plan, error) {
	inputs := plan.All()
	jobs, err := listJobs(inputs)
	if err != nil {
		return Plan{}, err
	}
	l.progress.expect(jobs)
	width := takeTurns(jobs, inputs[:len(plan.Base)])
	err = parallelBy(ctx, width, len(jobs), func(ctx context.Context, i int) error {
		defer l.progress.finish(i)
		j := &jobs[i]
		j.err = l.do(ctx, j, engine.Options{CacheDir: l.CacheDir, Binaries: l.Binaries, Progress: l.progress.of(i)})
		if j.inFolder {
			return ctx.Err()
		}
		return j.err
	})
	if err != nil {
		return Plan{}, err
	}
	for len(jobs) > 0 {
		in, count := jobs[0].input, 1
		for count < len(jobs) && jobs[count].input == in {
			count++
		}
		if err := in.collect(jobs[:count]); err != nil {
			return Plan{}, err
		}
		jobs = jobs[count:]
	}
	plan, err = splitColumns(ctx, plan.with(inputs))
	if err != nil || !l.Symbolize {
		return plan, err
	}
	return plan.symbolize(ctx, l.symbolOptions(), false)
}

func (l *Loader) symbolOptions() engine.SymbolOptions {
	return engine.SymbolOptions{Paths: l.Binaries, CacheDir: l.CacheDir}
}

func listJobs(inputs []Input) (jobs []job, err error) {
	streams := 0
	for i := range inputs {
		in := &inputs[i]
		switch {
		case len(in.runs) > 0:
		case in.Kind != Disk:
			if in.Kind == Stream {
				streams++
			}
			jobs = append(jobs, job{input: in})
		case isFolder(in.Path):
			files, err := in.listFolder()
			if err != nil {
				return nil, err
			}
			for _, file := range files {
				jobs = append(jobs, job{input: in, run: run{file: file}, inFolder: true})
			}
		default:
			jobs = append(jobs, job{input: in, run: run{file: in.Path}})
		}
	}
	if streams > 1 {
		return nil, ErrStreamTwice
	}
	return jobs, nil
}

// do reads the run of a job.
func (l *Loader) do(ctx context.Context, j *job, options engine.Options) error {
	if j.turn != nil {
		defer j.turn.pass(ctx)
	}
	whole, err := l.open(ctx, j, options)
	if err != nil {
		return err
	}
	if whole.Snapshots() > 0 && j.input.column == "" {
		return j.takeSnapshots(ctx, whole)
	}
	r, err := run{file: j.run.file, whole: whole}.pick(ctx, j.input.column)
	if err == nil && j.turn != nil {
		r, err = l.share(ctx, r, j.turn)
	}
	if err == nil {
		j.run = r
	}
	return err
}

// takeSnapshots makes a run of each snapshot in a file, so that they are a series, as separate files would be.
func (j *job) takeSnapshots(ctx context.Context, whole *engine.Profile) error {
	runs := make([]run, whole.Snapshots())
	for i := range runs {
		c := column(fmt.Sprint("#", i+1))
		r, err := run{file: j.run.file, whole: whole, column: c}.pick(ctx, c)
		if err != nil {
			return err
		}
		runs[i] = r
	}
	j.run, j.later = runs[0], runs[1:]
	return nil
}

func (l *Loader) open(ctx context.Context, j *job, options engine.Options) (*engine.Profile, error) {
	switch in := j.input; in.Kind {
	case Disk:
		return engine.Open(ctx, j.run.file, options)
	case builtIn:
		return engine.Read(ctx, in.Path, bytes.NewReader(in.generate()), engine.Options{})
	case Stream:
		if file, ok := l.Stdin.(*os.File); ok {
			in.stream, _ = file.Stat() // the read will fail as well, and say why
		}
		return engine.Read(ctx, "standard input", l.Stdin, options)
	default:
		return l.fetch(ctx, in, options)
	}
}

// collect gives an input the runs that its jobs have read.
func (in *Input) collect(jobs []job) (err error) {
	if jobs[0].inFolder {
		jobs, err = in.usable(jobs)
	}
	for _, j := range jobs {
		in.runs = append(append(in.runs, j.run), j.later...)
	}
	return err
}

// pick sets the profile of a run to one column of what was read, or to all of it.
func (r run) pick(ctx context.Context, c column) (run, error) {
	if c == "" {
		return r.of(r.whole), nil
	}
	if c.number() > 0 {
		snapshot, err := r.whole.Snapshot(ctx, c.number())
		return r.of(snapshot), err
	}
	base, next, err := r.whole.Sides(ctx)
	switch {
	case err != nil:
		return r, err
	case base == nil:
		return r, fmt.Errorf("%s does not have two columns of counts", r.whole.Info().Name)
	case c == baseColumn:
		return r.of(base), nil
	}
	return r.of(next), nil
}

func (r run) of(p *engine.Profile) run {
	r.raw, r.profile = p, p
	return r
}

// splitColumns turns a lone two-column file into the comparison that it holds.
func splitColumns(ctx context.Context, plan Plan) (Plan, error) {
	runs := runsOf(plan.All())
	if len(runs) != 1 || plan.KeepColumns || plan.New[0].column != "" || runs[0].shared {
		return plan, nil
	}
	base, next, err := runs[0].whole.Sides(ctx)
	if err != nil || base == nil {
		return plan, err
	}
	side := func(c column, p *engine.Profile) []Input {
		inputs := slices.Clone(plan.New)
		inputs[0].column, inputs[0].runs = c, []run{runs[0].of(p)}
		return inputs
	}
	plan.Base, plan.New = side(baseColumn, base), side(newColumn, next)
	return plan, nil
}

func parallel(ctx context.Context, count int, work func(ctx context.Context, i int) error) error {
	return parallelBy(ctx, cores(), count, work)
}

func cores() int { return max(runtime.GOMAXPROCS(0), 2) }

// parallelBy starts the work in order, so many at a time.
func parallelBy(ctx context.Context, width, count int, work func(ctx context.Context, i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(width)
	for i := range count {
		group.Go(func() (err error) {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			if fault := background.Guard(func() { err = work(ctx, i) }); fault != nil {
				return fault
			}
			return err
		})
	}
	return group.Wait()
}
