package views

import (
	"slices"

	"proflens/model"
	"proflens/views/internal/disassembly"
)

// hasCode is false where no address could lead to a binary.
func hasCode(b Backend) bool {
	return b.Disassemble != nil && slices.ContainsFunc(slices.Concat(b.Base, b.New), func(run model.Info) bool { return len(run.Mappings) > 0 })
}

// Disassembled reports whether instructions are in sight, and what they were asked for with beyond the query.
func (w *Workspace) Disassembled() (options model.DisassemblyOptions, inSight bool) {
	if p, ok := shown[*disassembly.Panel](w); ok {
		return p.Options(), p.HasInstructions()
	}
	return options, false
}
