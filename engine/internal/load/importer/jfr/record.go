package jfr

import (
	"encoding/binary"

	"github.com/grafana/jfr-parser/parser/types/def"
)

// A record holds the fields of an event that a profile can use. Those that it lacks are 0.
type record struct {
	encoded                              []byte
	start, duration, period, span        uint64 // in ticks
	stack, thread, subject, class, state uint64 // references to constants
	tlabSize, size, weight, samples      uint64
	count, jvmStart                      uint64
	waker, collection, safepoint         uint64
	// name is that of a phase, and nameRef a reference to that of a collector or an operation.
	name         []byte
	nameRef      uint64
	user, system uint64 // the bits of a float32
}

func (r *record) field(name string) *uint64 {
	switch name {
	case "startTime":
		return &r.start
	case "duration":
		return &r.duration
	case "samplingPeriod":
		return &r.period
	case "timeSpan":
		return &r.span
	case "thread":
		return &r.subject
	case "hwThreads", "effectiveCpuCount", "value":
		return &r.count
	case "jvmStartTime":
		return &r.jvmStart
	case "user":
		return &r.user
	case "system":
		return &r.system
	case "stackTrace":
		return &r.stack
	case "eventThread", "sampledThread":
		return &r.thread
	case "objectClass", "monitorClass", "parkedClass":
		return &r.class
	case "previousOwner", "notifier", "parentThread":
		return &r.waker
	case "gcId":
		return &r.collection
	case "safepoint":
		return &r.safepoint
	case "name", "operation":
		return &r.nameRef
	case "state":
		return &r.state
	case "tlabSize":
		return &r.tlabSize
	case "allocationSize", "size", "allocated", "heapUsed":
		return &r.size
	case "weight":
		return &r.weight
	case "samples", "lostSamples":
		return &r.samples
	}
	return nil
}

// read decodes an event by the fields that the recording declares for it, which vary with the JDK.
func (r *record) read(body *cursor, class *def.Class, types *def.TypeMap) {
	*r = record{encoded: body.data}
	for i := range class.Fields {
		f := &class.Fields[i]
		into := r.field(f.Name)
		switch wanted := into != nil && !f.Array; {
		case wanted && (f.ConstantPool || f.Type == types.T_LONG || f.Type == types.T_INT || f.Type == types.T_BOOLEAN):
			*into = body.number()
		case wanted && f.Type == types.T_FLOAT && len(body.data) >= 4:
			*into = uint64(binary.BigEndian.Uint32(body.data))
			body.skipBytes(4)
		case wanted && into == &r.nameRef && f.Type == types.T_STRING:
			r.name = body.text()
		default:
			body.skipField(f, types, 0)
		}
	}
}
