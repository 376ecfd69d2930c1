package perfscript

import (
	"bytes"
	"fmt"

	"proflens/engine/internal/load/importer/format"
	"proflens/engine/internal/load/lines"
	"proflens/internal/units"
)

// omissions is the account of what the text has and the profile lacks.
type omissions struct {
	records            format.Tally
	lost, untimedWaits int64
	// withColumns counts the samples that have columns like example.
	withColumns int64
	example     string
	cpu         bool
}

// addRecord takes what --show-mmap-events and its kin print, and reports false for a sample.
func (o *omissions) addRecord(event, rest []byte) bool {
	const prefix = "PERF_RECORD_"
	kind := event
	if !bytes.HasPrefix(kind, []byte(prefix)) {
		if !bytes.HasPrefix(rest, []byte(prefix)) {
			return false
		}
		kind, rest = firstColumn(rest)
	}
	kind, _, _ = bytes.Cut(kind, []byte("("))
	o.records.Add(string(kind), 1)
	if count, ok := bytes.CutPrefix(rest, []byte("lost ")); ok {
		n, _ := parseNumber(count) // what is no number adds nothing
		o.lost += n
	}
	return true
}

func (o *omissions) addColumns(columns []byte) {
	if o.withColumns == 0 {
		o.example = lines.Quote(columns)
	}
	o.withColumns++
}

func (o *omissions) warnings() []string {
	list := o.records.Note("records that are not samples were left out")
	if o.lost > 0 {
		list = append(list, fmt.Sprintf("perf lost %s while recording; raise its buffer with -m, or lower -F", units.Counted(o.lost, "event")))
	}
	if o.withColumns > 0 {
		list = append(list, fmt.Sprintf("columns such as %s were not read, in %s of the samples", o.example, units.Count(o.withColumns)))
	}
	return append(list, UntimedWaits(o.untimedWaits)...)
}

// comments tell of the processor's column, which perf prints unasked and which changes no figure.
func (o *omissions) comments() []string {
	if !o.cpu {
		return nil
	}
	return []string{"The processor of each sample is not kept."}
}
