package publish

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"proflens/internal/caption"
	"proflens/internal/describe"
	"proflens/internal/plain"
	"proflens/internal/units"
	"proflens/model"
)

// A findingPath is the call path on which a finding's function changed most.
type findingPath struct {
	// End is its last frames by their short names, and Frames all of them from the root down.
	End, Figures string
	Frames       []pathFrame
	// Box is the middle of its box, in flameUnits, and Depth its row. Both are 0 in an inverted graph.
	Box, Depth int
}

type pathFrame struct{ Short, Whole string }

// A bar is one of the waterfall's, placed in percent of its room.
type bar struct {
	Left, Width float64
	Class       string
}

func barOf(b describe.Bar) *bar {
	if b == (describe.Bar{}) {
		return nil
	}
	percent := func(share float64) float64 { return math.Round(1000*share) / 10 }
	drawn := &bar{percent(min(b.From, b.To)), percent(math.Abs(b.To - b.From)), string(b.Tone)}
	if b.Hollow {
		drawn.Class += " hollow"
	}
	if b.Cut {
		drawn.Class += " cut"
	}
	return drawn
}

// findingTables also returns the nodes in which the paths end.
func (r Report) findingTables(ctx context.Context, names *pool[string]) (tables []table, ends []model.Node, err error) {
	rows := describe.Steps(r.Diff)
	if len(rows) == 0 {
		return nil, nil, nil
	}
	for i := range rows {
		rows[i].Chain = nil // the path says more
	}
	shown := len(rows) - max(0, len(r.Diff.Verdict.Moves)-describe.UsualMoves)
	t := functionTable("What changed", describe.Breakdown(rows, r.Header.Type.Unit), rows, shown, names, func(s describe.Step) string {
		if s.Function == "" {
			return ""
		}
		return s.Name
	})
	places, err := r.largestChanges(ctx, r.Diff.Verdict.Findings)
	if err != nil {
		return nil, nil, err
	}
	for i, f := range rows[:shown] {
		t.Rows[i].Bar, t.Rows[i].Edits = barOf(f.Bar), plain.Text(describe.Edits(f.Finding))
		if len(places[f.Name]) == 0 {
			continue
		}
		end, err := r.Calls.Reveal(ctx, places[f.Name][0])
		if err != nil {
			return nil, nil, err
		}
		t.Rows[i].Path, ends = r.pathTo(end), append(ends, end)
	}
	return []table{t}, ends, nil
}

// largestChanges finds where each finding changed most in its direction, which need not be where it costs most.
func (r Report) largestChanges(ctx context.Context, findings []model.Finding) (map[string][]model.Place, error) {
	directions := map[string]model.Change{}
	for _, f := range findings {
		directions[f.Name] = f.Direction
	}
	scale := r.Diff.Verdict.Scale
	if !(scale > 0) {
		scale = 1
	}
	wanted := func(f model.Frame) bool { return directions[f.Name] != "" }
	weigh := func(f model.Frame, base, changed int64) float64 {
		change := float64(changed)/scale - float64(base)
		if directions[f.Name] == model.Improved {
			change = -change
		}
		return max(change, math.SmallestNonzeroFloat64) // every finding gets a path
	}
	return r.Calls.Heaviest(ctx, wanted, weigh, 1)
}

func (r Report) pathTo(end model.Node) *findingPath {
	const inSight, most = 4, 200
	unit := r.Header.Type.Unit
	p := &findingPath{Figures: units.Format(end.BaseCum, unit) + " → " + units.Format(end.Cum, unit)}
	if r.Tree == r.Calls {
		p.Box, p.Depth = inUnits((end.From+end.To)/2), end.Depth
	}
	var short []string
	for _, n := range r.Calls.Path(end.ID)[1:] {
		whole := caption.Name(n)
		short = append(short, shortName(whole))
		p.Frames = append(p.Frames, pathFrame{shortName(whole), whole})
	}
	p.End = strings.Join(short[max(len(short)-inSight, 0):], " → ")
	if len(p.Frames) > inSight {
		p.End = "… → " + p.End
	}
	if more := len(p.Frames) - most; more > 1 {
		p.Frames = slices.Replace(p.Frames, most/2, most/2+more, pathFrame{Short: fmt.Sprintf("(%d more frames)", more)})
	}
	return p
}
