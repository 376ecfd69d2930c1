package trend

import (
	"slices"
	"strings"

	"proflens/engine/internal/store/index"
	"proflens/model"
)

// A Process identifies the process that wrote a profile, as far as the profile shows it. Unknown fields are zero.
type Process struct {
	program model.Mapping
	// vdso is the address of the vDSO, which Linux maps at a random address in each process.
	vdso uint64
}

// ProcessOf reads a profile's mappings, of which the first is the program's.
func ProcessOf(mappings []model.Mapping) (p Process) {
	if len(mappings) > 0 {
		p.program = mappings[0]
	}
	if at := slices.IndexFunc(mappings, func(m model.Mapping) bool { return m.File == "[vdso]" }); at >= 0 {
		p.vdso = mappings[at].Start
	}
	return p
}

// Differs returns the evidence, if any, that p and q are different processes.
func (p Process) Differs(q Process) model.Restart {
	a, b := p.program, q.program
	switch {
	case a.File == b.File && a.BuildID != b.BuildID && a.BuildID != "" && b.BuildID != "":
		return model.NewBuild
	case p.vdso != q.vdso && p.vdso != 0 && q.vdso != 0, a.File == b.File && a.Start-a.Offset != b.Start-b.Offset:
		return model.NewAddresses
	}
	return ""
}

// Same reports whether q is known to be the process p.
func (p Process) Same(q Process) bool { return p == q && p.isUnique() }

// isUnique reports whether no other process looks like p.
func (p Process) isUnique() bool {
	// Without address randomization, every process has its vDSO in one of these areas, on x86-64 and arm64.
	area := p.vdso >> 24
	return p.vdso != 0 && area != 0x7ffff7 && area != 0xfffff7
}

// counters are a heap profile's figures in bytes, before any filter.
type counters struct {
	inUse, allocated int64
	// buckets split what was allocated by a hash of the allocating function. No bucket can fall
	// during the life of a process.
	buckets [256]int64
}

// countersOf returns a heap profile's counters, or nil for any other profile.
func countersOf(x *index.Index) *counters {
	inUse := x.FindType("inuse_space")
	if inUse < 0 || allocatedColumn(x, inUse) < 0 {
		return nil
	}
	c := &counters{inUse: x.Totals[inUse]}
	for sample, value := range x.Values[allocatedColumn(x, inUse)] {
		var function uint32
		if stack := x.Stack(sample); len(stack) > 0 {
			function = x.LinesOf(stack[0])[0].Function
		}
		c.buckets[function%uint32(len(c.buckets))] += value
		c.allocated += value
	}
	return c
}

// allocatedColumn returns the position of the alloc_ column that matches an inuse_ column,
// such as alloc_space for inuse_space, or -1.
func allocatedColumn(x *index.Index, inUse int) int {
	t := x.SampleTypes[inUse]
	what, ok := strings.CutPrefix(x.Borrow(t.Type), "inuse_")
	return slices.IndexFunc(x.SampleTypes, func(other index.ValueType) bool {
		return ok && x.Borrow(other.Type) == "alloc_"+what && x.Borrow(other.Unit) == x.Borrow(t.Unit)
	})
}

func (c *counters) fellTo(next *counters) bool {
	for i, value := range c.buckets {
		if next.buckets[i] < value {
			return true
		}
	}
	return false
}

// A run is the readings of one process, at the positions [first, end).
type run struct {
	first, end int
	// mayWarmUp is set if the readings begin soon after the process started, and so may include its warm-up.
	mayWarmUp bool
}

// findRuns splits the readings at each restart, and marks the point that follows it.
func (s *search) findRuns() {
	restarts, count := make([]model.Restart, len(s.template)), 0
	for i, start := 1, 0; i < len(s.template); i++ {
		if restarts[i] = s.restartBefore(i, start); restarts[i] != "" {
			start, count = i, count+1
		}
	}
	s.runs = []run{{end: len(s.template)}}
	if 2*count > len(s.template)-1 || s.processReturns() {
		// Nightly builds, or replicas behind a load balancer: there is no run to follow.
		s.manyProcesses = true
		return
	}
	for i, restart := range restarts {
		if restart != "" {
			s.Points[s.template[i].point].Restart = restart
			s.runs[len(s.runs)-1].end = i
			s.runs = append(s.runs, run{first: i, end: len(s.template), mayWarmUp: true})
		}
	}
	first, last := s.counters[s.template[0].point], s.counters[s.template[s.runs[0].end-1].point]
	s.runs[0].mayWarmUp = first != nil && last != nil && first.allocated <= last.allocated-first.allocated
}

// restartBefore returns the evidence for a restart before reading i, in a run that began at start.
func (s *search) restartBefore(i, start int) model.Restart {
	before, after := s.template[i-1].point, s.template[i].point
	if restart := s.processes[before].Differs(s.processes[after]); restart != "" {
		return restart
	}
	switch a, b := s.counters[before], s.counters[after]; {
	case a != nil && b != nil:
		if a.fellTo(b) {
			return model.CountersReset
		}
	case s.Snapshot && !s.processes[before].Same(s.processes[after]) && s.collapses(i, start):
		return model.SuddenDrop
	}
	return ""
}

// collapses reports whether the total has grown steadily since start, loses most of that gain at reading i, and does not jump back.
func (s *search) collapses(i, start int) bool {
	total := func(i int) float64 { return float64(s.Points[s.template[i].point].Total) / s.weight }
	const minPoints = 3 // two points always lie on a line
	middle := total(start) + maxGainAfterCollapse*(total(i-1)-total(start))
	if i-start < minPoints || total(i-1)-total(start) < minSamples || total(i) > min(middle, (1-minCollapseShare)*total(i-1)) {
		return false
	}
	readings := slices.Clone(s.template[start:i])
	for j := range readings {
		readings[j].rate = total(start + j)
	}
	g := fitGrowth([][]reading{readings}, s.noiseFloor())
	if g.slope <= 0 || g.pValue() >= finalAlpha/minTests || total(i-1)-total(i) < minCollapseDeviations*g.residualDeviation() {
		return false
	}
	// A new process grows gradually. A total that is nearly back at the next point only dipped.
	return i+1 == len(s.template) || total(i+1)-total(i) <= (total(i-1)-total(i))*maxReboundShare
}

// processReturns reports whether a process is seen again after another one.
func (s *search) processReturns() bool {
	left := map[Process]bool{}
	for i, r := range s.template[1:] {
		if before, p := s.processes[s.template[i].point], s.processes[r.point]; before.Differs(p) != "" {
			if left[p] && p.isUnique() {
				return true
			}
			left[before] = true
		}
	}
	return false
}
