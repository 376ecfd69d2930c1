package document

import (
	"context"
	"errors"
	"io"
	"slices"
)

// ErrStreamTwice is the refusal of a plan that needs standard input again.
var ErrStreamTwice = errors.New("standard input can be read only once")

// A Loader loads plans, and can be asked how far it has come. It reads no input twice.
type Loader struct {
	Places
	Stdin io.Reader
	// Symbolize has symbols looked for at once. Otherwise that is left to Document.Symbolize.
	Symbolize bool
	// Keep, if set, is handed each capture as it arrives, and returns the file that it has put it in: see Input.Taken.
	Keep func(*Taken) (file string, err error)

	progress progress
	// readings and series are what has been read already, by this loader or before it.
	readings map[id]Reading
	series   map[id]*Series
}

// Reuse lets the loader take from an earlier load what a plan has in common with it.
func (l *Loader) Reuse(earlier Loaded) {
	if s := earlier.Series; s != nil {
		if l.series == nil {
			l.series = map[id]*Series{}
		}
		l.series[s.id] = s
		l.remember(slices.Concat(s.readings, s.points))
	}
	l.remember(slices.Concat(earlier.baseAside, earlier.base, earlier.next))
}

func (l *Loader) remember(readings []Reading) {
	if l.readings == nil {
		l.readings = map[id]Reading{}
	}
	for _, r := range readings {
		if r.isRead() {
			l.readings[r.id] = r
		}
	}
}

// recall returns a Reading for each input. Those that are still to be read have no runs.
func (l *Loader) recall(inputs []Input) []Reading {
	readings := make([]Reading, len(inputs))
	for i, in := range inputs {
		readings[i] = l.readings[in.id]
		readings[i].Input = in
	}
	return readings
}

// Load returns the document that a window shows for a plan. Beyond Read and Analyze, it
// makes a series of many profiles, and opens snapshots on the latest. It may return an *Unlike.
func (l *Loader) Load(ctx context.Context, plan Plan) (*Document, error) {
	defer func() { l.readings, l.series = nil, nil }() // so that the loader keeps no earlier profile in memory
	plan, err := l.readSeries(ctx, plan)
	if err != nil {
		return nil, err
	}
	loaded, err := l.Read(ctx, plan)
	if err != nil {
		return nil, err
	}
	if unlike := loaded.unlike(); unlike != nil {
		return nil, unlike
	}
	if plan.drop == droppedTogether && len(loaded.base) > 0 && !loaded.Plan.TwoColumns() {
		loaded = loaded.together(loaded.all())
	}
	loaded.Plan.drop = noDrop
	if loaded, err = l.findSeries(ctx, loaded); err != nil {
		return nil, err
	}
	if err := loaded.trim(ctx); err != nil {
		return nil, err
	}
	return Analyze(ctx, loaded)
}

// Read reads the inputs of a plan's two sides.
func (l *Loader) Read(ctx context.Context, plan Plan) (Loaded, error) {
	return l.read(ctx, plan, l.Symbolize)
}

func (l *Loader) read(ctx context.Context, plan Plan, symbolize bool) (Loaded, error) {
	readings, bases := l.recall(plan.All()), len(plan.Base)
	if err := l.readMissing(l.Servers.Attach(ctx), readings, bases); err != nil {
		return Loaded{}, err
	}
	loaded := Loaded{Plan: plan, Series: l.series[plan.seriesID], Places: l.Places, baseAside: l.recall(plan.baseAside)}
	loaded, err := loaded.withSides(readings[:bases:bases], readings[bases:]).splitColumns(ctx)
	if err == nil && symbolize {
		loaded, err = loaded.symbolize(ctx, false)
	}
	if err != nil {
		return Loaded{}, err
	}
	l.remember(loaded.all())
	return loaded, nil
}
