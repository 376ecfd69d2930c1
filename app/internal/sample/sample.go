// Package sample opens the built-in sample. It stands apart so that the command line does not carry it.
package sample

import (
	"proflens/app/internal/document"
	"proflens/fixtures"
)

// Plan compares the built-in pair.
func Plan() document.Plan {
	before := document.BuiltIn("sample-before", func() []byte {
		p, _ := fixtures.Sample()
		return fixtures.Bytes(p)
	})
	after := document.BuiltIn("sample-after", func() []byte {
		_, p := fixtures.Sample()
		return fixtures.Bytes(p)
	})
	return document.Plan{Base: []document.Input{before}, New: []document.Input{after}}
}
