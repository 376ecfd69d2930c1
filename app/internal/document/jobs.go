package document

import (
	"bytes"
	"context"
	"fmt"
	"os"

	"proflens/engine"
)

// A job is the reading of one run.
type job struct {
	input *Reading
	run   run
	// later has the snapshots after the first, where a file holds several.
	later []run
	// inFolder is set for a file of a folder, which is skipped if it cannot be read.
	inFolder bool
	err      error
	// turn is set where the run is to share its stacks with the others of its side.
	turn *turn
}

func listJobs(inputs []Reading) (jobs []job, err error) {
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
		return l.fetch(ctx, &in.Input, options)
	}
}

// collect gives an input the runs that its jobs have read.
func (in *Reading) collect(jobs []job) (err error) {
	if jobs[0].inFolder {
		jobs, err = in.usable(jobs)
	}
	for _, j := range jobs {
		in.runs = append(append(in.runs, j.run), j.later...)
	}
	in.id = newID()
	if in.Kind == Store && err == nil {
		in.resolved = in.runs[0].whole.Info().Path
	}
	return err
}

// readMissing reads those of the readings that have no runs yet. The first baseCount are of the base side.
func (l *Loader) readMissing(ctx context.Context, readings []Reading, baseCount int) error {
	jobs, err := listJobs(readings)
	if err != nil {
		return err
	}
	l.progress.expect(jobs)
	width := takeTurns(jobs, readings[:baseCount])
	err = parallelBy(ctx, width, len(jobs), func(ctx context.Context, i int) error {
		defer l.progress.finish(i)
		j := &jobs[i]
		j.err = l.do(ctx, j, engine.Options{CacheDir: l.CacheDir, Binaries: l.Binaries, Progress: l.progress.of(i)})
		if j.inFolder {
			return ctx.Err()
		}
		return j.err
	})
	for err == nil && len(jobs) > 0 {
		in, count := jobs[0].input, 1
		for count < len(jobs) && jobs[count].input == in {
			count++
		}
		err, jobs = in.collect(jobs[:count]), jobs[count:]
	}
	return err
}
