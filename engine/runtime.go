package engine

import (
	"proflens/engine/internal/query/names"
	"proflens/model"
)

// IsRuntime reports whether a frame is one that Query.HideRuntime charges to its callers.
func IsRuntime(frame model.Frame) bool {
	return names.Libraries{}.Has(frame.Function, frame.File) || names.IsRuntimeBinary(frame.Binary)
}
