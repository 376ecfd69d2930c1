package chrome

import (
	"cmp"
	"fmt"
	"slices"

	"proflens/engine/internal/load/importer/v8"
	"proflens/engine/internal/load/jsonfile"
	"proflens/engine/internal/load/limits"
	"proflens/engine/internal/store/events"
)

// A cpuProfile is V8's samples of one thread. A Profile event on that thread starts
// it, and ProfileChunk events, which the sampler's own thread writes, add to it.
type cpuProfile struct {
	thread  *thread
	started bool
	chunks  []chunk
	v8.Samples
}

type profileID struct{ pid, id jsonfile.Text }

type cpuProfiles struct {
	byID map[profileID]*cpuProfile
	list []*cpuProfile
	size int64
}

// A chunk is the data of a profile's event. Until 2018 one CpuProfile event held all, in CPUProfile.
type chunk struct {
	at         micros
	StartTime  float64
	TimeDeltas []float64
	Lines      []int64
	CPUProfile struct {
		Nodes      []v8.Node
		Samples    []int64
		TimeDeltas []float64
		StartTime  float64
	}
}

func (r *reader) readProfileEvent(e *event) error {
	var args struct{ Data chunk }
	if len(e.Args) > 0 {
		if err := jsonfile.Unmarshal(e.Args, &args); err != nil {
			return err
		}
	}
	c, id := args.Data, profileID{e.Pid, e.ID}
	p := r.cpu.byID[id]
	if p == nil || e.Name == "CpuProfile" || e.Name == "Profile" && p.started {
		p = &cpuProfile{thread: r.threads.of(e.Pid, ""), Samples: v8.Samples{Start: e.Ts.float()}}
		r.cpu.byID[id], r.cpu.list = p, append(r.cpu.list, p)
	}
	if e.Name != "ProfileChunk" {
		p.thread, p.started = r.threads.of(e.Pid, e.Tid), true
		p.Start = cmp.Or(c.StartTime, c.CPUProfile.StartTime, e.Ts.float())
	}
	c.at = e.Ts
	p.chunks = append(p.chunks, c)
	r.cpu.size += int64(1 + len(c.CPUProfile.Samples) + len(c.CPUProfile.Nodes) + len(c.TimeDeltas))
	return cmp.Or(limits.Events.Check(r.cpu.size), limits.Metadata.Check(int64(len(r.cpu.list))))
}

// join puts the chunks' samples end to end.
func (p *cpuProfile) join() error {
	slices.SortStableFunc(p.chunks, func(a, b chunk) int { return cmp.Compare(a.at, b.at) })
	var length float64
	for _, c := range p.chunks {
		samples, deltas := c.CPUProfile.Samples, c.TimeDeltas
		if len(deltas) == 0 {
			deltas = c.CPUProfile.TimeDeltas
		}
		if len(deltas) != len(samples) {
			return fmt.Errorf("a chunk of the trace's CPU profile has %d samples but %d time deltas", len(samples), len(deltas))
		}
		lines := make([]int64, len(samples))
		copy(lines, c.Lines)
		p.Nodes, p.Deltas, p.Lines = append(p.Nodes, samples...), append(p.Deltas, deltas...), append(p.Lines, lines...)
		for _, delta := range deltas {
			length += delta
		}
	}
	// The last sample lasts as long as the others on average, as in DevTools.
	if n := len(p.Deltas); n > 0 {
		p.End = p.Start + length + (length-p.Deltas[0])/float64(max(n-1, 1))
	}
	return nil
}

func (p *cpuProfile) first() float64 { return p.Start + p.Deltas[0] }

// overlaps reports whether two profiles sampled one thread at once, for most of the shorter one.
func (p *cpuProfile) overlaps(other *cpuProfile) bool {
	both := min(p.End, other.End) - max(p.first(), other.first())
	return p.thread.tid != "" && both > min(p.End-p.first(), other.End-other.first())/2
}

// chooseCPUProfiles gives each thread its profiles, in order of time.
func (r *reader) chooseCPUProfiles() error {
	for _, p := range r.cpu.list {
		if err := p.join(); err != nil {
			return err
		}
	}
	slices.SortStableFunc(r.cpu.list, func(a, b *cpuProfile) int { return cmp.Compare(len(b.Nodes), len(a.Nodes)) })
	for _, p := range r.cpu.list {
		switch {
		case len(p.Nodes) == 0:
			continue
		case slices.ContainsFunc(p.thread.profiles, p.overlaps):
			r.flaws.Add("samples of a second profiler on the same thread were left out", int64(len(p.Nodes)))
			continue
		case !p.started:
			r.flaws.Add("samples whose profile has lost its start have no thread, and times that may be shifted", int64(len(p.Nodes)))
		}
		p.thread.profiles = append(p.thread.profiles, p)
		r.b.Period = cmp.Or(r.b.Period, int64(1000*(p.End-p.first()))/int64(len(p.Nodes)))
	}
	for _, t := range r.threads.all {
		slices.SortStableFunc(t.profiles, func(a, b *cpuProfile) int { return cmp.Compare(a.first(), b.first()) })
	}
	if slices.ContainsFunc(r.threads.all, func(t *thread) bool { return len(t.profiles) > 0 }) {
		r.b.Comments = append(r.b.Comments, v8.Clock)
	}
	return nil
}

// addCPUProfiles adds the samples of a thread, and returns them with the collections that they show.
func (r *reader) addCPUProfiles(t *thread, track events.Track) (ticks []tick, collections []events.Pause, err error) {
	for _, p := range t.profiles {
		tree, err := r.tree(p)
		if err != nil {
			return nil, nil, err
		}
		p.Labels, p.Track = r.threads.labels(r.b, t), track
		scripts := map[[2]int64]*script{}
		p.Each = func(i int, from, to int64) {
			key := [2]int64{p.Nodes[i], p.Lines[i]}
			if scripts[key] == nil {
				scripts[key] = newScript(tree, p.Nodes[i], p.Lines[i])
			}
			if n := len(ticks); to > from && (n == 0 || ticks[n-1].to <= micros(from)) {
				ticks = append(ticks, tick{micros(from), micros(to), scripts[key]})
			}
		}
		if _, err := tree.AddSamples(p.Samples); err != nil {
			return nil, nil, err
		}
		r.warnings, collections = append(r.warnings, tree.Warnings()...), append(collections, tree.Collections...)
	}
	return ticks, collections, nil
}

// tree gathers a profile's nodes. When the trace's buffer runs over, chunks are lost with the nodes in them.
func (r *reader) tree(p *cpuProfile) (*v8.Tree, error) {
	tree := v8.NewTree(r.b)
	var parents []int64
	for _, c := range p.chunks {
		for _, n := range c.CPUProfile.Nodes {
			if tree.Has(n.ID) {
				continue
			}
			if n.CallFrame.URL == "" && n.CallFrame.LineNumber == 0 { // a trace leaves out the -1
				n.CallFrame.LineNumber, n.CallFrame.ColumnNumber = -1, -1
			}
			if err := tree.Add(n); err != nil {
				return nil, err
			}
			if n.Parent != 0 {
				parents = append(parents, n.Parent)
			}
		}
	}
	for _, id := range append(parents, p.Nodes...) {
		if tree.Has(id) {
			continue
		}
		r.flaws.Add("frames that its CPU profiles refer to are missing, and show as (lost)", 1)
		if err := tree.Add(v8.Node{ID: id, CallFrame: v8.CallFrame{FunctionName: "(lost)", LineNumber: -1, ColumnNumber: -1}}); err != nil {
			return nil, err
		}
	}
	return tree, nil
}
