package owners

import (
	"strings"

	"proflens/model"
)

// A Role is what a frame does in a program. It lets a finding name code that a person can change,
// and not the runtime or library code that works on its behalf. Frames with lower roles make better names for a change.
type Role uint8

// The roles.
const (
	// Program is the program's own code and its dependencies, and whatever is not known to be anything else.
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

// functionsByRole lists the known functions. A final * matches any text. An exact name counts first, and then the first pattern.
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
		"MinorGC", "MajorGC", "V8.GC*", "CppGC.*", "BlinkGC.*", // the spans of Chrome and Node
		"ConcurrentGCThread::run", "GCTaskThread::run", "GangWorker::loop", "G1ParScanThreadState::*", "VM_GC_*", // HotSpot
		"gc_collect_main", "(garbage collection)", // CPython, Ruby
	}},
	{Allocator, []string{
		"runtime.mallocgc*", "runtime.newobject", "runtime.newarray", "runtime.makeslice*", "runtime.growslice", "runtime.makemap*", // Go
		"runtime.(*mheap).alloc*",
		"malloc", "calloc", "realloc", "free", "cfree", "_int_malloc", "_int_free", "operator new*", "operator delete*", // C and C++
		"__libc_malloc", "__libc_calloc", "__libc_realloc", "__libc_free", "__GI___libc_malloc", "__GI___libc_free",
		"tcmalloc::*", "tc_malloc", "tc_new", "tc_free", "je_malloc", "je_free", "mi_malloc", "mi_free",
		"__rust_alloc*", "__rust_realloc", "__rust_dealloc", "__rustc::__r*", // Rust
		"_PyObject_Malloc", "MemAllocator::allocate", // CPython, HotSpot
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

// exactRoles and prefixRoles index functionsByRole. The second is by a pattern's first byte.
var exactRoles, prefixRoles = indexRoles()

type rolePrefix struct {
	prefix string
	role   Role
}

func indexRoles() (exact map[string]Role, prefixes [256][]rolePrefix) {
	exact = map[string]Role{}
	for _, row := range functionsByRole {
		for _, pattern := range row.functions {
			if prefix, isPrefix := strings.CutSuffix(pattern, "*"); isPrefix {
				prefixes[prefix[0]] = append(prefixes[prefix[0]], rolePrefix{prefix, row.role})
			} else {
				exact[pattern] = row.role
			}
		}
	}
	return exact, prefixes
}

// roleByName returns the role of a known function, and Program for any other.
func roleByName(function string) Role {
	if role, known := exactRoles[function]; known || function == "" {
		return role
	}
	for _, p := range prefixRoles[function[0]] {
		if strings.HasPrefix(function, p.prefix) {
			return p.role
		}
	}
	return Program
}

// IsScheduler reports whether a function of a runtime or the kernel finds work for threads, or waits for some.
func IsScheduler(function string) bool {
	return roleByName(function) == Scheduler && function != "(program)"
}

// IsAllocator reports whether a function hands out memory or takes it back.
func IsAllocator(function string) bool { return roleByName(function) == Allocator }

// IsProfiler reports whether a function is the profiler's own, which some leave on top of every stack.
func IsProfiler(function string) bool {
	return containsAny(function, "backtrace::backtrace::", "pprof::", "perf_signal_handler")
}

// IsCompiler reports whether a function of a runtime compiles the program's code while that runs.
func IsCompiler(function string) bool {
	return hasAnyPrefix(function, "CompileBroker::", "C2Compiler::", "Compile::", "v8::internal::compiler::", "v8::internal::maglev::", "v8::internal::Compiler::")
}

// Role returns what a frame does in the program.
func (c *Classifier) Role(frame model.Frame) Role {
	if role := roleByName(frame.Function); role != Program {
		return role
	}
	if c.Origin(Code{frame.Function, frame.File, frame.Binary}).Owner.IsPlatform() {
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
