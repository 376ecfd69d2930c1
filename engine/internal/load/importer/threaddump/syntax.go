package threaddump

import (
	"bytes"
	"cmp"
	"strconv"
	"strings"
	"time"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/support/javaname"
	"proflens/internal/lazy"
)

const states = `(NEW|RUNNABLE|BLOCKED|WAITING|TIMED_WAITING|TERMINATED)`

// threadLines are the ways in which a thread starts. Each gives a name, an id and a state, of which the last may be empty.
var threadLines = []struct {
	pattern         lazy.Pattern
	name, id, state int
}{
	// jstack: "main" #1 prio=5 tid=0x00007f52f4011800 nid=0x3964 runnable. A name with a line break has its first quote
	// on an earlier line, and some releases of JDK 17 write no name for the sampler of JFR.
	{lazy.Regexp(`^(?:"?(.*)" (?:[^"]* )?|os_prio=[^"]* )tid=(?:0x)?[[:xdigit:]]+ nid=(\w+)()`), 1, 2, 3},
	// ThreadInfo.toString: "main" prio=5 Id=1 BLOCKED on java.lang.Object@1b6d3586 owned by "worker" Id=12
	{lazy.Regexp(`^"(.*?)" (?:daemon )?(?:prio=\d+ )?Id=(\d+) (?:Group=\S+ )?` + states), 1, 2, 3},
	// VisualVM and Spring Boot: "main" - Thread t@1
	{lazy.Regexp(`^"(.*)" - Thread t@(\d+)()$`), 1, 2, 3},
	// Thread.dump_to_file: #21 "worker" virtual WAITING 2025-09-16T10:15:30.1Z, without the state and time before JDK 25
	{lazy.Regexp(`^#(\d+) "(.*)"(?: virtual)?(?: ` + states + ` \S+)?$`), 2, 1, 3},
}

// parseThread reads the first line of a thread.
func parseThread(line []byte) (thread, bool) {
	if len(line) == 0 || line[0] != '"' && line[0] != '#' && !bytes.Contains(line, []byte(" nid=")) {
		return thread{}, false
	}
	for _, form := range threadLines {
		m := form.pattern().FindSubmatch(line)
		if m == nil {
			continue
		}
		t := thread{name: cmp.Or(string(m[form.name]), "(unnamed)"), id: string(m[form.id]), state: string(m[form.state])}
		if id, err := strconv.ParseUint(t.id, 0, 64); err == nil {
			t.id = strconv.FormatUint(id, 10) // as top and perf show it
		}
		return t, true
	}
	return thread{}, false
}

const title = "Full thread dump "

// titleAt returns where HotSpot's title starts in a line, or -1. What precedes it is the prefix that a log gives every line.
func titleAt(line []byte) int {
	if !bytes.HasSuffix(line, []byte("):")) || bytes.Contains(line, []byte("J9")) {
		return -1
	}
	return bytes.Index(line, []byte(title))
}

// parseTime reads the time that ends a line. HotSpot writes it in the local zone, which it does not name.
func parseTime(line []byte) time.Time {
	if len(line) == 0 || !bytes.ContainsAny(line[len(line)-1:], "0123456789Z") {
		return time.Time{}
	}
	if t, err := time.ParseInLocation(time.DateTime, string(line[max(len(line)-len(time.DateTime), 0):]), time.Local); err == nil {
		return t
	}
	t, _ := time.Parse(time.RFC3339, string(bytes.TrimSpace(line))) // zero for any other line
	return t
}

var (
	// app//com.acme.App.run(App.java:12), java.lang.Thread.sleep(java.base@17/Native Method), com.acme.App$$Lambda$1/0x0000000800c01000.run(Unknown Source)
	frameLine = lazy.Regexp(`^(?:at (?:\S*/)??|(?:\S*/)??)([^\s/]+(?:/\d\w*)?)\.([^./:]*[^./: ])\((?:[^()]*/)?([^()/]*?)(?::(-?\d+))?\)$`)
	// - waiting to lock <0x000000062f4064e8> (a java.lang.Object)
	lockLine = lazy.Regexp(`^- ([a-z() -]*?) *<(\w+)> \(a ([^\s)]+)`)
	// The same from ThreadInfo.toString: -  blocked on java.lang.Object@1b6d3586
	beanLockLine = lazy.Regexp(`^- +((?:blocked on|waiting on|locked)?) *(([^\s<@]+)@[[:xdigit:]]+)$`)
	// remark matches the lines in a dump that say nothing about where a thread is.
	remark = lazy.Regexp(`^(?:- |Locked (?:ownable )?synchronizers|Number of locked synchronizers|No compile task|Compiling:|Carrying virtual thread|` +
		`Threads class SMR info|_java_thread_list|_to_delete_list|next-> |0x[[:xdigit:]]+(?:,|$)|\}$)`)
)

// parseFrame reads a method and its line, without the class loader and the module.
func parseFrame(line []byte) (f builder.Function, number int64, ok bool) {
	m := frameLine().FindSubmatch(line)
	if m == nil {
		return f, 0, false
	}
	f.Name = javaname.Class(string(m[1])) + "." + string(m[2])
	if file := string(m[3]); !strings.Contains(file, " ") { // not "Native Method" or "Unknown Source"
		f.File = file
	}
	number, _ = strconv.ParseInt(string(m[4]), 10, 64) // 0 where there is none
	return f, max(number, 0), true
}

// parseLock reads a lock, and what the thread does with it.
func parseLock(line []byte) (verb string, l lock, ok bool) {
	if line[0] != '-' {
		return "", l, false
	}
	m := lockLine().FindSubmatch(line)
	if m == nil {
		m = beanLockLine().FindSubmatch(line)
	}
	if m == nil {
		return "", l, false
	}
	return string(m[1]), lock{address: string(m[2]), class: javaname.Class(string(m[3]))}, true
}
