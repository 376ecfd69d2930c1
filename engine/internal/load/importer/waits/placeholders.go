package waits

import "proflens/engine/internal/load/builder"

// A Placeholder is the name of a frame that stands for a stack which the recording lacks.
type Placeholder string

// The placeholders.
const (
	UnknownRun   Placeholder = "[running, no stack]"
	UnknownWait  Placeholder = "[waiting, no stack]"
	UnknownReady Placeholder = "[ready, no stack]"
	NewThread    Placeholder = "[new thread]"
)

// Stack returns the stack of that one frame.
func (p Placeholder) Stack(b *builder.Builder) builder.Stack {
	return b.Stack([]uint32{b.Frame(builder.Function{Name: string(p)}, 0)})
}
