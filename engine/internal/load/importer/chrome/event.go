package chrome

import (
	"github.com/go-json-experiment/json/jsontext"
	"github.com/zeebo/xxh3"

	"proflens/engine/internal/load/jsonfile"
)

// An event has the fields that any kind needs. Producers write ids and names as strings or as numbers.
type event struct {
	Name, Cat, Ph, Pid, Tid, ID, Scope jsonfile.Text
	ID2                                struct{ Local, Global jsonfile.Text }
	Ts                                 micros
	Dur, Tdur                          duration
	// Args is the JSON as written. The next event overwrites it.
	Args jsontext.Value
}

// A duration may be missing, which is not the same as 0.
type duration struct {
	micros
	given bool
}

func (d *duration) read(value jsontext.Value) error {
	d.given = value.Kind() != 'n'
	return d.UnmarshalJSON(value)
}

// An eventReader decodes events without allocating, since a trace has millions.
type eventReader struct {
	in        *jsonfile.Reader
	e, before event
	// recent holds texts by their hash, so that one which recurs is not copied again.
	recent [1 << 13]jsonfile.Text
}

// next returns an event that is valid until the next call. Its texts may be kept.
func (r *eventReader) next() (*event, error) {
	r.before = r.e
	r.e = event{Args: r.e.Args[:0]}
	return &r.e, r.in.Fields(r.readField)
}

func (r *eventReader) readField(key []byte, value jsontext.Value) error {
	switch e := &r.e; string(key) {
	case "name":
		e.Name = r.text(value, r.before.Name)
	case "cat":
		e.Cat = r.text(value, r.before.Cat)
	case "ph":
		e.Ph = r.text(value, r.before.Ph)
	case "pid":
		e.Pid = r.text(value, r.before.Pid)
	case "tid":
		e.Tid = r.text(value, r.before.Tid)
	case "id":
		e.ID = r.text(value, r.before.ID)
	case "scope":
		e.Scope = r.text(value, r.before.Scope)
	case "id2":
		return jsonfile.Unmarshal(value, &e.ID2)
	case "ts":
		return e.Ts.UnmarshalJSON(value)
	case "dur":
		return e.Dur.read(value)
	case "tdur":
		return e.Tdur.read(value)
	case "args":
		e.Args = append(e.Args[:0], value...)
	}
	return nil
}

func (r *eventReader) text(value jsontext.Value, likely jsonfile.Text) jsonfile.Text {
	text := jsonfile.Unquote(value)
	if string(text) == string(likely) {
		return likely
	}
	known := &r.recent[xxh3.Hash(text)%uint64(len(r.recent))]
	if string(*known) != string(text) {
		*known = jsonfile.Text(text)
	}
	return *known
}
