package perfdata

import "proflens/engine/internal/load/importer/perfscript"

// placeholderTime is the least of the times that perf gives to the sums of waits, which it writes as it ends.
const placeholderTime = 1<<64 - 1<<32

func (e *event) isOffCPU() bool { return e.name == perfscript.OffCPUEvent }

// parseWait reads the raw field of an off-CPU sample, as perf writes it since 6.16.
// The other fields are those of whatever was running when the wait ended.
func (s *sample) parseWait(raw []byte) bool {
	f := fields{rest: raw}
	s.pid, s.tid, s.period = f.i32(), f.i32(), f.u64()
	s.chain, s.mode = f.words(f.u64()), modeUser
	return !f.short
}

// mendIDs undoes a fault of perf, which swaps the two ids in the waits that it reports one by one.
func (h *history) mendIDs(s *sample) {
	if h.processes[s.pid] == nil && h.processes[s.tid] != nil {
		s.pid, s.tid = s.tid, s.pid
	}
}
