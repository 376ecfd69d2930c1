package gotrace

import (
	"time"

	"golang.org/x/exp/trace"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/store/events"
	"proflens/model"
)

// samplePeriod is the CPU time between two samples of runtime/pprof. A trace does not record it.
const samplePeriod = 10 * time.Millisecond

// maxStretch is how many times its period a sample may explain. A goroutine also counts as running
// while the system has taken its thread away, so on a busy machine samples lie further apart.
const maxStretch = 4

// A cpuSample is where the profiler found a running goroutine.
type cpuSample struct {
	at    trace.Time
	stack *stack
}

// endRun records a run. Each moment of it goes to the nearest of its CPU samples, unless that is too far away.
func (f *follower) endRun(g *goroutine, run stretch) {
	const reach = trace.Time(maxStretch * samplePeriod / 2)
	rest := run
	rest.stack = nil
	for i, sample := range g.samples {
		part := rest
		part.from, part.to = max(rest.from, sample.at-reach), min(run.to, sample.at+reach)
		if i+1 < len(g.samples) {
			part.to = min(part.to, sample.at+(g.samples[i+1].at-sample.at)/2)
		}
		if part.from > rest.from {
			before := rest
			before.to = part.from
			f.record(g, before)
		}
		part.stack, part.spare = sample.stack, max(samplePeriod-run.to.Sub(run.from), 0)
		f.record(g, part)
		rest.from = part.to
	}
	if rest.from < rest.to {
		f.record(g, rest)
	}
	g.samples = g.samples[:0]
}

// unsampled holds the runs that had no CPU sample, until the samples of their generation are known.
//
// Most runs of a server are far shorter than the period, so few of them are sampled. A sample in a
// run of 1 ms stands for that run, and for 9 ms of similar runs that were missed. Runs are similar
// if they have the same pool, tasks and regions. A sample in a long run stands for no other.
type unsampled struct {
	byKind map[runKind]*similarRuns
	// kinds are those that hold something, in a fixed order.
	kinds []*similarRuns
	count int
	// noSamples is set while no sample will come, so that runs need not be held.
	noSamples bool
}

type runKind struct {
	pool   *pool
	scope  *scope
	status model.Status
}

type similarRuns struct {
	start  *stack
	runs   []heldRun
	spares []spareTime
}

type heldRun struct {
	labels   builder.Labels
	track    events.Track
	from, to trace.Time
}

// A spareTime is the part of a sample's period that its own run did not use.
type spareTime struct {
	stack  *stack
	length time.Duration
}

func (u *unsampled) of(kind runKind) *similarRuns {
	similar := u.byKind[kind]
	if similar == nil {
		similar = &similarRuns{start: kind.pool.start}
		u.byKind[kind], u.kinds = similar, append(u.kinds, similar)
	}
	return similar
}

func (f *follower) holdRun(kind runKind, run heldRun) {
	const mostHeld = 1 << 20 // before Go 1.22, a trace is a single generation
	similar := f.unsampled.of(kind)
	similar.runs = append(similar.runs, run)
	if f.unsampled.count++; f.unsampled.count >= mostHeld {
		f.placeRuns()
	}
}

// placeRuns writes all the runs that are held.
func (f *follower) placeRuns() {
	for _, similar := range f.unsampled.kinds {
		f.place(similar)
	}
	clear(f.unsampled.byKind)
	f.unsampled.kinds, f.unsampled.count = nil, 0
}

// place shares runs among the samples by their spare time, both in order of time.
// What the samples cannot explain stays with the starting function.
func (f *follower) place(similar *similarRuns) {
	var total, spare time.Duration
	for _, run := range similar.runs {
		total += run.to.Sub(run.from)
	}
	for _, s := range similar.spares {
		spare += s.length
	}
	runs, left := similar.runs, min(total, maxStretch*spare)
	for _, s := range similar.spares {
		share := time.Duration(float64(left) * (float64(s.length) / float64(spare)))
		left, spare = left-share, spare-s.length
		for share > 0 && len(runs) > 0 {
			run := &runs[0]
			end := min(run.to, run.from+trace.Time(share))
			f.write(stretch{sampleType: running, track: run.track, from: run.from, to: end, stack: s.stack}, run.labels)
			share, run.from = share-end.Sub(run.from), end
			if run.from == run.to {
				runs = runs[1:]
			}
		}
	}
	for _, run := range runs {
		f.write(stretch{sampleType: running, track: run.track, from: run.from, to: run.to, stack: similar.start}, run.labels)
	}
}
