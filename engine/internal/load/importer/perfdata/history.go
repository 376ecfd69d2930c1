package perfdata

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"proflens/engine/internal/load/builder"
)

// A history has every thread and process at every moment. Each processor has
// its own buffer, so records are not written in order of time. With a history,
// samples can be taken as they come, and none has to be held for sorting.
type history struct {
	threads   map[int32]timeline[thread]
	processes map[int32]timeline[process]
	kernel    timeline[*memory]
}

// A thread is one under one name.
type thread struct {
	name string
	// labels are those of its last sample, which had this process name and kind of core. They are 0 before the first.
	labels        builder.Labels
	process, core string
}

// A process is one between two changes to its memory.
type process struct {
	memory *memory
	// program is what an exec mapped first.
	program *mapping
	// beforeExec is for the samples within that call, which still show its caller.
	beforeExec *memory
	// generated is all of the process's anonymous code, which one perf map names.
	generated *mapping
}

// A timeline is the states of one thing, in order of time.
type timeline[T any] []moment[T]

type moment[T any] struct {
	from  uint64
	state T
}

// at returns the state at a time, or nil before the first.
func (t timeline[T]) at(time uint64) *T {
	low, high := 0, len(t)
	for low < high {
		if middle := (low + high) / 2; t[middle].from <= time {
			low = middle + 1
		} else {
			high = middle
		}
	}
	if low == 0 {
		return nil
	}
	return &t[low-1].state
}

func (t timeline[T]) last() (state T) {
	if len(t) > 0 {
		state = t[len(t)-1].state
	}
	return state
}

func (t timeline[T]) then(time uint64, state T) timeline[T] {
	if len(t) > 0 && t[len(t)-1].from == time {
		t = t[:len(t)-1]
	}
	return append(t, moment[T]{time, state})
}

// newHistory plays the changes in order. Where records have no times, their positions serve.
func newHistory(list []change, timed bool, bs *binaries) *history {
	if !timed {
		for i := range list {
			list[i].time = list[i].position
		}
	}
	slices.SortFunc(list, func(a, b change) int {
		return cmp.Or(cmp.Compare(a.time, b.time), cmp.Compare(a.position, b.position))
	})
	h := &history{threads: map[int32]timeline[thread]{}, processes: map[int32]timeline[process]{}}
	h.rename(0, 0, "swapper")
	for _, c := range list {
		h.play(c, bs)
	}
	return h
}

func (h *history) play(c change, bs *binaries) {
	p := h.processes[c.pid].last()
	switch c.kind {
	case renamed:
		h.rename(c.tid, c.time, c.name)
		return
	case mappedInKernel:
		h.kernel = h.kernel.then(c.time, h.kernel.last().with(c.mapping.start, c.mapping.limit, c.mapping))
		return
	case forked, listed:
		h.rename(c.tid, c.time, h.threads[c.parentTID].last().name)
		if c.pid == c.parentPID || c.kind == listed {
			return
		}
		parent := h.processes[c.parentPID].last()
		p = process{memory: parent.memory, program: parent.program}
	case executed:
		h.rename(c.tid, c.time, c.name)
		p = process{beforeExec: p.memory}
	case mapped:
		p.add(c, bs)
	}
	h.processes[c.pid] = h.processes[c.pid].then(c.time, p)
}

func (h *history) rename(tid int32, time uint64, name string) {
	h.threads[tid] = h.threads[tid].then(time, thread{name: name})
}

func (p *process) add(c change, bs *binaries) {
	m := c.mapping
	if p.memory == nil && bs.header.simpleperf.tables[perfMapName(c.pid)] != nil {
		// simpleperf records no mapping for the code that a perf map names, so that lies under all others.
		p.memory = p.memory.with(0, math.MaxUint64, p.generatedMapping(c.pid, bs))
	}
	if m.kind == generatedCode {
		m = p.generatedMapping(c.pid, bs)
	}
	if p.program == nil && m.kind == userFile {
		p.program = m
	}
	p.memory = p.memory.with(c.mapping.start, c.mapping.limit, m)
}

func perfMapName(pid int32) string { return fmt.Sprintf("perf-%d.map", pid) }

func (p *process) generatedMapping(pid int32, bs *binaries) *mapping {
	if p.generated == nil {
		perfMap := bs.intern(identity{kind: generatedCode, path: "/tmp/" + perfMapName(pid)})
		p.generated = &mapping{limit: math.MaxUint64, binary: perfMap}
	}
	return p.generated
}

// threadAt gives a thread that no record names an entry of its own.
func (h *history) threadAt(tid int32, time uint64) *thread {
	if t := h.threads[tid].at(time); t != nil {
		return t
	}
	h.threads[tid] = slices.Insert(h.threads[tid], 0, moment[thread]{})
	return &h.threads[tid][0].state
}
