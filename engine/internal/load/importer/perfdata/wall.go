package perfdata

import (
	"context"
	"slices"
	"strconv"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/importer/waits"
	timed "proflens/engine/internal/store/events"
	"proflens/model"
)

// A wall writes the sample type that holds every moment of each thread.
type wall struct {
	*converter
	column int
	replay replay
	sites  waitSites
	judge  waits.Judge
	labels map[wallLabels]builder.Labels
}

type wallLabels struct {
	thread builder.Labels
	status model.Status
	call   string
}

func (c *converter) addWall(ctx context.Context) error {
	s := c.schedule
	tasks := s.sorted()
	w := &wall{converter: c, column: len(c.b.SampleTypes), labels: map[wallLabels]builder.Labels{}}
	w.replay = replay{schedule: s, exact: s.seesSwitchesIn(tasks)}
	c.tally.switchesInUnknown = !w.replay.exact && !s.has[measuresCPU] && !s.has[offCPU]
	c.tally.switchesInEstimated = !w.replay.exact && s.has[measuresCPU] && !s.has[offCPU]
	if c.tally.switchesInUnknown || s.start > s.end && len(s.sums) == 0 {
		return nil
	}
	c.tally.waitsLackStacks = !s.hasWaitStacks
	var err error
	if w.sites, err = c.nameWaitSites(ctx, tasks); err != nil {
		return err
	}
	sums := map[*task][]summedWait{}
	for _, sum := range s.sums {
		sums[sum.task] = append(sums[sum.task], sum)
	}
	for _, t := range tasks {
		w.submit(t, sums[t])
	}
	c.b.SampleTypes = append(c.b.SampleTypes, builder.ValueType{Type: model.WallType, Unit: "nanoseconds"})
	for _, t := range tasks {
		if err := ctx.Err(); err != nil {
			return err
		}
		w.write(t, sums[t])
	}
	return nil
}

func (t *task) asThread() waits.Thread {
	return waits.Thread{Track: t.track, Process: strconv.Itoa(int(t.pid)), Main: t.pid == t.tid}
}

// submit tells the judge of a task's waits.
func (w *wall) submit(t *task, sums []summedWait) {
	thread := t.asThread()
	var list []waits.Wait
	for _, s := range w.replay.of(t) {
		if s.activity == running || s.activity == waiting && s.stack != 0 {
			thread.Life += s.to - s.from
		}
		if s.activity != waiting || s.stack == 0 {
			continue
		}
		wait := waits.Wait{Site: w.sites.waitAt(s.stack, s.state), Duration: s.to - s.from, Open: s.open}
		if waker := w.wakerOf(s); waker != nil {
			wait.Waker, wait.ByChild = waker.track, waker.parent == t
			if s.wake.stack != 0 {
				wait.WakerSite = w.sites.waitAt(s.wake.stack, blocked)
			}
		}
		list = append(list, wait)
	}
	for _, sum := range sums {
		// A sum is of any number of waits, so it counts as two.
		half := waits.Wait{Site: w.sites.waitAt(sum.stack, blocked), Duration: sum.duration / 2}
		list, thread.Life = append(list, half, half), thread.Life+sum.duration
	}
	w.judge.Add(thread, list)
}

func (w *wall) wakerOf(s stretch) *task {
	if s.wake == nil {
		return nil
	}
	return w.schedule.tasks[s.wake.waker]
}

func (w *wall) write(t *task, sums []summedWait) {
	thread, stretches := t.asThread(), w.replay.of(t)
	for i, s := range stretches {
		stack, status, call := w.describe(thread, s)
		if s.activity == waiting && s.stack == 0 && s.open && w.startsIdle(thread, stretches[i+1:], len(stretches) == 1) {
			status = model.Idle
		}
		if s.to > s.from {
			w.b.Add(w.b.EventOf(stack, w.labelsAt(t, s.to-1, status, call), s.from, s.to-s.from), w.column, s.to-s.from)
			w.b.OnTrack(t.track)
			w.earliest = min(w.earliest, uint64(s.from))
		}
		w.addWakeup(t, s)
	}
	for _, sum := range sums {
		stack, status, call := w.describe(thread, stretch{activity: waiting, stack: sum.stack})
		w.b.Add(w.b.SampleOf(stack, w.labelsAt(t, w.schedule.end, status, call)), w.column, sum.duration)
	}
}

// startsIdle judges a wait that began before the recording, and so has no stack. It is taken to be
// one for work if the thread never ran, or if it waited for work later on.
func (w *wall) startsIdle(thread waits.Thread, later []stretch, neverRan bool) bool {
	for _, s := range later {
		if s.activity == waiting {
			if _, status, _ := w.describe(thread, s); status == model.Idle {
				return true
			}
		}
	}
	return neverRan
}

func (w *wall) describe(thread waits.Thread, s stretch) (stack builder.Stack, status model.Status, call string) {
	switch {
	case s.activity == starting:
		return waits.NewThread.Stack(w.b), model.Ready, ""
	case s.activity == running && s.stack == 0:
		return waits.UnknownRun.Stack(w.b), model.Running, ""
	case s.activity == running:
		return w.schedule.stacks[s.stack].Stack, model.Running, ""
	case s.activity == runnable && s.stack == 0:
		return waits.UnknownReady.Stack(w.b), model.Ready, ""
	case s.state == preempted:
		return w.sites.interruptedAt(s.stack), model.Ready, ""
	}
	switch {
	case s.stack != 0:
		site := w.sites.waitAt(s.stack, s.state)
		stack, status, call = site.Stack, w.judge.Status(thread, site), site.Call
	case s.state == uninterruptible:
		stack, status = waits.UnknownWait.Stack(w.b), model.IO
	default:
		stack, status = waits.UnknownWait.Stack(w.b), model.Other
	}
	switch {
	case s.activity == runnable:
		return stack, model.Ready, ""
	case s.state == kernelIdle:
		status = model.Idle
	}
	return stack, status, call
}

func (w *wall) labelsAt(t *task, nanos int64, status model.Status, call string) builder.Labels {
	named := w.named(t.pid, t.tid, "", uint64(nanos))
	key := wallLabels{named.labels, status, call}
	labels, known := w.labels[key]
	if !known {
		labels = w.b.Labels(builder.WithText(slices.Concat(named.labelList(t.pid, t.tid), waits.Labels(status, call)))...)
		w.labels[key] = labels
	}
	return labels
}

func (w *wall) addWakeup(t *task, s stretch) {
	waker := w.wakerOf(s)
	if waker == nil || waker == t {
		return
	}
	wakeup := timed.Wakeup{Time: s.to, Woken: t.track, Waker: waker.track, Sample: timed.NoSample}
	if s.activity == starting {
		wakeup.Time, wakeup.Kind = s.from, timed.Started
	}
	if s.wake.stack != 0 {
		wakeup.Sample = w.b.WakerSample(w.sites.waitAt(s.wake.stack, blocked).Stack)
	}
	w.b.AddWakeup(wakeup)
}
