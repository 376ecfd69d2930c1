package chrome

import (
	"cmp"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/jsonfile"
)

type threadID struct{ pid, tid jsonfile.Text }

type thread struct {
	threadID
	name jsonfile.Text
	// spans are those that are not asynchronous, in the order of the file. Once all are read, they move to sorted.
	spans  spanList
	sorted []span
	// number is its position among all threads.
	number   uint32
	profiles []*cpuProfile
	messages []message
	// heap is the latest size of its JavaScript heap.
	heap int64
}

type threads struct {
	byID      map[threadID]*thread
	processes map[jsonfile.Text]jsonfile.Text // names by pid
	all       []*thread
	latest    *thread
}

func newThreads() threads {
	return threads{byID: map[threadID]*thread{}, processes: map[jsonfile.Text]jsonfile.Text{}}
}

func (ts *threads) of(pid, tid jsonfile.Text) *thread {
	id := threadID{pid, tid}
	if ts.latest != nil && ts.latest.threadID == id {
		return ts.latest
	}
	t := ts.byID[id]
	if t == nil {
		t = &thread{threadID: id, number: uint32(len(ts.all))}
		ts.byID[id], ts.all = t, append(ts.all, t)
	}
	ts.latest = t
	return t
}

func (ts *threads) readMetadata(e *event) {
	var args struct{ Name jsonfile.Text }
	_ = jsonfile.Unmarshal(e.Args, &args) // without a name, the id stands for one
	switch e.Name {
	case "thread_name":
		ts.of(e.Pid, e.Tid).name = args.Name
	case "process_name":
		ts.processes[e.Pid] = args.Name
	}
}

func (ts *threads) labels(b *builder.Builder, t *thread, more ...builder.Label) builder.Labels {
	list := []builder.Label{
		{Key: "thread", Text: string(cmp.Or(t.name, "thread "+cmp.Or(t.tid, "0")))}, {Key: "tid", Text: string(t.tid)},
		{Key: "process", Text: string(ts.processes[t.pid])}, {Key: "pid", Text: string(t.pid)},
	}
	return b.Labels(builder.WithText(append(list, more...))...)
}
