package chrome

import (
	"cmp"
	"encoding/json"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/jsonstream"
)

type threadID struct{ pid, tid jsonstream.Text }

type thread struct {
	threadID
	name jsonstream.Text
}

type threads struct {
	byID      map[threadID]*thread
	processes map[jsonstream.Text]jsonstream.Text // names by pid
}

func newThreads() threads {
	return threads{map[threadID]*thread{}, map[jsonstream.Text]jsonstream.Text{}}
}

func (ts *threads) of(pid, tid jsonstream.Text) *thread {
	id := threadID{pid, tid}
	t := ts.byID[id]
	if t == nil {
		t = &thread{threadID: id}
		ts.byID[id] = t
	}
	return t
}

func (ts *threads) readMetadata(e *event) {
	var args struct{ Name jsonstream.Text }
	_ = json.Unmarshal(e.Args, &args) // without a name, the id stands for one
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
