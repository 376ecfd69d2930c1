package macos

import (
	"strconv"
	"strings"

	"proflens/engine/internal/load/builder"
	"proflens/internal/lazy"
)

var (
	// Main Thread  0x8480c1 (server, pid: 493). Newer versions put the id in parentheses.
	threadTitle = lazy.Regexp(`^(.*?)\s+\(?0x([[:xdigit:]]+)\)?(?: \((.*), pid: (\d+)\))?$`)
	// server (493)
	processTitle = lazy.Regexp(`^(.+) \((\d+)\)$`)
)

// A task is a thread, a process or both. Ids are decimal.
type task struct{ thread, tid, process, pid string }

// parseThread reads a thread as Instruments shows it.
func parseThread(title string) (t task, ok bool) {
	m := threadTitle().FindStringSubmatch(title)
	if m == nil {
		return t, false
	}
	tid, err := strconv.ParseUint(m[2], 16, 64)
	return task{m[1], strconv.FormatUint(tid, 10), m[3], m[4]}, err == nil
}

// parseProcess reads a process as Instruments shows it.
func parseProcess(title string) (t task, ok bool) {
	m := processTitle().FindStringSubmatch(title)
	if m == nil {
		return t, false
	}
	return task{process: m[1], pid: m[2]}, true
}

// tags returns those of the task and of more that have a value.
func (t task) tags(more ...builder.Label) []builder.Label {
	all := append([]builder.Label{
		{Key: "thread", Text: t.thread}, {Key: "tid", Text: t.tid}, {Key: "process", Text: t.process}, {Key: "pid", Text: t.pid},
	}, more...)
	return builder.WithText(all)
}

// buildID returns a Mach-O file's UUID as the symbolizer has it.
func buildID(uuid string) string { return strings.ToLower(strings.ReplaceAll(uuid, "-", "")) }
