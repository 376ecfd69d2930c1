package macos

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"strconv"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/importer/native"
	"proflens/engine/internal/load/limits"
	"proflens/engine/internal/load/lines"
)

var errAddressesOnly = errors.New("this export is from an xctrace before Xcode 14.3, whose stacks have no names; export the trace with a newer one, or use Deep Copy in Instruments")

// cells reads the values in xctrace's rows. Each is written out once, with an
// id, and after that is an empty element of the same name with a ref.
type cells struct {
	d *xml.Decoder
	b *builder.Builder

	numbers   map[uint64]int64
	texts     map[uint64]string
	tasks     map[uint64]task
	binaries  map[uint64]binary
	locations map[uint64]uint32
	stacks    map[uint64]builder.Stack
}

type binary struct {
	image
	loadAddress uint64
}

func newCells(d *xml.Decoder, b *builder.Builder) *cells {
	return &cells{
		d: d, b: b, numbers: map[uint64]int64{}, texts: map[uint64]string{}, tasks: map[uint64]task{},
		binaries: map[uint64]binary{}, locations: map[uint64]uint32{}, stacks: map[uint64]builder.Stack{},
	}
}

// resolve returns the value that an element refers to, or else reads it and keeps it under its id.
func resolve[T any](c *cells, known map[uint64]T, e xml.StartElement, read func() (T, error)) (T, error) {
	if ref := attribute(e, "ref"); ref != "" {
		id, err := strconv.ParseUint(ref, 10, 64)
		value, ok := known[id]
		if err != nil || !ok {
			return value, fmt.Errorf("a <%s> refers to the id %.40q, which no earlier one has", e.Name.Local, ref)
		}
		return value, c.skip()
	}
	value, err := read()
	if id, idErr := strconv.ParseUint(attribute(e, "id"), 10, 64); idErr == nil {
		known[id] = value
	}
	return value, err
}

// children calls read for each element within the current one, which it must read to its end.
func (c *cells) children(read func(xml.StartElement) error) error {
	for {
		token, err := c.d.Token()
		if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.StartElement:
			if err := read(token); err != nil {
				return err
			}
		case xml.EndElement:
			return nil
		}
	}
}

// skip reads to the end of the current element. The decoder's own Skip has no limit.
func (c *cells) skip() error {
	for depth := int64(1); depth > 0; {
		token, err := c.d.Token()
		switch token.(type) {
		case xml.StartElement:
			depth++
		case xml.EndElement:
			depth--
		}
		if err := cmp.Or(err, limits.XMLNesting.Check(depth)); err != nil {
			return err
		}
	}
	return nil
}

// content returns the text up to the end of the current element.
func (c *cells) content() (text []byte, err error) {
	for err == nil {
		var token xml.Token
		token, err = c.d.Token()
		switch token := token.(type) {
		case xml.CharData:
			text = append(text, token...)
		case xml.StartElement:
			err = c.skip()
		case xml.EndElement:
			return bytes.TrimSpace(text), nil
		}
	}
	return nil, err
}

func (c *cells) number(e xml.StartElement) (int64, error) {
	return resolve(c, c.numbers, e, func() (int64, error) {
		text, err := c.content()
		if err != nil {
			return 0, err
		}
		n, err := strconv.ParseUint(string(text), 10, 62)
		if err != nil {
			return 0, fmt.Errorf("a <%s> holds %s where a number belongs", e.Name.Local, lines.Quote(text))
		}
		return int64(n), nil
	})
}

// text returns a value as Instruments would show it.
func (c *cells) text(e xml.StartElement) (string, error) {
	return resolve(c, c.texts, e, func() (string, error) {
		text, err := c.content()
		return cmp.Or(attribute(e, "fmt"), string(text)), err
	})
}

func (c *cells) process(e xml.StartElement) (task, error) {
	return resolve(c, c.tasks, e, func() (task, error) {
		t, ok := parseProcess(attribute(e, "fmt"))
		if !ok {
			t = task{process: attribute(e, "fmt")}
		}
		return t, c.skip()
	})
}

func (c *cells) thread(e xml.StartElement) (task, error) {
	return resolve(c, c.tasks, e, func() (task, error) {
		t, ok := parseThread(attribute(e, "fmt"))
		if !ok {
			t = task{thread: attribute(e, "fmt")}
		}
		err := c.children(func(child xml.StartElement) error {
			if child.Name.Local != "process" {
				return c.skip()
			}
			owner, err := c.process(child)
			t.process, t.pid = cmp.Or(owner.process, t.process), cmp.Or(owner.pid, t.pid)
			return err
		})
		return t, err
	})
}

// backtrace reads frames, leaf first. Xcode 26 wraps a <backtrace> in a <tagged-backtrace>, and Xcode 27 has only the latter.
func (c *cells) backtrace(e xml.StartElement) (builder.Stack, error) {
	return resolve(c, c.stacks, e, func() (stack builder.Stack, err error) {
		var locations []uint32
		err = c.children(func(child xml.StartElement) (err error) {
			switch name := child.Name.Local; {
			case name == "frame":
				location, err := c.frame(child)
				locations = append(locations, location)
				return cmp.Or(err, limits.Depth.Check(int64(len(locations))))
			case name == "backtrace" && e.Name.Local != name:
				stack, err = c.backtrace(child)
				return err
			case name == "text-addresses":
				return errAddressesOnly
			}
			return c.skip()
		})
		if err == nil && len(locations) > 0 {
			stack = c.b.Stack(locations)
		}
		return stack, err
	})
}

func (c *cells) frame(e xml.StartElement) (uint32, error) {
	return resolve(c, c.locations, e, func() (uint32, error) {
		f := native.Frame{Name: cmp.Or(attribute(e, "name"), attribute(e, "addr"))}
		err := c.children(func(child xml.StartElement) error {
			switch child.Name.Local {
			case "binary":
				in, err := c.binary(child)
				f.Binary, f.BuildID = in.path, in.buildID
				// A caller's address is that of its return, and xctrace adds 1 to the leaf's to match.
				if address, _ := native.Address(attribute(e, "addr")); in.loadAddress > 0 && address > in.loadAddress {
					f.Offset = address - in.loadAddress - 1
				}
				return err
			case "source":
				f.Line, _ = strconv.ParseInt(attribute(child, "line"), 10, 64) // 0 where there is none
				return c.children(func(path xml.StartElement) (err error) {
					f.File, err = c.text(path)
					return err
				})
			}
			return c.skip()
		})
		return native.Location(c.b, f), err
	})
}

func (c *cells) binary(e xml.StartElement) (binary, error) {
	return resolve(c, c.binaries, e, func() (binary, error) {
		start, _ := native.Address(attribute(e, "load-addr"))
		return binary{image{cmp.Or(attribute(e, "path"), attribute(e, "name")), buildID(attribute(e, "UUID"))}, start}, c.skip()
	})
}
