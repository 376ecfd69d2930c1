// Package merge makes one profile from the columns of several.
package merge

import (
	"context"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/store/index"
)

// SourceKey is the tag that says which file a sample came from.
const SourceKey = "source"

// Options say how to merge.
type Options struct {
	// Names are those of the files. With SourceTag, each sample is tagged with its file's.
	Names     []string
	SourceTag bool
}

func (o Options) extra(file int) []builder.Label {
	if !o.SourceTag {
		return nil
	}
	return []builder.Label{{Key: SourceKey, Text: o.Names[file]}}
}

// A Result is a merged profile.
type Result struct {
	Index        *index.Index
	Warnings     []string
	FramesStored int64
}

// Merge adds up the files' equal samples.
func Merge(ctx context.Context, files []*index.Index, options Options) (Result, error) {
	headers := make([]builder.Header, len(files))
	for i, x := range files {
		headers[i] = HeaderOf(x)
	}
	plan, err := Reconcile(headers, options.Names)
	if err != nil {
		return Result{}, err
	}
	target := NewTarget(plan.Header, files...)
	copiers := make([]*Copier, len(files))
	for i, x := range files {
		copiers[i] = target.From(x, options.extra(i)...)
	}
	if err := copyAll(ctx, copiers, plan.Columns); err != nil {
		return Result{}, err
	}
	return target.result(ctx, plan)
}

func (t *Target) result(ctx context.Context, plan Plan) (r Result, err error) {
	r.Warnings = plan.Warnings
	_, r.FramesStored = t.Frames()
	r.Index, err = Decode(ctx, t.Builder)
	return r, err
}

// Decode indexes a profile on one core while another encodes the rest of it.
func Decode(ctx context.Context, b *builder.Builder) (*index.Index, error) {
	encoder, err := b.Encode(ctx)
	if err != nil {
		return nil, err
	}
	x, _, err := index.ReadWith(encoder, int64(encoder.Size), b.Events())
	return x, err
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
