package timeline

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"github.com/google/pprof/profile"

	"proflens/app/documenttest"
	"proflens/fixtures"
	"proflens/internal/units"
	"proflens/views/internal/panel/paneltest"
)

type rig struct {
	*paneltest.Rig
	*Panel
	t *testing.T
}

// open shows a profile written for fixtures.Stacks.
func open(t *testing.T, stacks string) rig { return openProfile(t, fixtures.Stacks(stacks)) }

func openProfile(t *testing.T, drawn *profile.Profile) rig {
	r, timeline := paneltest.New(t, New, "main 1")
	r.ShowPlan(documenttest.Plan{New: [][]byte{fixtures.Bytes(drawn)}})
	return rig{r, timeline, t}
}

// wantLanes takes the names and totals in sight.
func (r rig) wantLanes(want string) {
	r.t.Helper()
	var lanes []string
	for row, end := r.board.inSight(); row < end; row++ {
		lane := r.board.list[r.board.rows[row]]
		lanes = append(lanes, fmt.Sprint(strings.Repeat(">", lane.Depth), lane.Name, " ", units.Count(r.board.picture.rows[lane.ID].total)))
	}
	if got := strings.Join(lanes, ", "); got != want {
		r.t.Fatalf("the lanes are\n%s, want\n%s", got, want)
	}
}

// point returns the place in the window of a time in a row, near the foot of its bars.
func (r rig) point(row int, when time.Duration) fyne.Position {
	return paneltest.Corner(r.board).AddXY(r.board.axis().X(when)+1, r.board.rowTop(row)+laneHeight-5)
}

func (r rig) click(at fyne.Position) {
	test.TapCanvas(r.Window.Canvas(), at)
	r.Settle()
}
