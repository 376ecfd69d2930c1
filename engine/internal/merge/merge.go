// Package merge makes one profile from the columns of several.
package merge

import (
	"context"

	"proflens/engine/internal/builder"
	"proflens/engine/internal/index"
	"proflens/engine/internal/parallel"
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
	// One core copies the next file's tables while another copies the samples of the last.
	ready, failed := make(chan *Copier, 1), make(chan struct{})
	err = parallel.Do(2, func(role int) error {
		if role == 0 {
			defer close(failed)
			for _, columns := range plan.Columns {
				c, ok := <-ready
				if !ok {
					return nil // the other role has the error
				}
				if err := c.copySamples(ctx, columns); err != nil {
					return err
				}
			}
			return nil
		}
		defer close(ready)
		for _, f := range files {
			var extra []builder.Label
			if sourceTag {
				extra = []builder.Label{{Key: SourceKey, Text: f.Name}}
			}
			select {
			case ready <- target.From(f.Index, extra...).copyTables():
			case <-failed:
				return nil
			}
		}
		return nil
	})
	return target.Builder, plan.Warnings, err
}

// Extract makes a profile of the sample type at one position, under another name.
func Extract(ctx context.Context, x *index.Index, position int, as builder.ValueType) (*builder.Builder, error) {
	header := HeaderOf(x)
	header.SampleTypes, header.PeriodType, header.DefaultType = []builder.ValueType{as}, as, ""
	target := NewTarget(header, x)
	return target.Builder, target.From(x).copyTables().copySamples(ctx, []Column{{position, 1}})
}

func (c *Copier) copySamples(ctx context.Context, columns []Column) error {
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
