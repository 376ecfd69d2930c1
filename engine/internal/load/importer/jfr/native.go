package jfr

import "proflens/internal/lazy"

// An activity is what a sample found its thread doing, and so how much of the thread's CPU time it can stand for.
type activity uint8

const (
	inJava    activity = iota
	inNative           // it may compute, or be blocked
	inSyscall          // a native method that does little but a system call, and so uses only system time
	waiting            // one that only waits, such as for a connection
	activities
)

var (
	syscallMethod = lazy.Regexp(`^(?:sun\.nio\.(?:ch|fs)|java\.(?:io|net)|java\.lang\.(?:UNIX)?Process\w*|io\.netty\.channel)\.`)
	waitingMethod = lazy.Regexp(`(?i)(?:wait|poll|accept|select|kevent|GetQueuedCompletionStatus)[^.]*$`)
)

func activityOf(nativeMethod string) activity {
	switch {
	case !syscallMethod().MatchString(nativeMethod):
		return inNative
	case waitingMethod().MatchString(nativeMethod):
		return waiting
	}
	return inSyscall
}
