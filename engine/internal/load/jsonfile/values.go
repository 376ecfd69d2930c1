package jsonfile

import (
	"bytes"
	"cmp"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"proflens/engine/internal/load/limits"
)

var skipped = limits.Limit{Max: 500_000_000, What: "values in a part of the JSON that is not used"}

// Object calls member for each key, which must read or Skip the value. Null is an empty object.
func (r *Reader) Object(member func(key string) error) error {
	return r.members(limits.JSONKeys, member)
}

// Table is Object for one whose keys are data, of which it may have as many as an array.
func (r *Reader) Table(member func(key string) error) error {
	return r.members(limits.JSONElements, member)
}

func (r *Reader) members(limit limits.Limit, member func(key string) error) error {
	return r.container('{', limit, func() error {
		key, err := r.d.ReadToken()
		if err != nil {
			return err
		}
		return member(key.String())
	})
}

// Fields reads an object of a kind that comes by the million, without the reflection and allocations of Value.
// It gives field each key in lower case, and its value as written. Neither may be kept.
func (r *Reader) Fields(field func(key []byte, value jsontext.Value) error) error {
	if isOpen, err := r.open('{'); !isOpen {
		return err
	}
	for r.d.PeekKind() == '"' {
		key, err := r.d.ReadValue()
		if err != nil {
			return err
		}
		r.key = appendLower(r.key[:0], Unquote(key))
		value, err := r.d.ReadValue()
		if err != nil {
			return err
		}
		if err := field(r.key, value); err != nil {
			return err
		}
	}
	r.feed.unused = 0
	_, err := r.d.ReadToken() // which fails unless this is the closing bracket
	return err
}

func appendLower(dst, text []byte) []byte {
	for _, c := range text {
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		dst = append(dst, c)
	}
	return dst
}

// Array calls element before each value, which it must read. Null is an empty array.
func (r *Reader) Array(element func() error) error {
	return r.container('[', limits.JSONElements, element)
}

// open reads an opening bracket, or else null.
func (r *Reader) open(bracket jsontext.Kind) (isOpen bool, err error) {
	token, err := r.d.ReadToken()
	if kind := token.Kind(); err != nil || kind == bracket || kind == 'n' {
		return kind == bracket, err
	}
	return false, &json.SemanticError{JSONKind: token.Kind(), JSONPointer: r.d.StackPointer()}
}

func (r *Reader) container(bracket jsontext.Kind, limit limits.Limit, each func() error) error {
	if isOpen, err := r.open(bracket); !isOpen {
		return err
	}
	for n := int64(1); ; n++ {
		if next := r.d.PeekKind(); next == '}' || next == ']' || next == jsontext.KindInvalid {
			_, err := r.d.ReadToken() // which fails unless this is the right bracket
			return err
		}
		if n > limit.Max {
			return limit.Check(n)
		}
		if err := each(); err != nil {
			return err
		}
	}
}

// Value decodes the next value.
func (r *Reader) Value(into any) error {
	err := json.UnmarshalDecode(r.d, into)
	r.feed.unused = 0
	return err
}

// Skip steps over the next value, which may be larger than one that is decoded.
func (r *Reader) Skip() error {
	for depth, tokens := r.d.StackDepth(), int64(1); ; tokens++ {
		_, err := r.d.ReadToken()
		r.feed.unused = 0
		if err = cmp.Or(err, skipped.Check(tokens)); err != nil || r.d.StackDepth() <= depth {
			return err
		}
	}
}

// Each decodes the elements of an array one by one.
func Each[T any](r *Reader, use func(T) error) error {
	var element, zero T
	return r.Array(func() error {
		element = zero
		if err := r.Value(&element); err != nil {
			return err
		}
		return use(element)
	})
}

// Append adds the elements of an array to a list.
func Append[T any](r *Reader, list *[]T) error {
	return Each(r, func(element T) error {
		*list = append(*list, element)
		return limits.JSONElements.Check(int64(len(*list)))
	})
}

// A Text is a string, or a number or other value as it is written. Null is empty.
type Text string

// UnmarshalJSON implements json.Unmarshaler.
func (t *Text) UnmarshalJSON(data []byte) error {
	*t = Text(Unquote(data))
	return nil
}

// Unquote returns the bytes of the Text that a valid value stands for. They may lie in the value.
func Unquote(value jsontext.Value) []byte {
	switch {
	case value[0] == 'n':
		return nil
	case value[0] != '"':
		return value
	case bytes.IndexByte(value, '\\') < 0:
		return value[1 : len(value)-1]
	}
	text, _ := jsontext.AppendUnquote(nil, value) // it reports invalid UTF-8, and replaces it
	return text
}
