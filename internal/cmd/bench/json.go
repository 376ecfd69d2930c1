package main

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
)

// The generated traces, by the names of their inputs.
const (
	completeEvents = "complete events"
	eventsWithArgs = "complete events with arguments"
	pairedEvents   = "begin and end events"
)

// traces compares a whole `top` with what a viewer in a browser must do first: parse the file.
func (b *bench) traces() {
	const parse = `JSON.parse(require("fs").readFileSync(process.argv[1], "utf8"))`
	for _, shape := range []string{completeEvents, eventsWithArgs, pairedEvents} {
		file := b.input(shape)
		m := inTurns(runs, b.runner(cliProgram, "top", "--no-cache", file), b.runner("node", "-e", parse, file))
		ours, node := m[0], m[1]
		row(fmt.Sprintf("`top` on %d MB of Trace Event JSON: %s", must(os.Stat(file)).Size()>>20, shape), ours,
			fmt.Sprintf("%.2f × Node's time, %.2f × its memory", ours.over(node), float64(ours.peak)/float64(node.peak)))
		row("Node's `JSON.parse` of it", node, "")
		check(os.Remove(file))
	}
}

// A traceWriter makes up the calls of 2,000 functions on 8 threads.
type traceWriter struct {
	w      io.Writer
	shape  string
	random *rand.Rand
	size   int
	err    error
	now    [8]int // by thread, in microseconds
}

// writeTrace writes 100 MB of Trace Event JSON.
func writeTrace(w io.Writer, shape string) error {
	t := traceWriter{w: w, shape: shape, random: rand.New(rand.NewPCG(1, 1))}
	t.write(`{"traceEvents":[{"name":"process_name","ph":"M","pid":4242,"args":{"name":"server"}}`)
	for t.size < 100<<20 && t.err == nil {
		t.call(t.random.IntN(len(t.now)), t.random.IntN(5), 0)
	}
	t.write("\n]}\n")
	return t.err
}

func (t *traceWriter) write(text string) {
	if t.err == nil {
		_, t.err = io.WriteString(t.w, text)
		t.size += len(text)
	}
}

func (t *traceWriter) call(thread, function, depth int) {
	const deepest, functions, uptime = 6, 2000, 1_700_000_000
	now, start := &t.now[thread], t.now[thread]
	event := func(phase string, at int, more string) {
		t.write(fmt.Sprintf(",\n"+`{"name":"module%d::function%d","cat":"category%d","ph":%q,"pid":4242,"tid":%d,"ts":%d%s}`,
			function%40, function, function%5, phase, 100+thread, uptime+at, more))
	}
	if t.shape == pairedEvents {
		event("B", start, "")
	}
	*now += 2 + t.random.IntN(50)
	for calls := t.random.IntN(4); calls > 0 && depth < deepest; calls-- {
		t.call(thread, (3*function+1+t.random.IntN(3))%functions, depth+1)
		*now += 2 + t.random.IntN(20)
	}
	switch t.shape {
	case pairedEvents:
		event("E", *now, "")
	case eventsWithArgs:
		event("X", start, fmt.Sprintf(`,"dur":%d,"args":{"path":"/items/%d","rows":%d}`, *now-start, t.random.IntN(1e6), t.random.IntN(1000)))
	default:
		event("X", start, fmt.Sprintf(`,"dur":%d`, *now-start))
	}
}
