package v8

import (
	"fmt"
	"strings"

	"proflens/internal/units"
)

// Clock is the comment of every profile with V8's samples.
const Clock = "V8 samples by the clock, so cpu includes the time that the thread was blocked in a call. Only (idle) is left out."

// blocks reports whether a function is one of the runtime's synchronous calls, such as spawnSync or readSync.
func (f CallFrame) blocks() bool {
	return strings.HasSuffix(f.FunctionName, "Sync") && (f.URL == "" || strings.HasPrefix(f.URL, "node:"))
}

// inBlockingCall reports whether a node is such a call, or native code that one runs.
func (t *Tree) inBlockingCall(id int64) bool {
	c := &t.calls[t.positions[id]]
	caller, ok := t.positions[t.parents[id]]
	return c.blocks || !c.scripted && ok && t.calls[caller].blocks
}

// Warnings says so where much of what counts as cpu may have been waiting.
func (t *Tree) Warnings() []string {
	const much = 0.1
	if float64(t.blocked) <= much*float64(t.busy) {
		return nil
	}
	return []string{fmt.Sprintf("V8's cpu includes blocking calls: %s of its %s were in synchronous calls of the runtime, which may have been waiting",
		units.Format(t.blocked, "nanoseconds"), units.Format(t.busy, "nanoseconds"))}
}
