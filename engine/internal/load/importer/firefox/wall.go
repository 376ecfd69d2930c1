package firefox

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/importer/format"
	"proflens/engine/internal/load/importer/waits"
	"proflens/engine/internal/store/events"
	"proflens/engine/internal/symbols"
	"proflens/engine/internal/symbols/symtab"
	"proflens/model"
)

// A wall writes every moment of samply's threads. A sample has the CPU time since the one before, and the rest of that time
// was spent waiting. On macOS and Windows samply also takes the stacks of waiting threads, and on Linux it leaves a gap.
type wall struct {
	*document
	b       *builder.Builder
	threads []*timedThread
	// hasWaitStacks is set if some sample stands for many that used no CPU, and hasGaps if some thread long went unsampled.
	hasWaitStacks, hasGaps bool
	frames                 map[uint32]*waits.Frame
	judge                  waits.Judge
}

// A timedThread is one whose samples have times and CPU times.
type timedThread struct {
	*thread
	waits.Thread
	stacks *stacks
	times  []int64
	// unit is the nanoseconds in one of samples.used.
	unit float64
	// sites has the stacks at which it may have waited.
	sites map[index]*waits.Site
}

// A stretch is a time in which a thread ran at a row of the stack table, or else waited at a site, which is nil if unknown.
type stretch struct {
	from, to int64
	running  bool
	row      index
	site     *waits.Site
}

// note takes a thread whose samples have been added, and so are sound.
func (w *wall) note(t *thread, stacks *stacks) {
	const longGap = 10 // intervals
	s, cpu := &t.samples, cpuUnits[w.meta.SampleUnits.ThreadCPUDelta]
	// Process 0 repeats all samples by CPU.
	if w.meta.Stackwalk != nil || cpu.sampleType != cpuType || len(s.used) == 0 || weightTypes[s.weightType].sampleType != samplesType || t.pid == "0" {
		return
	}
	timed := &timedThread{thread: t, stacks: stacks, times: w.times(s), unit: cpu.factor, sites: map[index]*waits.Site{}}
	timed.Thread = waits.Thread{Track: events.Track(len(w.threads) + 1), Process: string(t.pid), Main: t.isMain}
	w.threads = append(w.threads, timed)
	for i := 1; i < len(timed.times); i++ {
		gap, used := timed.since(i)
		w.hasWaitStacks = w.hasWaitStacks || used == 0 && timed.weight(i) > 1
		w.hasGaps = w.hasGaps || w.b.Period > 0 && (gap-used)/longGap > w.b.Period
	}
}

// since returns the time from the sample before, and how much of it was CPU time.
func (t *timedThread) since(i int) (gap, used int64) {
	gap = max(t.times[i]-t.times[i-1], 0)
	return gap, min(max(bounded(t.samples.used[i]*t.unit), 0), gap)
}

func (t *timedThread) weight(i int) float64 {
	if len(t.samples.weight) == 0 {
		return 1
	}
	return t.samples.weight[i]
}

// add does nothing for a recording without waits.
func (w *wall) add(ctx context.Context, place format.Place) (needs format.Needs, err error) {
	if w.hasWaitStacks {
		if needs.LacksBinaries, err = w.findSites(ctx, place); err != nil {
			return needs, err
		}
	} else if !w.hasGaps {
		return needs, nil
	}
	for _, t := range w.threads {
		w.submit(t)
	}
	for _, t := range w.threads {
		w.write(t)
	}
	return needs, w.b.Err()
}

func (w *wall) findSites(ctx context.Context, place format.Place) (lacksBinaries bool, err error) {
	w.frames = map[uint32]*waits.Frame{}
	var all []*waits.Frame
	stacks := make([]map[index][]*waits.Frame, len(w.threads))
	for n, t := range w.threads {
		stacks[n] = map[index][]*waits.Frame{}
		for i := 1; i < len(t.times); i++ {
			if leaf := t.samples.stack[i]; t.mayWait(i) && leaf >= 0 && stacks[n][leaf] == nil {
				stacks[n][leaf] = w.framesOf(t.stacks, leaf, &all)
			}
		}
	}
	request := symbols.Request{Paths: place.Binaries}
	if place.Path != "" {
		request.Beside = filepath.Dir(place.Path)
	}
	if lacksBinaries, err = waits.Name(ctx, request, all); err != nil {
		return false, err
	}
	for n, t := range w.threads {
		for _, leaf := range t.samples.stack {
			if frames := stacks[n][leaf]; frames != nil && t.sites[leaf] == nil {
				t.sites[leaf] = waits.NewSite(w.b, frames, false)
			}
		}
	}
	return lacksBinaries, nil
}

// mayWait reports whether a thread spent a good part of the time before a sample off the CPU.
func (t *timedThread) mayWait(i int) bool {
	gap, used := t.since(i)
	return used < gap-gap/4
}

// framesOf returns a stack that has been resolved, and adds the frames that are new to all.
func (w *wall) framesOf(s *stacks, leaf index, all *[]*waits.Frame) (frames []*waits.Frame) {
	for row := leaf; row >= 0; row = s.located[row].caller {
		location := s.located[row].location
		if w.frames[location] == nil {
			w.frames[location] = s.waitFrame(row)
			*all = append(*all, w.frames[location])
		}
		frames = append(frames, w.frames[location])
	}
	return frames
}

func (s *stacks) waitFrame(row index) *waits.Frame {
	frame := s.stackFrame[row]
	f := &waits.Frame{Location: s.located[row].location, MappingID: s.mapping(frame), Address: uint64(max(s.frameAddress.at(frame), 0))}
	if lib, ok := s.libraryOf(frame); ok {
		f.Mapping.Mapping = model.Mapping{File: lib.file(), BuildID: lib.buildID(), Limit: symtab.ImageLimit}
		name := strings.ToLower(lib.Name)
		f.Kernel = strings.HasPrefix(name, "[kernel") || name == "ntoskrnl.exe" || strings.HasSuffix(name, ".sys")
	}
	for inlined := row; inlined != s.located[row].caller; inlined, _ = s.prefix(inlined) {
		frame := s.stackFrame[inlined]
		if name := s.text(s.funcName.at(s.frameFunc.at(frame))); !unnamed().MatchString(name) {
			function, line, _ := s.place(frame, name)
			f.Lines = append(f.Lines, symtab.Frame{Function: name, File: function.File, Line: line, StartLine: function.StartLine})
		}
	}
	return f
}

// siteOf returns nil for a sample that caught its thread running.
func (t *timedThread) siteOf(i int) *waits.Site {
	site := t.sites[t.samples.stack[i]]
	switch next := i + 1; {
	case site == nil:
		return nil
	case site.IsKnownWait(), i > 0 && t.samples.used[i] == 0:
		return site
	case next < len(t.times) && t.samples.used[next] == 0 && t.samples.stack[next] == t.samples.stack[i]:
		return site // the first sample of a wait has the CPU time that led up to it
	}
	return nil
}

// stretches visits a thread's time in order, from its first sample to its last.
func (w *wall) stretches(t *timedThread, visit func(stretch)) {
	if len(t.times) == 0 {
		return
	}
	now, lastRun := t.times[0], index(-1)
	pass := func(duration int64, s stretch) {
		if duration > 0 {
			s.from, s.to, now = now, now+duration, now+duration
			visit(s)
		}
	}
	for i := 1; i < len(t.times); i++ {
		_, used := t.since(i)
		gap := max(t.times[i]-now, 0)
		used = min(used, gap)
		switch site, before := t.siteOf(i), t.siteOf(i-1); {
		case site != nil:
			// A function that waits did little of the work before, so that goes to the last sample of a run.
			pass(used, stretch{running: true, row: lastRun})
			pass(gap-used, stretch{site: site})
			continue
		case before == nil && !t.mayWait(i):
			used = gap // the clocks differ a little
		default:
			pass(gap-used, stretch{site: before})
		}
		lastRun = t.samples.stack[i]
		pass(used, stretch{running: true, row: lastRun})
	}
}

func (w *wall) submit(t *timedThread) {
	var list []waits.Wait
	var last stretch
	w.stretches(t, func(s stretch) {
		t.Life += s.to - s.from
		if s.site != nil {
			if s.site != last.site {
				list = append(list, waits.Wait{Site: s.site})
			}
			wait := &list[len(list)-1]
			wait.Duration += s.to - s.from
			wait.Open = wait.Open || s.from == t.times[0] || s.to == t.times[len(t.times)-1]
		}
		last = s
	})
	w.judge.Add(t.Thread, list)
}

func (w *wall) write(t *timedThread) {
	type tags struct {
		status model.Status
		call   string
	}
	labels := map[tags]builder.Labels{}
	w.stretches(t, func(s stretch) {
		var stack builder.Stack
		key := tags{status: model.Running}
		switch {
		case s.running && s.row >= 0:
			stack = t.stacks.stored[s.row]
		case s.running:
			stack = waits.UnknownRun.Stack(w.b)
		case s.site != nil:
			stack, key = s.site.Stack, tags{w.judge.Status(t.Thread, s.site), s.site.Call}
		default:
			stack, key.status = waits.UnknownWait.Stack(w.b), model.Other
		}
		if labels[key] == 0 {
			labels[key] = w.b.Labels(slices.Concat(t.labels(), waits.Labels(key.status, key.call))...)
		}
		w.b.Add(w.b.EventOf(stack, labels[key], s.from, s.to-s.from), wallType, s.to-s.from)
		w.b.OnTrack(t.Track)
	})
}
