// Package threads tells from their names which threads belong together.
package threads

import (
	"regexp"
	"strings"
)

var (
	digits = regexp.MustCompile(`[0-9]+`)
	// async-profiler writes a thread as "[name tid=N]".
	bracketed = regexp.MustCompile(`^\[(.*) tid=[0-9]+\]$`)
)

func bare(thread string) string {
	if parts := bracketed.FindStringSubmatch(thread); parts != nil {
		return parts[1]
	}
	return thread
}

// Pool returns the pool of a thread: Binder:14330_3 is in Binder:%d_%d.
func Pool(thread string) string { return digits.ReplaceAllLiteralString(bare(thread), "%d") }

// mostGroups is how many groups still are few. More mean that the first number tells threads apart, not executors.
const mostGroups = 20

// A Group is those threads of a pool that share the first of several numbers.
type Group struct {
	// Name keeps that number: pool-2-thread-%d.
	Name string
	// Pattern is a regular expression, without commas, for the names of its threads.
	Pattern string
}

// Groups returns the group of each of one pool's distinct threads. It is nil
// unless they fall into a few groups, not all of which are single threads.
func Groups(pool []string) []Group {
	groups, byName := make([]Group, len(pool)), map[string]Group{}
	for i, thread := range pool {
		thread = bare(thread)
		numbers := digits.FindAllStringIndex(thread, 2)
		if len(numbers) < 2 {
			return nil
		}
		head, tail := thread[:numbers[0][1]], thread[numbers[0][1]:]
		name := head + digits.ReplaceAllLiteralString(tail, "%d")
		if _, known := byName[name]; !known {
			expression := regexp.QuoteMeta(head) + digits.ReplaceAllLiteralString(regexp.QuoteMeta(tail), "[0-9]+")
			byName[name] = Group{name, `^\[?` + strings.ReplaceAll(expression, ",", `\x2c`) + `( tid=[0-9]+\])?$`}
		}
		if len(byName) > mostGroups {
			return nil
		}
		groups[i] = byName[name]
	}
	if len(byName) < 2 || len(byName) == len(pool) {
		return nil
	}
	return groups
}
