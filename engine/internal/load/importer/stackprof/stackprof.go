// Package stackprof imports the profiles of Ruby's stackprof, as it dumps them with Marshal or as JSON.
package stackprof

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"strconv"

	"proflens/engine/internal/load/importer/format"
	"proflens/engine/internal/load/jsonfile"
	"proflens/engine/internal/load/limits"
)

// RecognizesDump reports whether a file is a marshalled hash that starts with stackprof's keys.
func RecognizesDump(head []byte) bool {
	const within = 256
	return bytes.HasPrefix(head, []byte(marshalMagic+"{")) && bytes.Contains(head[:min(len(head), within)], []byte("gc_samples"))
}

// RecognizesJSON reports whether JSON has stackprof's keys.
func RecognizesJSON(head []byte) bool {
	has := func(key string) bool { return bytes.Contains(head, []byte(`"`+key+`"`)) }
	return has("gc_samples") || has("total_samples") && has("frames")
}

// ReadDump converts what stackprof writes to the file named by out.
func ReadDump(ctx context.Context, input format.Input) (format.Output, error) {
	m := &marshal{r: bufio.NewReader(input.Stream), strings: map[int64]string{}}
	for range marshalMagic {
		m.byte()
	}
	d := newDump(m)
	if err := m.Table(d.readMember); err != nil {
		return format.Output{}, fmt.Errorf("reading stackprof's dump: %w", err)
	}
	out, err := d.convert(ctx)
	if _, end := m.r.Peek(1); end == nil {
		out.Warnings = append(out.Warnings, "more data follows the first profile, and was left out")
	}
	return out, err
}

// ReadJSON converts the same results as JSON.
func ReadJSON(ctx context.Context, input format.Input) (format.Output, error) {
	d := newDump(jsonSource{input.JSON})
	if err := input.JSON.Document(d.readMember); err != nil {
		return format.Output{}, err
	}
	return d.convert(ctx)
}

// A source is a place in either encoding. Nil reads as 0, or as empty.
type source interface {
	Table(member func(key string) error) error
	Array(element func() error) error
	Integer() (int64, error)
	Text() (string, error)
	Skip() error
}

type jsonSource struct{ *jsonfile.Reader }

func (s jsonSource) Integer() (n int64, err error) {
	err = s.Value(&n)
	return n, err
}

func (s jsonSource) Text() (text string, err error) {
	err = s.Value(&text)
	return text, err
}

// A dump holds the results until all are read, since a stack's lines and times follow all the stacks.
type dump struct {
	in                        source
	mode                      string
	interval, samples, missed int64
	frames                    map[int64]frame
	// raw has, for each run of equal samples, the depth, the frames from the root, and the
	// number of samples. lines is the same with a line in place of each frame.
	raw, lines []int64
	// timestamps and deltas have an entry for each sample, in microseconds. Old versions have only deltas.
	timestamps, deltas []int64
}

type frame struct {
	name, file string
	line       int64
	// self counts the samples in which the frame was running, and total those that hold it.
	self, total int64
	// lines has its own samples by line. callees has those of each frame that it called, at every level of a recursion.
	lines, callees []keyedCount
}

type keyedCount struct{ key, count int64 }

func newDump(in source) *dump { return &dump{in: in, frames: map[int64]frame{}} }

func (d *dump) readMember(key string) (err error) {
	switch key {
	case "mode":
		d.mode, err = d.in.Text()
	case "interval":
		d.interval, err = d.in.Integer()
	case "samples":
		d.samples, err = d.in.Integer()
	case "missed_samples":
		d.missed, err = d.in.Integer()
	case "frames":
		err = d.in.Table(d.readFrame)
	case "raw":
		d.raw, err = d.readIntegers()
	case "raw_lines":
		d.lines, err = d.readIntegers()
	case "raw_sample_timestamps":
		d.timestamps, err = d.readIntegers()
	case "raw_timestamp_deltas":
		d.deltas, err = d.readIntegers()
	default:
		err = d.in.Skip()
	}
	return err
}

func (d *dump) readIntegers() (list []int64, err error) {
	err = d.in.Array(func() error {
		n, err := d.in.Integer()
		list = append(list, n)
		return err
	})
	return list, err
}

func (d *dump) readCount() (int64, error) {
	n, err := d.in.Integer()
	if err == nil && n < 0 {
		err = fmt.Errorf("a frame has %d samples", n)
	}
	return n, err
}

// readOwnCount reads a line's pair of counts: with its callees, then without.
func (d *dump) readOwnCount() (own int64, err error) {
	err = d.in.Array(func() (err error) {
		own, err = d.readCount()
		return err
	})
	return own, err
}

// readCounts reads a hash whose keys are numbers.
func (d *dump) readCounts(read func() (int64, error)) (list []keyedCount, err error) {
	err = d.in.Table(func(key string) error {
		number, err := parseKey(key)
		if err != nil {
			return err
		}
		count, err := read()
		list = append(list, keyedCount{number, count})
		return err
	})
	return list, err
}

func parseKey(key string) (int64, error) {
	number, err := strconv.ParseInt(key, 10, 64)
	if err != nil {
		return 0, fmt.Errorf("the key %.40q stands where the number of a frame or a line belongs", key)
	}
	return number, nil
}

func (d *dump) readFrame(key string) error {
	id, err := parseKey(key)
	if err != nil {
		return err
	}
	var f frame
	err = d.in.Table(func(key string) (err error) {
		switch key {
		case "name":
			f.name, err = d.in.Text()
		case "file":
			f.file, err = d.in.Text()
		case "line":
			f.line, err = d.in.Integer()
		case "samples":
			f.self, err = d.readCount()
		case "total_samples":
			f.total, err = d.readCount()
		case "edges":
			f.callees, err = d.readCounts(d.readCount)
		case "lines":
			f.lines, err = d.readCounts(d.readOwnCount)
		default:
			err = d.in.Skip()
		}
		return err
	})
	if err != nil {
		return err
	}
	d.frames[id] = f
	return limits.Entries.Check(int64(len(d.frames)))
}
