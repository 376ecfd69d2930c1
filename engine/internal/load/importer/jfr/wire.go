package jfr

import (
	"errors"

	"github.com/grafana/jfr-parser/parser/types/def"
)

var errDamaged = errors.New("a record runs past its end, or is of no known type")

// A cursor steps over JFR's encoding without decoding it. After an error it is empty.
type cursor struct {
	data []byte
	err  error
	// pooled is set by a string that is a reference, which jfr-parser cannot read.
	pooled bool
}

func (c *cursor) fail() { c.data, c.err = nil, errDamaged }

// number reads up to nine bytes, of which the last has eight bits of value.
func (c *cursor) number() uint64 {
	var n uint64
	for i, b := range c.data {
		if i == 8 || b < 0x80 {
			c.data = c.data[i+1:]
			return n | uint64(b)<<(7*i)
		}
		n |= uint64(b&0x7f) << (7 * i)
	}
	c.fail()
	return 0
}

// count reads how many things follow, each of which takes at least a byte.
func (c *cursor) count() int {
	n := c.number()
	if n > uint64(len(c.data)) {
		c.fail()
		return 0
	}
	return int(n)
}

func (c *cursor) skipBytes(n int) {
	if n > len(c.data) {
		c.fail()
		return
	}
	c.data = c.data[n:]
}

func (c *cursor) skipNumbers(n int) {
	for range n {
		c.number()
	}
}

// text steps over a string, and returns its bytes if it is in the form that the JVM's own events have.
func (c *cursor) text() []byte {
	const null, empty, reference, utf8, chars, latin1 = 0, 1, 2, 3, 4, 5
	switch c.number() {
	case null, empty:
	case reference:
		c.number()
		c.pooled = true
	case utf8, latin1:
		n := c.count()
		text := c.data[:n]
		c.skipBytes(n)
		return text
	case chars:
		c.skipNumbers(c.count())
	default:
		c.fail()
	}
	return nil
}

// deepest bounds how far types nest. Real ones reach 3: a stack trace, its frames, their fields.
const deepest = 16

func (c *cursor) skipValue(class *def.Class, types *def.TypeMap, depth int) {
	if class == nil || depth > deepest {
		c.fail()
		return
	}
	if len(class.Fields) == 0 {
		c.skipPrimitive(class.Name)
	}
	for i := range class.Fields {
		c.skipField(&class.Fields[i], types, depth)
	}
}

func (c *cursor) skipField(field *def.Field, types *def.TypeMap, depth int) {
	n := 1
	if field.Array {
		n = c.count()
	}
	if field.ConstantPool {
		c.skipNumbers(n)
		return
	}
	for class := types.IDMap[field.Type]; n > 0 && c.err == nil; n-- {
		c.skipValue(class, types, depth+1)
	}
}

func (c *cursor) skipPrimitive(name string) {
	switch name {
	case "java.lang.String":
		c.text()
	case "boolean", "byte":
		c.skipBytes(1)
	case "char", "short", "int", "long":
		c.number()
	case "float":
		c.skipBytes(4)
	case "double":
		c.skipBytes(8)
	default:
		c.fail()
	}
}

// An event is its size, its type, and a body.
type event struct {
	whole []byte
	kind  def.TypeID
	body  cursor
}

func firstEvent(data []byte) (event, error) {
	c := cursor{data: data}
	size := c.number()
	kind := def.TypeID(c.number())
	read := len(data) - len(c.data)
	if c.err != nil || size > uint64(len(data)) || int(size) < read {
		return event{}, errDamaged
	}
	return event{data[:size], kind, cursor{data: data[read:size]}}, nil
}

func eachEvent(data []byte, use func(*event) error) (err error) {
	var e event
	for ; len(data) > 0; data = data[len(e.whole):] {
		e, err = firstEvent(data)
		if err != nil {
			return err
		}
		if err := use(&e); err != nil {
			return err
		}
	}
	return nil
}
