package perfdata

import (
	"bytes"
	"strconv"
	"strings"

	"proflens/internal/lazy"
)

// A role is what the samples of an event say about the scheduler.
type role uint8

const (
	// inPassing is any other event. Its samples only show that their thread was running.
	inPassing role = iota
	// measuresCPU is the one event whose samples share out the running time.
	measuresCPU
	switches
	// countsSwitches is the software event context-switches, which has a stack but no fields.
	countsSwitches
	wakes
	// wakesLate is sched_wakeup. It may come on the woken thread's CPU, so sched_waking names the waker better.
	wakesLate
	wakesNew
	offCPU
	// ignored is an event that only repeats what another one says.
	ignored
)

var tracepointRoles = map[string]role{
	"sched:sched_switch": switches, "sched:sched_waking": wakes, "sched:sched_wakeup": wakesLate, "sched:sched_wakeup_new": wakesNew,
}

func roleOf(e *event) role {
	const hardware, software, tracepoint = 0, 1, 2
	const cycles, referenceCycles, taskClock, contextSwitches = 0, 9, 1, 3
	switch number := uint32(e.config); {
	case e.isOffCPU():
		return offCPU
	case e.kind == tracepoint && e.layout.has(hasRaw):
		system, rest, _ := strings.Cut(e.name, ":")
		name, _, _ := strings.Cut(rest, "/")
		name, _, _ = strings.Cut(name, ":")
		return tracepointRoles[system+":"+name]
	case e.kind == software && number == contextSwitches:
		return countsSwitches
	case e.kind == software && number <= taskClock, e.kind == hardware && (number == cycles || number == referenceCycles), strings.Contains(e.name, "cycles"):
		return measuresCPU
	}
	return inPassing
}

// schedFields are the offsets of the fields that are read from the scheduler's tracepoints.
type schedFields struct{ flags, self, state, next, woken int }

var traceField = lazy.Regexp(`field:[^;]* (\w+);\s+offset:(\d{1,4});`)

// parseSchedFields reads the kernel's descriptions in a recording's tracing data. Without them, it gives those of a 64-bit kernel.
func parseSchedFields(tracing []byte) schedFields {
	f := schedFields{flags: 2, self: 4, state: 32, next: 56, woken: 24}
	offsets := map[string]*int{"common_flags": &f.flags, "common_pid": &f.self, "prev_state": &f.state, "next_pid": &f.next, "pid": &f.woken}
	for name := range tracepointRoles {
		_, description, _ := bytes.Cut(tracing, []byte("name: "+strings.TrimPrefix(name, "sched:")+"\n"))
		description, _, _ = bytes.Cut(description, []byte("print fmt:"))
		for _, m := range traceField().FindAllSubmatch(description, -1) {
			if offset := offsets[string(m[1])]; offset != nil {
				*offset, _ = strconv.Atoi(string(m[2])) // four digits at most
			}
		}
	}
	return f
}

// field returns the low 32 bits of a tracepoint's field, or 0 beyond its end.
func (s *sample) field(offset int) uint32 {
	if offset+4 > len(s.raw) {
		return 0
	}
	return order.Uint32(s.raw[offset:])
}

// inInterrupt reports whether a tracepoint was hit by an interrupt's handler, and not by the thread that it ran on.
func (f schedFields) inInterrupt(s *sample) bool {
	const hard, soft, nonMaskable = 0x08, 0x10, 0x40
	return s.field(f.flags)&(hard|soft|nonMaskable) != 0
}

// A taskState is why a thread left the CPU.
type taskState uint8

const (
	blocked taskState = iota
	uninterruptible
	preempted
	// kernelIdle is a thread of the kernel that waits for work.
	kernelIdle
	dead
)

func (f schedFields) stateOf(s *sample) taskState {
	const uninterruptibleBit, deadBits, parked, idle, oldIdle = 0x02, 0x30, 0x40, 0x80, 0x402
	switch state := s.field(f.state); {
	case state&0xff == 0: // the bit that marks preemption lies higher, and has moved several times
		return preempted
	case state == idle || state == parked || state&oldIdle == oldIdle:
		return kernelIdle
	case state&deadBits != 0:
		return dead
	case state&uninterruptibleBit != 0:
		return uninterruptible
	}
	return blocked
}
