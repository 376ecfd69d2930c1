package format

import "proflens/internal/lazy"

var stateFrame = lazy.Regexp(`^(?:(?:CPU|UNMANAGED_CODE|BLOCKED|AWAIT|DISK|NETWORK|READIED)_TIME|HARD_FAULT)(?: \(.*\))?$`)

// IsThreadState reports whether a frame is one with which dotnet-trace and PerfView end a stack, in any
// format, to say what the thread was doing. It becomes the tag state, so that its caller keeps the cost.
func IsThreadState(name string) bool { return stateFrame().MatchString(name) }
