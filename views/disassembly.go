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

// DisassemblyOptions returns what the disassembly shows beyond the query, while it is in sight.
func (w *Workspace) DisassemblyOptions() model.DisassemblyOptions {
	if p, ok := shown[*disassembly.Panel](w); ok {
		return p.Options()
	}
	return model.DisassemblyOptions{}
}
