package spans

import (
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"proflens/app/documenttest"
	"proflens/fixtures"
	"proflens/model"
	"proflens/views/internal/grid"
	"proflens/views/internal/look"
	"proflens/views/internal/panel/paneltest"
)

func wantAnswer(t *testing.T, p *Panel, want string) {
	t.Helper()
	if got := p.answer.sentence.Text; !strings.Contains(got, want) {
		t.Errorf("the answer is %q, want %q", got, want)
	}
}

func TestThePanelOpensOnTheCause(t *testing.T) {
	r, p := paneltest.New(t, New, fixtures.Requests())
	wantAnswer(t, p, "The slowest 4 of “request” lose 30.1 ms running in rebuild.")
	r.Press(fyne.KeyDown)
	wantAnswer(t, p, "“query” take no longer")
	if pick := r.State().Query.Spans; pick != (model.SpanPick{}) {
		t.Errorf("looking at a name has narrowed the panels to %v", pick)
	}
}

func TestPickingNarrowsTheQueryAndLeavesTheListsWhole(t *testing.T) {
	r, p := paneltest.New(t, New, fixtures.Requests())
	r.Tap(p.chart, p.chart.Size().Width-20, 60)
	want := model.SpanPick{Name: "request", Lasting: model.TimeRange{From: 32 * time.Millisecond, To: 40 * time.Millisecond}}
	if got := r.State().Query.Spans; got != want || len(p.slowest.Rows()) != 4 || p.current.Count != 100 {
		t.Fatalf("picked %v, with %d rows of %d spans", got, len(p.slowest.Rows()), p.current.Count)
	}
	wantAnswer(t, p, "These 4 of “request” lose")

	r.Tap(p.slowest, 100, 30)
	if want.Number = p.slowest.Rows()[0].Number; r.State().Query.Spans != want || len(p.slowest.Rows()) != 4 {
		t.Fatalf("picked %v, with %d rows", r.State().Query.Spans, len(p.slowest.Rows()))
	}
	wantAnswer(t, p, "This “request” loses 30.1 ms")
	if h, err := r.Reporter().Header(t.Context(), r.State().Query); err != nil || h.Total != 32_199_000 {
		t.Errorf("the other panels have %d ns: %v", h.Total, err)
	}

	p.answer.all.OnTapped()
	r.Settle()
	wantAnswer(t, p, "The slowest 4")
}

func TestAProfileWithoutSpansSaysWhereTheyComeFrom(t *testing.T) {
	_, p := paneltest.New(t, New, "main;work 1")
	if _, hint := p.body.Message(); hint != model.WhereSpansComeFrom || p.Actions() != nil {
		t.Errorf("got %q", hint)
	}
}

func TestOneStepBackLeavesTheListOfTheSlowest(t *testing.T) {
	r, p := paneltest.New(t, New, fixtures.Requests())
	r.Tap(p.slowest, 100, 30)
	r.Press(fyne.KeyDown, fyne.KeyDown)
	if got, want := r.State().Query.Spans.Number, p.slowest.Rows()[2].Number; got != want {
		t.Fatalf("span %d is picked, want %d", got, want)
	}
	if r.Travel(-1); r.State().Query.Spans != (model.SpanPick{}) {
		t.Errorf("a step back leads to %v", r.State().Query.Spans)
	}
}

func TestAComparisonNamesItsSideAndOffersNoPick(t *testing.T) {
	r, p := paneltest.New(t, New, fixtures.Requests(), fixtures.Requests())
	wantAnswer(t, p, "New side: The slowest 4")
	var status string
	r.OnStatus = func(text string) { status = text }
	r.Tap(p.slowest, 100, 30)
	if p.answer.slowOnes.Visible() || !strings.HasPrefix(status, "Close the comparison") {
		t.Errorf("the slow ones are offered, or a click says %q", status)
	}
}

func TestASmallWindowShowsEveryNameAndFigure(t *testing.T) {
	r, p := paneltest.New(t, New, fixtures.Requests())
	r.Window.Resize(fyne.NewSize(696, 480)) // what the details leave of the smallest window
	if name, total := p.names.WidthOf("Name"), p.names.WidthOf("Total"); name < 200 || total == 0 {
		t.Errorf("the names have %v px, and the totals %v", name, total)
	}
	if got, want := p.names.Size().Height, float32(grid.HeaderHeight+3*look.RowHeight); got != want {
		t.Errorf("three names have a height of %v, want %v", got, want)
	}
}

func TestKeysDoNothingWhileNoRequestPassesTheFilters(t *testing.T) {
	r, p := paneltest.New(t, New, fixtures.Requests())
	r.SetQuery(model.Query{Time: model.TimeRange{From: 500 * time.Millisecond, To: 600 * time.Millisecond}})
	r.Settle()
	r.Press(fyne.KeyDown, fyne.KeyReturn)
	r.Amend(func(r *model.Request) { r.Spans.Name = "rebuild" })
	if title, _ := p.body.Message(); title != "No request passes the filters" || r.State().Query.Spans != (model.SpanPick{}) {
		t.Errorf("the panel says %q, and has picked %v", title, r.State().Query.Spans)
	}
}

func TestTheRequestsOfAReplacedProfileNeverShow(t *testing.T) {
	r, p := paneltest.New(t, New, fixtures.Requests())
	r.SetQuery(model.Query{Spans: model.SpanPick{Name: "request"}})
	r.Replace(documenttest.Open(t, paneltest.Plan("main;work 1")))
	r.Settle()
	if title, _ := p.body.Message(); title != "This profile has no requests" || len(p.names.Rows()) > 0 {
		t.Errorf("the panel says %q, over %d names", title, len(p.names.Rows()))
	}
}
