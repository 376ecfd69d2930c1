// Package merge makes one profile from the columns of several.
package merge

import (
	"context"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/store/index"
)

// SourceKey is the tag that says which file a sample came from.
const SourceKey = "source"

// A File is a profile to merge.
type File struct {
	*index.Index
	Name string
}

// Merge adds up the files' equal samples. With sourceTag, each sample is tagged with its file's name.
func Merge(ctx context.Context, files []File, sourceTag bool) (b *builder.Builder, warnings []string, err error) {
	plan, err := Reconcile(files)
	if err != nil {
		return nil, nil, err
	}
	indexes := make([]*index.Index, len(files))
	for i, f := range files {
		indexes[i] = f.Index
	}
	target := NewTarget(plan.Header, indexes...)
	copiers := make([]*Copier, len(files))
	for i, f := range files {
		var extra []builder.Label
		if sourceTag {
			extra = []builder.Label{{Key: SourceKey, Text: f.Name}}
		}
		copiers[i] = target.From(f.Index, extra...)
	}
	return target.Builder, plan.Warnings, copyAll(ctx, copiers, plan.Columns)
}

// Extract makes a profile of the sample type at one position, under another name.
func Extract(ctx context.Context, x *index.Index, position int, as builder.ValueType) (*builder.Builder, error) {
	header := HeaderOf(x)
	header.SampleTypes, header.PeriodType, header.DefaultType = []builder.ValueType{as}, as, ""
	target := NewTarget(header, x)
	return target.Builder, copyAll(ctx, []*Copier{target.From(x)}, [][]Column{{{position, 1}}})
}

// Copy makes a profile of all that an index holds.
func Copy(ctx context.Context, x *index.Index) (*builder.Builder, error) {
	columns := make([]Column, len(x.SampleTypes))
	for position := range columns {
		columns[position] = Column{position, 1}
	}
	target := NewTarget(HeaderOf(x), x)
	return target.Builder, copyAll(ctx, []*Copier{target.From(x)}, [][]Column{columns})
}
