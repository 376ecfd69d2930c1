package state

import (
	"testing"
	"time"

	"proflens/app/documenttest"
	"proflens/fixtures"
	"proflens/model"
)

func files(stacks ...string) (all [][]byte) {
	for _, text := range stacks {
		all = append(all, fixtures.Bytes(fixtures.Stacks(text)))
	}
	return all
}

func open(t *testing.T, plan documenttest.Plan) *Store {
	s, now := NewStore(), time.Unix(0, 0)
	s.Now = func() time.Time {
		now = now.Add(time.Second)
		return now
	}
	s.Open(documenttest.Open(t, plan))
	return s
}

func TestBackUndoesAPanelsOptionAndShowsThatPanel(t *testing.T) {
	s := open(t, documenttest.Plan{New: files("main 1")})
	s.TurnTo(model.FlamePanel)
	s.Change(func(r *model.Request) { r.Flame.Inverted = true })
	s.AddFilter(model.Filter{Kind: model.Focus, Text: "main"})
	s.TurnTo(model.TopPanel)

	// A filter shows in every panel, so undoing it leaves the panel as it is.
	if s.Travel(-1); s.State().Panel != model.TopPanel || len(s.State().Query.Filters) > 0 || !s.State().Flame.Inverted {
		t.Errorf("one step back: %+v", s.State())
	}
	if s.Travel(-1); s.State().Panel != model.FlamePanel || s.State().Flame.Inverted || s.CanTravel(-1) {
		t.Errorf("two steps back: %+v", s.State())
	}
}

func TestTheTagOfATrendDoesNotOutliveItsSeries(t *testing.T) {
	byUser := documenttest.Plan{New: files("main 1 user=ann", "main 2 user=bob")}
	for name, c := range map[string]struct {
		next documenttest.Plan
		want string
	}{
		"the same tags": {byUser, "user"},
		"other tags":    {documenttest.Plan{New: files("main 1 job=a", "main 2 job=b")}, ""},
		"no series":     {documenttest.Plan{New: files("main 1 user=ann")}, ""},
	} {
		s := open(t, byUser)
		s.Change(func(r *model.Request) { r.Trend.By = "user" })
		if s.Replace(documenttest.Open(t, c.next)); s.State().Trend.By != c.want {
			t.Errorf("with %s, the trend is by %q", name, s.State().Trend.By)
		}
	}
}

func TestAChangeDuringANotificationGetsAnotherRound(t *testing.T) {
	s := open(t, documenttest.Plan{New: files("main 1")})
	var seen string
	s.OnChange = func() {
		s.Select("main")
		seen += s.State().Search
	}
	if s.SetSearch("x"); seen != "xx" {
		t.Errorf("OnChange saw %q", seen)
	}
}
