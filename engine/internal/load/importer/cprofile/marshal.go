package cprofile

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"proflens/engine/internal/load/limits"
)

type kind byte

const (
	constant kind = iota // None, True or False
	number
	text
	tuple
	dictionary
	// end closes a dictionary.
	end
)

// A value is a Python object of one of the kinds that statistics are made of.
type value struct {
	kind   kind
	number float64
	text   string
	// items are those of a tuple. A dictionary has its keys and values in turn.
	items []value
}

const (
	// referenceFlag on a type code says that a later object may refer to this one.
	referenceFlag = 0x80
	// maxNesting is that of a caller's file name: in its key, in the callers, in a function's figures.
	maxNesting = 4
	maxTuple   = 16
)

var errShape = errors.New("this is data that Python's marshal module wrote, but not the statistics of a profile")

// A decoder reads the format of Python's marshal module, in all its versions. Its first error ends all reading.
type decoder struct {
	r *bufio.Reader
	// referable are the objects with referenceFlag, and interned the strings that Python 2 can refer to.
	referable, interned []value
	objects             int64
	err                 error
}

func (d *decoder) fail(err error) {
	if d.err == nil {
		d.err = err
	}
}

// fixed returns the next few bytes, or zeros after an error. They are valid until the next read.
func (d *decoder) fixed(size int) []byte {
	data, err := d.r.Peek(size)
	d.fail(err)
	if d.err != nil {
		return make([]byte, size)
	}
	_, _ = d.r.Discard(size) // they are buffered
	return data
}

func (d *decoder) uint8() int64 { return int64(d.fixed(1)[0]) }
func (d *decoder) int32() int64 { return int64(int32(binary.LittleEndian.Uint32(d.fixed(4)))) }

// open reads the start of the outermost dictionary, whose entries are then read one at a time.
func (d *decoder) open() {
	if d.uint8()&referenceFlag != 0 {
		d.referable = append(d.referable, value{})
	}
}

func (d *decoder) value(nesting int) value {
	code := byte(d.uint8())
	d.objects++
	d.fail(limits.MarshalObjects.Check(d.objects))
	if nesting > maxNesting {
		d.fail(errShape)
	}
	if d.err != nil {
		return value{kind: end}
	}
	if code&referenceFlag == 0 {
		return d.body(code, nesting)
	}
	// An object is numbered before those within it.
	position := len(d.referable)
	d.referable = append(d.referable, value{})
	v := d.body(code&^referenceFlag, nesting)
	d.referable[position] = v
	return v
}

func (d *decoder) body(code byte, nesting int) value {
	switch code {
	case '0':
		return value{kind: end}
	case 'N', 'T', 'F':
		return value{kind: constant}
	case 'i', 'I', 'l', 'g', 'f':
		return value{kind: number, number: d.number(code)}
	case 'z', 'Z':
		return d.text(d.uint8())
	case 's', 'u', 'a', 'A':
		return d.text(d.int32())
	case 't':
		v := d.text(d.int32())
		d.interned = append(d.interned, v)
		return v
	case 'r':
		return d.reference(d.referable)
	case 'R':
		return d.reference(d.interned)
	case ')':
		return d.tuple(d.uint8(), nesting)
	case '(', '[':
		return d.tuple(d.int32(), nesting)
	case '{':
		v := value{kind: dictionary}
		for key := d.value(nesting + 1); key.kind != end; key = d.value(nesting + 1) {
			v.items = append(v.items, key, d.value(nesting+1))
		}
		return v
	}
	d.fail(fmt.Errorf("the statistics are damaged: %#x is no type that they can hold", code))
	return value{}
}

func (d *decoder) number(code byte) float64 {
	switch code {
	case 'i':
		return float64(d.int32())
	case 'I':
		return float64(int64(binary.LittleEndian.Uint64(d.fixed(8))))
	case 'g':
		return math.Float64frombits(binary.LittleEndian.Uint64(d.fixed(8)))
	case 'f':
		n, err := strconv.ParseFloat(d.text(d.uint8()).text, 64)
		if err != nil {
			d.fail(errShape)
		}
		return n
	}
	// A long integer has digits of 15 bits, lowest first. Their count bears its sign.
	const digitBits, maxDigits = 15, 5
	digits, n := d.int32(), 0.0
	if digits > maxDigits || digits < -maxDigits {
		d.fail(errShape)
		return 0
	}
	for i := range int(max(digits, -digits)) {
		n += math.Ldexp(float64(binary.LittleEndian.Uint16(d.fixed(2))), i*digitBits)
	}
	return math.Copysign(n, float64(digits))
}

func (d *decoder) text(size int64) value {
	if size < 0 {
		d.fail(errShape)
	}
	d.fail(limits.Record.Check(size))
	if d.err != nil {
		return value{}
	}
	if size <= int64(d.r.Size()) {
		return value{kind: text, text: string(d.fixed(int(size)))}
	}
	var long strings.Builder
	_, err := io.CopyN(&long, d.r, size)
	d.fail(err)
	return value{kind: text, text: long.String()}
}

func (d *decoder) reference(table []value) value {
	position := d.int32()
	if position < 0 || position >= int64(len(table)) {
		d.fail(errors.New("the statistics are damaged: they refer to an object that they do not hold"))
		return value{}
	}
	return table[position]
}

func (d *decoder) tuple(size int64, nesting int) value {
	if size < 0 || size > maxTuple {
		d.fail(errShape)
		return value{}
	}
	v := value{kind: tuple, items: make([]value, size)}
	for i := range v.items {
		v.items[i] = d.value(nesting + 1)
	}
	return v
}
