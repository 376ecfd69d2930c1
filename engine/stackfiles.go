package engine

import (
	"context"
	"io"

	"github.com/klauspost/compress/gzip"
	"google.golang.org/protobuf/encoding/protowire"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/merge"
	"proflens/engine/internal/output/export"
	"proflens/engine/internal/query/view"
	"proflens/engine/internal/report"
	"proflens/model"
)

// WritePprof writes the view of a query as gzipped pprof, with all sample types,
// and the one shown as the default. A comparison is written as pprof saves a
// -diff_base. A query that changes no stack gives the profile's pristine bytes,
// unless symbols were added.
func (a *Analysis) WritePprof(ctx context.Context, w io.Writer, q model.Query) error {
	position, err := a.pickType(q.SampleType)
	if err != nil {
		return err
	}
	// pprof has every granularity in the one file, and this one keeps all names.
	q = q.Only(model.AffectsStacks | model.AffectsTags)
	out := gzip.NewWriter(w)
	suffix, err := a.pristineSuffix(ctx, q, position)
	switch {
	case err != nil:
	case suffix != nil:
		_, err = a.sides[report.New].WriteTo(interruptible{ctx, out})
		if err == nil {
			_, err = out.Write(suffix)
		}
	default:
		var b *builder.Builder
		b, err = a.rewrite(ctx, q, position)
		if err == nil {
			_, err = writeBuilt(ctx, out, b)
		}
	}
	if err != nil {
		return err
	}
	return out.Close()
}

// pristineSuffix returns nil when the view needs more than the pristine bytes.
// Otherwise it returns what must follow them: nothing, or another default sample type.
func (a *Analysis) pristineSuffix(ctx context.Context, q model.Query, position int) ([]byte, error) {
	if len(a.sides) > 1 || a.sides[report.New].symbolized != nil || !q.Only(model.AffectsStacks).Equal(model.Query{}) {
		return nil, nil
	}
	return withCatalogs(ctx, a.sides, func(catalogs []*view.Catalog) ([]byte, error) {
		const defaultSampleType = 14 // of two such fields, the last counts
		if position == a.standard {
			return []byte{}, nil
		}
		if !catalogs[0].Index.Pristine() {
			return nil, nil // WriteTo numbers its strings anew
		}
		field := protowire.AppendTag(nil, defaultSampleType, protowire.VarintType)
		return protowire.AppendVarint(field, uint64(catalogs[0].Index.SampleTypes[position].Type)), nil
	})
}

func (a *Analysis) rewrite(ctx context.Context, q model.Query, position int) (*builder.Builder, error) {
	// Each side keeps the names that it was recorded with, which its binaries have too.
	return withCatalogs(ctx, a.sides, func(catalogs []*view.Catalog) (*builder.Builder, error) {
		s, err := a.views(ctx, catalogs, q)
		if err != nil {
			return nil, err
		}
		sides := make([]export.Side, len(s.Views))
		for i, v := range s.Views {
			sides[i].View = v
			for t := range a.types {
				sides[i].Columns = append(sides[i].Columns, merge.Column(a.column(a.sides[i], t)))
			}
		}
		return export.Pprof(ctx, sides, a.types, a.types[position].Name)
	})
}

// writeBuilt writes uncompressed pprof, with a sample for each event.
func writeBuilt(ctx context.Context, w io.Writer, b *builder.Builder) (int64, error) {
	encoder, err := b.EncodeWithTimes(ctx)
	if err != nil {
		return 0, err
	}
	return io.Copy(w, encoder)
}

// WriteFolded writes the view of a query as folded stacks, in order of name. A
// comparison has two counts a line: the base's, then the new one.
func (a *Analysis) WriteFolded(ctx context.Context, w io.Writer, q model.Query) error {
	stacks, err := withSides(ctx, a, q, func(ctx context.Context, s report.Sides) (*export.Stacks, error) {
		stacks, err := export.Fold(ctx, s.Views)
		if err == nil && s.Estimated {
			stacks.Comment = model.EstimatedPaths
		}
		return stacks, err
	})
	if err != nil {
		return err
	}
	return stacks.Write(ctx, w)
}

// interruptible stops a long write when its context ends.
type interruptible struct {
	ctx context.Context //nolint:containedctx // io.Writer has no place for one
	w   io.Writer
}

func (i interruptible) Write(p []byte) (int, error) {
	if err := i.ctx.Err(); err != nil {
		return 0, err
	}
	return i.w.Write(p)
}
