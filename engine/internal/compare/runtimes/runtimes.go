// Package runtimes classifies frames by language and runtime, so that a finding can name code
// that a person can change, and not the runtime or library code that works on its behalf.
package runtimes

import (
	"slices"
	"strings"

	"proflens/engine/internal/query/names"
	"proflens/model"
)

// A Role is what a frame does in a program. Frames with lower roles make better names for a change.
type Role uint8

// The roles.
const (
	// Program is the program's own code, and whatever is not known to be anything else.
	Program Role = iota
	// Library is a language's standard library, or the system's.
	Library
	// Harness is the part of a benchmark framework that calls each benchmark.
	Harness
	// Runtime is a helper that the compiler calls for the program, such as a map lookup.
	Runtime
	// Collector, Allocator and Scheduler are runtime work that is a side effect of what the program does.
	Collector
	Allocator
	Scheduler
	// Interrupt is a signal or preemption handler. Its cost belongs to the code that it interrupted.
	Interrupt
)

// functionsByRole lists the known functions. The first match counts, and a final * matches any text.
var functionsByRole = []struct {
	role      Role
	functions []string
}{
	{Interrupt, []string{
		"runtime.asyncPreempt*", "runtime.sigtramp*", "runtime.sighandler", // Go
		"__restore_rt", "_sigtramp", "__kernel_rt_sigreturn", // signals
		"asm_sysvec_*", "asm_common_interrupt", "apic_timer_interrupt", "ret_from_intr", "el0t_64_irq", // Linux
		"SafepointBlob", "SafepointSynchronize::handle_polling_page_exception", // HotSpot
	}},
	{Collector, []string{
		"runtime.gc*", "runtime._GC", "runtime.GC", "runtime.bgsweep", "runtime.bgscavenge", // Go
		"gcWriteBarrier", "runtime.wb*", "runtime.bulkBarrier*",
		"(garbage collector)", "v8::internal::Heap::CollectGarbage*", // V8
		"ConcurrentGCThread::run", "GCTaskThread::run", "GangWorker::loop", "G1ParScanThreadState::*", "VM_GC_*", // HotSpot
		"gc_collect_main", "(garbage collection)", // CPython, Ruby
	}},
	{Allocator, []string{
		"runtime.mallocgc*", "runtime.newobject", "runtime.newarray", "runtime.makeslice*", "runtime.growslice", "runtime.makemap*", // Go
		"malloc", "calloc", "realloc", "free", "cfree", "_int_malloc", "_int_free", "operator new*", "operator delete*", // C and C++
		"__libc_malloc", "__libc_calloc", "__libc_realloc", "__libc_free", "__GI___libc_malloc", "__GI___libc_free",
		"tcmalloc::*", "tc_malloc", "tc_new", "tc_free", "je_malloc", "je_free", "mi_malloc", "mi_free",
		"__rust_alloc*", "__rust_realloc", "__rust_dealloc", "_PyObject_Malloc", "MemAllocator::allocate", // Rust, CPython, HotSpot
	}},
	{Scheduler, []string{
		"runtime.mcall", "runtime.schedule", "runtime.findRunnable", "runtime.park_m", "runtime.gopark*", "runtime.goready*", // Go
		"runtime.newproc*", "runtime.goexit0", "runtime.wakep", "runtime.sysmon", "runtime.morestack", "runtime.newstack", "runtime._System",
		"(idle)", "(program)", // V8
		"__schedule", "try_to_wake_up", // Linux
	}},
	{Harness, []string{
		"testing.(*B).runN", "testing.(*B).RunParallel.func1", // Go
		"benchmark::internal::BenchmarkInstance::Run", // Google Benchmark
	}},
	{Runtime, []string{"runtime.*", "internal/runtime/*", "v8::internal::*", "Builtins_*", "RegExp: *", "_PyEval_*", "itable stub", "vtable stub"}},
}

// A Classifier gives the frames of one program their roles.
type Classifier struct{ libraries names.Libraries }

// NewClassifier takes all frames of a profile, because an ambiguous name can only be
// classified once the program's language is known.
func NewClassifier(frames []model.Frame) (c Classifier) {
	for _, f := range frames {
		c.libraries.Note(f.Function)
	}
	return c
}

// Role returns a frame's role.
func (c Classifier) Role(frame model.Frame) Role {
	matches := func(pattern string) bool {
		prefix, isPrefix := strings.CutSuffix(pattern, "*")
		return frame.Function == pattern || isPrefix && strings.HasPrefix(frame.Function, prefix)
	}
	for _, row := range functionsByRole {
		if slices.ContainsFunc(row.functions, matches) {
			return row.role
		}
	}
	if c.libraries.Has(frame.Function, frame.File) || names.IsRuntimeBinary(frame.Binary) {
		return Library
	}
	return Program
}

// Changeable reports whether the role is program or library code, which is where a person would look to change a cost.
func (r Role) Changeable() bool { return r <= Library }

// Activity names the work of a role that is a side effect of the program, and is empty for the others.
func (r Role) Activity() string {
	switch r {
	case Collector:
		return "garbage collection"
	case Allocator:
		return "allocation"
	case Scheduler, Interrupt:
		return "scheduling"
	}
	return ""
}
