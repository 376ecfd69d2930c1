package stackprof

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"

	"proflens/engine/internal/load/limits"
)

// marshalMagic is version 4.8 of Ruby's Marshal format, which doc/marshal.rdoc in Ruby's source describes.
const marshalMagic = "\x04\x08"

const maxNesting = 10_000

var errNesting = fmt.Errorf("values are nested more than %d deep", maxNesting)

// A marshal reads the hashes, arrays, integers and strings of a Marshal stream, and steps over
// all else. Its first error stays, and makes every later read return zero.
type marshal struct {
	r       *bufio.Reader
	symbols []string
	// objects counts the values that a link can refer to, and strings holds those that are text.
	objects int64
	strings map[int64]string
	depth   int
	err     error
}

func (m *marshal) fail(err error) {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("it is cut off")
	}
	m.err = cmp.Or(m.err, err)
}

func (m *marshal) byte() byte {
	if m.err != nil {
		return 0
	}
	c, err := m.r.ReadByte()
	if err != nil {
		m.fail(err)
	}
	return c
}

// long reads a packed integer. Its first byte is a small value, or the number of bytes that follow.
func (m *marshal) long() int64 {
	const mostBytes = 4
	first := int64(int8(m.byte()))
	switch {
	case first > mostBytes:
		return first - mostBytes - 1
	case first < -mostBytes:
		return first + mostBytes + 1
	}
	var n int64
	size := max(first, -first)
	for i := range size {
		n |= int64(m.byte()) << (8 * i)
	}
	if first < 0 {
		n -= 1 << (8 * size)
	}
	return n
}

func (m *marshal) length(limit limits.Limit) int64 {
	n := m.long()
	if n < 0 {
		m.fail(errors.New("a length is negative"))
	}
	m.fail(limit.Check(n))
	if m.err != nil {
		return 0
	}
	return n
}

func (m *marshal) bytes() string {
	data := make([]byte, m.length(limits.Record))
	if _, err := io.ReadFull(m.r, data); err != nil {
		m.fail(err)
	}
	return string(data)
}

// repeat reads a count, and calls read that often.
func (m *marshal) repeat(read func() error) {
	for n := m.length(limits.MarshalElements); n > 0 && m.err == nil; n-- {
		m.fail(read())
	}
}

func (m *marshal) skipPair() error { return cmp.Or(m.Skip(), m.Skip()) }

// A scalar is an integer, a string or symbol, or neither.
type scalar struct {
	number   int64
	text     string
	isNumber bool
}

// value reads any value whose type byte has been read.
func (m *marshal) value(kind byte) (v scalar) {
	m.depth++
	defer func() { m.depth-- }()
	if m.depth > maxNesting {
		m.fail(errNesting)
	}
	if m.err != nil {
		return v
	}
	switch kind {
	case '0', 'T', 'F':
	case 'i':
		return scalar{number: m.long(), isNumber: true}
	case ':':
		v.text = m.bytes()
		m.symbols = append(m.symbols, v.text)
		m.fail(limits.Entries.Check(int64(len(m.symbols))))
	case ';':
		if at := m.long(); at >= 0 && at < int64(len(m.symbols)) {
			return scalar{text: m.symbols[at]}
		}
		m.fail(errors.New("a link refers to no symbol"))
	case '@':
		at := m.long()
		if at < 0 || at >= m.objects {
			m.fail(errors.New("a link refers to no value"))
		}
		v.text = m.strings[at]
	case 'I': // a value with instance variables, such as a string's encoding
		v = m.value(m.byte())
		m.repeat(m.skipPair)
	case 'e', 'C': // a value after the name of its module or subclass
		m.value(m.byte())
		v = m.value(m.byte())
	default:
		m.objects++
		return m.object(kind)
	}
	return v
}

// object reads a value of the kinds that links count.
func (m *marshal) object(kind byte) (v scalar) {
	switch kind {
	case '"':
		v.text = m.bytes()
		m.strings[m.objects-1] = v.text
		m.fail(limits.Entries.Check(int64(len(m.strings))))
	case 'l':
		return m.bignum()
	case 'f', 'c', 'm', 'M':
		m.bytes()
	case '/':
		m.bytes()
		m.byte()
	case '[':
		m.repeat(m.Skip)
	case '{':
		m.repeat(m.skipPair)
	case '}': // a hash with a default
		m.repeat(m.skipPair)
		m.value(m.byte())
	case 'o', 'S':
		m.value(m.byte())
		m.repeat(m.skipPair)
	case 'u':
		m.value(m.byte())
		m.bytes()
	case 'U', 'd':
		m.fail(m.skipPair())
	default:
		m.fail(fmt.Errorf("a value has the unknown type %q", kind))
	}
	return v
}

// bignum reads an integer of over 30 bits. One of over 63 is no number that a profile needs.
func (m *marshal) bignum() scalar {
	negative, fits := m.byte() == '-', true
	var n uint64
	for i, size := int64(0), 2*m.length(limits.Record); i < size && m.err == nil; i++ {
		c := m.byte()
		n |= uint64(c) << (8 * i)
		fits = fits && (i < 8 || c == 0)
	}
	if !fits || n > math.MaxInt64 {
		return scalar{}
	}
	if negative {
		return scalar{number: -int64(n), isNumber: true}
	}
	return scalar{number: int64(n), isNumber: true}
}

func (m *marshal) container(kind byte, what string, each func() error) error {
	switch m.byte() {
	case kind:
		m.objects++
		m.repeat(each)
	case '0':
	default:
		m.fail(fmt.Errorf("another value stands where %s belongs", what))
	}
	return m.err
}

func (m *marshal) Table(member func(key string) error) error {
	return m.container('{', "a hash", func() error {
		key := m.value(m.byte())
		if key.isNumber {
			key.text = strconv.FormatInt(key.number, 10)
		}
		return member(key.text)
	})
}

func (m *marshal) Array(element func() error) error { return m.container('[', "an array", element) }

func (m *marshal) Skip() error {
	m.value(m.byte())
	return m.err
}

func (m *marshal) Integer() (int64, error) {
	kind := m.byte()
	v := m.value(kind)
	if !v.isNumber && kind != '0' {
		m.fail(errors.New("another value stands where an integer belongs"))
	}
	return v.number, m.err
}

func (m *marshal) Text() (string, error) {
	v := m.value(m.byte())
	return v.text, m.err
}
