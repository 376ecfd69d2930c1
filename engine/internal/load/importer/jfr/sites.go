package jfr

import (
	"strings"

	"proflens/engine/internal/load/builder"
	"proflens/internal/lazy"
	"proflens/model"
)

// A site is a stack, and what its methods say of a thread that waits there.
type site struct {
	stack builder.Stack
	// status is empty where no method is known to wait.
	status model.Status
	// joins is set in a wait for threads to end.
	joins bool
	// start is the thread's starting method if this may be its loop on a queue or a condition, and depth how far below that it waits.
	start string
	depth int
}

// The patterns that methods are told by. async-profiler also sees the functions of the JVM and the system.
var (
	javaMethod = lazy.Regexp(`^[^:\[ ]+\.[^\d.:][^.:]*$`)
	// plumbing carries out a wait for its caller.
	plumbing = lazy.Regexp(`^(?:java\.lang\.(?:Object\.wait|(?:Virtual)?Thread\.(?:sleep|join|park)|System\$|ref\.\w*Queue\.)|(?:sun|jdk\.internal)\.misc\.|` +
		`java\.(?:io|net|nio)\.|sun\.(?:nio|net|security\.ssl)\.|io\.netty\.channel\.(?:epoll|kqueue|uring|unix)\.\w*(?:Native|Socket|FileDescriptor)\.|` +
		`java\.util\.concurrent\.(?:locks\.|TimeUnit\.|Semaphore|CountDownLatch|ForkJoinPool\.\w*(?:anagedBlock|compensatedBlock)))|(?:Queue|Deque)(?:\$\w+)*\.\w+$`)
	takesLock = lazy.Regexp(`^java\.util\.concurrent\.locks\.\w*Lock(?:\$\w+)?\.\w*[lL]ock|^java\.util\.concurrent\.Semaphore\.|\bObjectMonitor::(?:[eE]nter|ReenterI)`)
	// awaitsWork are the loops of well-known workers, and the calls that only a worker's loop makes.
	awaitsWork = lazy.Regexp(`ThreadPoolExecutor\.getTask$|ForkJoinPool\.(?:awaitWork|runWorker|scan)$|` +
		`^java\.util\.(?:TimerThread\.mainLoop|concurrent\.DelayScheduler\.loop)$|^java\.lang\.ref\.|^jdk\.jfr\.internal\.|` +
		`^java\.lang\.(?:ProcessHandleImpl\.waitForProcessExit|VirtualThread\.takeVirtualThreadListToUnblock)|^java\.awt\.EventQueue\.getNextEvent$|` +
		`^sun\.nio\.(?:ch\.(?:\w*Selector\w*\.\w*[sS]elect|\w*Poller\.poll|\w*Port\$EventHandlerTask\.|[\w$]+\.accept)|fs\.\w*Watch(?:Service\.(?:take|poll)|Service\$Poller\.run))|` +
		`^java\.net\.ServerSocket\.accept$|^sun\.net\.www\.http\.KeepAliveCache\.run$|^sun\.awt\.AWTAutoShutdown\.run$|` +
		`^io\.netty\..*\.(?:epollWait\w*|keventWait|takeTask|waitForNextTick)$|^org\.eclipse\.jetty\..*\.(?:idleJobPoll|reservedWait|waitForTask)$|` +
		`^kotlinx\.coroutines\.scheduling\.CoroutineScheduler\$Worker\.park$`)
	sleeps       = lazy.Regexp(`^java\.lang\.Thread\.sleep`)
	usesNetwork  = lazy.Regexp(`^(?:java\.net\.(?:\w*Socket|Inet\w*Address)|sun\.nio\.ch\.(?:Net\.|\w*(?:Socket|Datagram))|io\.netty\.channel\.)`)
	usesFiles    = lazy.Regexp(`^(?:java\.io\.\w*File|sun\.nio\.(?:fs\.|ch\.\w*File))`)
	synchronizes = lazy.Regexp(`^(?:java\.lang\.Object\.wait|(?:sun|jdk\.internal)\.misc\.Unsafe\.park)`)
	joinsThreads = lazy.Regexp(`^java\.lang\.Thread\.join$|^java\.util\.concurrent\.\w+\.awaitTermination$`)
	// suppliesOrBorrows names waits for room or for a resource, which look like those for work.
	suppliesOrBorrows = lazy.Regexp(`^java\.util\.concurrent\.CountDownLatch|^java\.io\.|\.(?:put|offer|add|push|enqueue|send|write|produce|submit|acquire|borrow|lease|lock|getConnection)\w*$`)
	// startsThread are the frames between a thread's start and the program's own method.
	startsThread  = lazy.Regexp(`^java\.lang\.(?:Virtual)?Thread\.run|\$\$Lambda|^java\.lang\.invoke\.`)
	waitsNatively = lazy.Regexp(`pthread_(?:cond_\w*wait|\w*join)|sem_\w*wait|futex_abstimed_wait|nanosleep|psynch_cvwait|semaphore_\w*wait_trap`)
	ofTheJDK      = lazy.Regexp(`^(?:java|jdk)\.`)
)

// A role is the set of those patterns that a method matches. A recording has far fewer methods than frames.
type role uint16

const (
	isJava role = 1 << iota
	isPlumbing
	isLock
	isIdle
	isSleep
	isNetwork
	isFile
	isSync
	isJoin
	isSupply
	isStart
	isJDK
	isNativeWait
)

func roleOf(method string) (r role) {
	for i, matches := range []bool{
		javaMethod().MatchString(method) && !libraryPath().MatchString(method),
		plumbing().MatchString(method), takesLock().MatchString(method), awaitsWork().MatchString(method),
		sleeps().MatchString(method), usesNetwork().MatchString(method), usesFiles().MatchString(method), synchronizes().MatchString(method),
		joinsThreads().MatchString(method), suppliesOrBorrows().MatchString(method), startsThread().MatchString(method), ofTheJDK().MatchString(method),
		waitsNatively().MatchString(method),
	} {
		if matches {
			r |= 1 << i
		}
	}
	return r
}

// roles caches the role of each method.
type roles map[string]role

func (rs roles) of(method string) role {
	r, ok := rs[method]
	if !ok {
		r = roleOf(method)
		rs[strings.Clone(method)] = r
	}
	return r
}

// siteOf reads a stack's methods from the leaf, up to the first that is no plumbing: the one that wanted to wait.
func (rs roles) siteOf(methods []string, s stack) *site {
	var seen role
	caller := len(methods)
	for i, method := range methods {
		r := rs.of(method)
		seen |= r
		if r&(isJava|isPlumbing) == isJava {
			caller = i
			break
		}
	}
	at := &site{stack: s.stored, joins: seen&isJoin != 0}
	switch {
	case seen&isLock != 0:
		at.status = model.Sync
	case seen&isIdle != 0, seen&(isJava|isNativeWait) == isNativeWait: // the latter is a thread of the JVM, such as a compiler
		at.status = model.Idle
	case seen&isSleep != 0:
		at.status = model.Sleep
	case seen&isSync != 0:
		at.status = model.Sync
		if seen&(isJoin|isSupply|isNetwork) == 0 && !s.truncated {
			at.start, at.depth = rs.loopOf(methods[caller:])
		}
	case seen&isNetwork != 0:
		at.status = model.Network
	case seen&isFile != 0:
		at.status = model.IO
	}
	return at
}

// loopOf returns the starting method of a stack and the number of calls from it, or nothing if the JDK's code lies between.
// That leaves out futures, and the tasks of an executor, whose wait on a queue may as well be for a pooled connection.
func (rs roles) loopOf(methods []string) (start string, depth int) {
	for _, method := range methods {
		switch r := rs.of(method); {
		case r&isJava == 0, r&isStart != 0:
		case r&isJDK != 0:
			return "", 0
		default:
			start, depth = method, depth+1
		}
	}
	return strings.Clone(start), depth - 1
}
