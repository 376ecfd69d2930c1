package view

import (
	"context"

	"proflens/engine/internal/query/frames"
	"proflens/engine/internal/query/names"
	"proflens/engine/internal/query/owners"
	"proflens/model"
)

// A codeTable lists each function of an index with each binary that it occurs in.
type codeTable struct {
	frames.Distinct
	functions, files names.Table
	binaries         []string
}

func (t *codeTable) code(entry int) owners.Code {
	l := t.Lines[entry]
	return owners.Code{Function: t.functions.Text(l.Function), File: t.files.Text(l.Function), Binary: t.binaries[l.Binary]}
}

func (t *codeTable) all(yield func(owners.Code) bool) {
	for entry := range t.Lines {
		if !yield(t.code(entry)) {
			return
		}
	}
}

// functionsAndFiles returns the tables that a line's Code is made from.
func (c *Catalog) functionsAndFiles(ctx context.Context, n naming) (functions, files names.Table, err error) {
	if functions, err = c.functionNames(ctx, n); err == nil {
		files, err = c.fileNames(ctx, false)
	}
	return functions, files, err
}

func (c *Catalog) distinctCode(ctx context.Context, n naming) (*codeTable, error) {
	functions, files, err := c.functionsAndFiles(ctx, n)
	return &codeTable{c.distinctLines(frames.Grain{Granularity: model.Functions}), functions, files, frames.Binaries(c.Index)}, err
}
