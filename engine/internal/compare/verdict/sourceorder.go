package verdict

import (
	"context"
	"path"

	"proflens/engine/internal/report"
)

// A definition is where a function starts in the source. Its line is 0 where that is not known.
type definition struct {
	file string
	line int32
}

// A sourceOrder holds each side's definitions, by function. It predicts where a function of the base
// side lies in the new side's source, since a rename leaves a function between the same neighbours.
type sourceOrder [2][]definition

func (a *alignment) readSourceOrder(ctx context.Context) (order sourceOrder, err error) {
	byName := make(map[string]id, len(a.functions))
	for f, function := range a.functions {
		byName[function.Function] = id(f)
	}
	for side, runs := range a.Runs {
		order[side] = make([]definition, len(a.functions))
		for _, run := range runs {
			name, file, err := run.View.Functions(ctx)
			if err != nil {
				return order, err
			}
			for i, function := range run.View.Catalog.Index.Functions {
				f, ok := byName[name(uint32(i))]
				if !ok {
					continue
				}
				// A package may have moved, so files are compared by their base names.
				switch d, known := (definition{path.Base(file(uint32(i))), function.StartLine}), &order[side][f]; {
				case known.file == "":
					*known = d
				case *known != d:
					known.line = 0 // several functions share the name
				}
			}
		}
	}
	return order, nil
}

// A lineRange is the lines of a file from first to last.
type lineRange struct {
	file        string
	first, last int32
}

func (r lineRange) has(d definition) bool {
	return d.line > 0 && d.file == r.file && r.first <= d.line && d.line <= r.last
}

// expected returns the lines at which a gone function could start on the new side. It must
// have shifted by an amount between the shifts of the nearest shared functions above and
// below it. The argument sameAs has the renames found so far.
func (o sourceOrder) expected(gone id, sameAs map[id]id) lineRange {
	own := o[report.Base][gone]
	if own.line == 0 {
		return lineRange{}
	}
	type anchor struct{ line, shift int32 }
	var above, below anchor // the file's start has not shifted
	for f, old := range o[report.Base] {
		now := o[report.New][f]
		if added, ok := sameAs[id(f)]; ok {
			now = o[report.New][added]
		}
		switch {
		case old.file != own.file || now.file != own.file || old.line == 0 || now.line == 0:
		case old.line <= own.line && old.line > above.line:
			above = anchor{old.line, now.line - old.line}
		case old.line > own.line && (below.line == 0 || old.line < below.line):
			below = anchor{old.line, now.line - old.line}
		}
	}
	if below.line == 0 {
		below = above
	}
	return lineRange{own.file, own.line + min(above.shift, below.shift), own.line + max(above.shift, below.shift)}
}
