// Package merge makes one profile from the columns of several.
package merge

import (
	"context"

	"proflens/engine/internal/builder"
	"proflens/engine/internal/index"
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
	for i, f := range files {
		var extra []builder.Label
		if sourceTag {
			extra = []builder.Label{{Key: SourceKey, Text: f.Name}}
		}
		if err := target.From(f.Index, extra...).copyAll(ctx, plan.Columns[i]); err != nil {
			return nil, nil, err
		}
	}
	return target.Builder, plan.Warnings, nil
}

// Extract makes a profile of the sample type at one position, under another name.
func Extract(ctx context.Context, x *index.Index, position int, as builder.ValueType) (*builder.Builder, error) {
	header := HeaderOf(x)
	header.SampleTypes, header.PeriodType, header.DefaultType = []builder.ValueType{as}, as, ""
	target := NewTarget(header, x)
	return target.Builder, target.From(x).copyAll(ctx, []Column{{position, 1}})
}

func (c *Copier) copyAll(ctx context.Context, columns []Column) error {
	c.copyLocations()
	for sample := range c.x.Samples() {
		if sample%1024 == 0 && (ctx.Err() != nil || c.b.Err() != nil) {
			break
		}
		c.AddValues(c.sample(sample), sample, columns)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return c.b.Err()
}

// AddValues adds a sample's values to a row.
func (c *Copier) AddValues(row builder.Row, sample int, columns []Column) {
	for sampleType, column := range columns {
		c.b.AddTimes(row, sampleType, c.x.Values[column.Position][sample], column.Factor)
	}
}
