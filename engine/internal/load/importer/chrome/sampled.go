package chrome

import (
	"cmp"
	"fmt"
	"slices"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/importer/v8"
	"proflens/engine/internal/load/jsonfile"
	"proflens/engine/internal/load/limits"
)

// sampled holds the format's own kind of samples, which stand beside the events. Hermes writes them.
type sampled struct {
	frames   map[jsonfile.Text]stackFrame
	threads  []*thread
	byThread map[*thread][]sample
}

type stackFrame struct{ Name, Parent jsonfile.Text }

type sample struct {
	at    micros
	frame jsonfile.Text
}

func (r *reader) readStackFrame(id string) error {
	var f stackFrame
	err := r.in.Value(&f)
	r.sampled.frames[jsonfile.Text(id)] = f
	return cmp.Or(err, limits.Entries.Check(int64(len(r.sampled.frames))))
}

type writtenSample struct {
	Pid, Tid, Sf, Weight jsonfile.Text
	Ts                   micros
}

func (r *reader) readSample(w writtenSample) error {
	s, t := &r.sampled, r.threads.of(w.Pid, w.Tid)
	if w.Weight != "" && w.Weight != "1" {
		r.unused.Add("weights of samples", 1)
	}
	if s.byThread[t] == nil {
		s.threads = append(s.threads, t)
	}
	s.byThread[t] = append(s.byThread[t], sample{w.Ts, w.Sf})
	return cmp.Or(limits.Samples.Check(int64(len(s.byThread[t]))), limits.Metadata.Check(int64(len(s.threads))))
}

// addSampled gives each sample the time until its thread's next. Nothing says whether the thread was idle.
func (r *reader) addSampled() error {
	stacks := map[jsonfile.Text]builder.Stack{}
	for _, t := range r.sampled.threads {
		samples, labels := r.sampled.byThread[t], r.threads.labels(r.b, t)
		slices.SortStableFunc(samples, func(a, b sample) int { return cmp.Compare(a.at, b.at) })
		for i, s := range samples {
			stack, ok := stacks[s.frame]
			if !ok {
				locations, err := r.locate(s.frame)
				if err != nil {
					return err
				}
				stack = r.b.Stack(locations)
				stacks[s.frame] = stack
			}
			row := r.b.EventOf(stack, labels, int64(s.at), 0)
			r.b.Add(row, v8.WallSamplesType, 1)
			r.b.Add(row, v8.WallType, int64(samples[min(i+1, len(samples)-1)].at-s.at))
		}
	}
	return r.b.Err()
}

func (r *reader) locate(id jsonfile.Text) (locations []uint32, err error) {
	for id != "" {
		f, ok := r.sampled.frames[id]
		if !ok || len(locations) == len(r.sampled.frames) {
			return nil, fmt.Errorf("the trace's stack frame %.40q is missing, or its own caller", id)
		}
		locations, id = append(locations, r.b.Frame(builder.Function{Name: string(f.Name)}, 0)), f.Parent
	}
	frames, _ := r.b.Frames()
	return locations, limits.Frames.Check(frames)
}
