package jfr

import "github.com/grafana/jfr-parser/parser/types/def"

// A record holds the fields of an event that a profile can use. Those that it lacks are 0.
type record struct {
	start, duration, period         uint64 // in ticks
	stack, thread, class, state     uint64 // references to constants
	tlabSize, size, weight, samples uint64
}

func (r *record) field(name string) *uint64 {
	switch name {
	case "startTime":
		return &r.start
	case "duration":
		return &r.duration
	case "samplingPeriod":
		return &r.period
	case "stackTrace":
		return &r.stack
	case "eventThread", "sampledThread":
		return &r.thread
	case "objectClass", "monitorClass", "parkedClass":
		return &r.class
	case "state":
		return &r.state
	case "tlabSize":
		return &r.tlabSize
	case "allocationSize", "size":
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
	*r = record{}
	for i := range class.Fields {
		f := &class.Fields[i]
		into := r.field(f.Name)
		if into != nil && !f.Array && (f.ConstantPool || f.Type == types.T_LONG || f.Type == types.T_INT) {
			*into = body.number()
		} else {
			body.skipField(f, types, 0)
		}
	}
}
