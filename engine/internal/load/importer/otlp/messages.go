package otlp

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"strconv"

	"proflens/engine/internal/load/jsonfile"
)

// These types are the messages of OTLP 1.10, as far as they are used. JSON is decoded into
// them by their names, and protobuf in wire.go. The generated ones would slow every start.

type resourceProfiles struct {
	Resource      struct{ Attributes []attribute }
	ScopeProfiles []scopeProfiles
}

type scopeProfiles struct {
	Scope    struct{ Attributes []attribute }
	Profiles []profile
}

type profile struct {
	SampleType, PeriodType             valueType
	Samples                            []sample
	TimeUnixNano, DurationNano, Period number
	AttributeIndices                   []number
	// These are the keys of the samples before OTLP 1.9, and of the whole profile before 1.4.
	Sample, Profile older
}

type valueType struct{ TypeStrindex, UnitStrindex number }

// UnmarshalJSON knows the list of types that a profile had before OTLP 1.8.
func (t *valueType) UnmarshalJSON(data []byte) error {
	if data[0] == '[' {
		return errBefore18
	}
	type plain valueType
	return jsonfile.Unmarshal(data, (*plain)(t))
}

type sample struct {
	StackIndex, LinkIndex                        number
	AttributeIndices, Values, TimestampsUnixNano []number
}

type dictionary struct {
	mappings   []mapping
	locations  []location
	functions  []function
	links      []link
	strings    []string
	attributes []attribute
	stacks     []stack
}

type mapping struct {
	MemoryStart, MemoryLimit, FileOffset, FilenameStrindex number
	AttributeIndices                                       []number
}

type location struct {
	MappingIndex, Address number
	Lines                 []line
	AttributeIndices      []number
	Line                  older
}

type line struct{ FunctionIndex, Line, Column number }

type function struct{ NameStrindex, SystemNameStrindex, FilenameStrindex, StartLine number }

type link struct{ TraceID, SpanID id }

type stack struct{ LocationIndices []number }

// An attribute is a KeyValue or a KeyValueAndUnit.
type attribute struct {
	Key                       string
	KeyStrindex, UnitStrindex number
	Value                     value
}

type value struct {
	StringValue, BoolValue, DoubleValue jsonfile.Text
	BytesValue                          []byte
	IntValue                            *number
	StringValueStrindex                 number
	ArrayValue                          struct{ Values []value }
	KvlistValue                         struct{ Values []attribute }
}

// A number has the bits of any integer. JSON puts those of 64 bits in quotes.
type number int64

func (n *number) UnmarshalJSON(data []byte) error {
	text := string(bytes.Trim(data, `"`))
	signed, err := strconv.ParseInt(text, 10, 64)
	if err == nil || text == "null" {
		*n = number(signed)
		return nil
	}
	unsigned, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return fmt.Errorf("%.40s is no integer of 64 bits", data)
	}
	*n = number(unsigned)
	return nil
}

// An id is written in hexadecimal by OTLP, and in base64 by protobuf's own JSON.
type id []byte

func (i *id) UnmarshalText(text []byte) (err error) {
	*i, err = hex.DecodeString(string(text))
	if err != nil {
		*i, err = base64.StdEncoding.DecodeString(string(text))
	}
	return err
}

// older is a key that only an older layout has.
type older struct{}

func (*older) UnmarshalJSON([]byte) error { return errBefore19 }

func olderLayout(versions string) error {
	return fmt.Errorf("this is an OpenTelemetry profile in an older layout, that of OTLP %s, whose fields mean other things; "+
		"record it again with a profiler and collector that write OTLP 1.10 or later", versions)
}

var (
	errBefore18 = olderLayout("1.7 or earlier")
	errBefore19 = olderLayout("1.8 or earlier")
	errBefore10 = olderLayout("1.8 or 1.9")
)
