// Package documenttest gives the tests of panels the reporter that the programs themselves use.
package documenttest

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"proflens/app/internal/document"
	"proflens/model"
)

// A Plan says what to open. Each profile is the contents of a file.
type Plan struct {
	// Without a Base, all of New is merged, or is a series.
	Base, New [][]byte
	// NewTime and BaseTime compare two ranges of New.
	NewTime, BaseTime model.TimeRange
	SourceFolders     []string
}

// Open loads a plan as a window would.
func Open(t testing.TB, plan Plan) model.Reporter {
	t.Helper()
	write := func(profiles [][]byte) []document.Input {
		dir := t.TempDir()
		var paths []string
		for i, data := range profiles {
			name := "run"
			if len(profiles) > 1 {
				name = fmt.Sprint("run", i)
			}
			paths = append(paths, filepath.Join(dir, name))
			if err := os.WriteFile(paths[i], data, 0o600); err != nil {
				t.Fatal(err)
			}
		}
		return document.Inputs(paths...)
	}
	loader := document.Loader{Places: document.Places{SourceFolders: plan.SourceFolders}}
	doc, err := loader.Load(t.Context(), document.Plan{Base: write(plan.Base), New: write(plan.New), NewTime: plan.NewTime, BaseTime: plan.BaseTime})
	if err != nil {
		t.Fatal(err)
	}
	return doc
}
