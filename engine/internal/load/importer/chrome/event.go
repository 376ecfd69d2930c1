package chrome

import (
	"github.com/go-json-experiment/json/jsontext"
	"github.com/zeebo/xxh3"

	"proflens/engine/internal/load/jsonfile"
)

// An event has the fields that any kind needs. Producers write ids and names as strings or as numbers.
type event struct {
	Name, Cat, Ph, Pid, Tid, ID, Scope jsonfile.Text
	ID2                                eventID
	Ts                                 micros
	Dur, Tdur                          duration
	// Args is the JSON as written. The next event overwrites it.
	Args jsontext.Value
}

type eventID struct{ Local, Global jsonfile.Text }

// A duration may be missing, which is not the same as 0.
type duration struct {
	micros
	given bool
}

func (d *duration) read(value jsontext.Value) error {
	d.given = value.Kind() != 'n'
	return d.UnmarshalJSON(value)
}

// A batch holds events on their way from the core that scans the JSON to the one that takes them in.
// What can be refused is decoded at once, so that an error has its line. The rest is kept as written.
type batch struct {
	events  []writtenEvent
	written []byte
}

type writtenEvent struct {
	name, cat, ph, pid, tid, id, scope, args extent
	id2                                      *eventID
	ts                                       micros
	dur, tdur                                duration
}

// An extent is a part of batch.written.
type extent struct{ from, to int }

func (b *batch) isFull() bool { return len(b.written) >= 64<<10 || len(b.events) >= 2048 }

// read adds the next event, unless it is damaged.
func (b *batch) read(in *jsonfile.Reader) error {
	b.events = append(b.events, writtenEvent{})
	err := in.Fields(b.readField)
	if err != nil {
		b.events = b.events[:len(b.events)-1]
	}
	return err
}

func (b *batch) readField(key []byte, value jsontext.Value) error {
	switch e := &b.events[len(b.events)-1]; string(key) {
	case "name":
		e.name = b.keep(value)
	case "cat":
		e.cat = b.keep(value)
	case "ph":
		e.ph = b.keep(value)
	case "pid":
		e.pid = b.keep(value)
	case "tid":
		e.tid = b.keep(value)
	case "id":
		e.id = b.keep(value)
	case "scope":
		e.scope = b.keep(value)
	case "args":
		e.args = b.keep(value)
	case "id2":
		e.id2 = &eventID{}
		return jsonfile.Unmarshal(value, e.id2)
	case "ts":
		return e.ts.UnmarshalJSON(value)
	case "dur":
		return e.dur.read(value)
	case "tdur":
		return e.tdur.read(value)
	}
	return nil
}

func (b *batch) keep(value jsontext.Value) extent {
	from := len(b.written)
	b.written = append(b.written, value...)
	return extent{from, len(b.written)}
}

// An eventDecoder finishes events without allocating, since a trace has millions.
type eventDecoder struct {
	e event
	// recent holds texts by their hash, so that one which recurs is not copied again.
	recent [1 << 13]jsonfile.Text
}

// decode returns an event that is valid until the next call. Its texts may be kept.
func (d *eventDecoder) decode(w *writtenEvent, written []byte) *event {
	e := &d.e
	set := func(field *jsonfile.Text, at extent) {
		var text []byte
		if at.to > at.from {
			text = jsonfile.Unquote(written[at.from:at.to])
		}
		if string(text) != string(*field) { // most are as in the event before
			*field = d.text(text)
		}
	}
	set(&e.Name, w.name)
	set(&e.Cat, w.cat)
	set(&e.Ph, w.ph)
	set(&e.Pid, w.pid)
	set(&e.Tid, w.tid)
	set(&e.ID, w.id)
	set(&e.Scope, w.scope)
	e.Ts, e.Dur, e.Tdur, e.Args, e.ID2 = w.ts, w.dur, w.tdur, written[w.args.from:w.args.to], eventID{}
	if w.id2 != nil {
		e.ID2 = *w.id2
	}
	return e
}

func (d *eventDecoder) text(text []byte) jsonfile.Text {
	known := &d.recent[xxh3.Hash(text)%uint64(len(d.recent))]
	if string(*known) != string(text) {
		*known = jsonfile.Text(text)
	}
	return *known
}
