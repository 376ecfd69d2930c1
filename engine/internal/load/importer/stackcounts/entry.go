// Package stackcounts imports the maps from stacks to counts that DTrace and bpftrace print.
package stackcounts

import (
	"slices"
	"strings"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/limits"
	"proflens/engine/internal/load/lines"
	"proflens/engine/internal/support/intern"
)

var samplesType = builder.ValueType{Type: "samples", Unit: "count"}

// A frame is a location, and whether it shows that a stack which starts there is the kernel's.
type frame struct {
	location uint32
	kernel   bool
}

// isKernelAddress holds for the upper half of a 64-bit address space.
func isKernelAddress(address uint64) bool { return address>>63 == 1 }

// An entry collects the key of one count: any stacks, each leaf first, and any other values.
type entry struct {
	in *lines.Reader
	b  *builder.Builder
	// parse is called once for each distinct text.
	parse  func(b *builder.Builder, text string) frame
	texts  intern.Bytes
	frames []frame // by text

	stack []uint32
	// start is where the last stack begins, and kernel whether its outermost frame so far is the kernel's.
	start  int
	kernel bool
	// hasKernel is set once a stack of the kernel has ended.
	hasKernel bool
	keys      []string
}

func (e *entry) addFrame(text []byte) {
	number, added := e.texts.Add(text)
	if added {
		e.frames = append(e.frames, e.parse(e.b, string(text)))
	}
	f := e.frames[number]
	e.stack, e.kernel = append(e.stack, f.location), f.kernel
	e.in.Fail(limits.Depth.Check(int64(len(e.stack))))
}

// endStack joins the last stack to those before it. The program calls the kernel, in whichever order the script has them.
func (e *entry) endStack() {
	if e.kernel && !e.hasKernel && e.start > 0 {
		e.stack = slices.Concat(e.stack[e.start:], e.stack[:e.start])
	}
	e.start, e.kernel, e.hasKernel = len(e.stack), false, e.hasKernel || e.kernel
}

func (e *entry) addKey(text string) {
	if text != "" {
		e.keys = append(e.keys, text)
		e.in.Fail(limits.SampleLabels.Check(int64(len(e.keys))))
	}
}

// labels has the values that are no stacks, as one tag.
func (e *entry) labels() builder.Labels {
	if len(e.keys) == 0 {
		return 0
	}
	return e.b.Labels(builder.Label{Key: "key", Text: strings.Join(e.keys, ", ")})
}

// count adds the entry to a sample type, and starts the next.
func (e *entry) count(sampleType int, value int64) {
	e.endStack()
	e.b.Add(e.b.Sample(e.stack, e.labels()), sampleType, value)
	e.reset()
	e.in.Sampled()
	e.in.Fail(e.b.Err())
}

func (e *entry) reset() {
	e.stack, e.keys, e.start, e.kernel, e.hasKernel = e.stack[:0], e.keys[:0], 0, false, false
}

const cutWarning = "the text is cut off in its last stack, which was left out; the largest counts are printed last, so they may be missing"
