package session

import (
	"strings"
	"testing"

	"proflens/model"
)

func (r *rig) acceptInvitation() {
	notice, invited := files{r.session}.sampleInvitation()
	if !invited {
		r.t.Fatalf("%q offers no comparison", r.window.Fyne.Title())
	}
	notice.Do()
	r.settle()
}

func TestTheSampleOpensOnOneRunWithSourceAndInvitesAComparison(t *testing.T) {
	r := newRig(t)
	wantSource := func(function, want string) {
		t.Helper()
		details, _ := r.doc.Details(t.Context(), model.Query{}, function)
		listings, err := r.doc.Listings(t.Context(), model.Query{}, details)
		if err != nil || len(listings) != 1 || listings[0].Changed != "" || len(listings[0].Source.Lines) == 0 {
			t.Fatalf("%s has the listings %+v, %v", function, listings, err)
		}
		if got := listings[0].Source.Lines[listings[0].Lines[0].Line-1]; !strings.Contains(got, want) {
			t.Errorf("the first line of %s is %q, want %q", function, got, want)
		}
	}
	files{r.session}.openSample()
	r.settle()
	top, err := r.doc.Top(t.Context(), model.Query{})
	if err != nil || r.doc.Plan.Compared() || !strings.Contains(r.banners(), "compare the two runs") || !r.doc.Shown.Info().Addressless {
		t.Fatalf("the sample opens as %q and says %q, %v", r.window.Fyne.Title(), r.banners(), err)
	}
	wantSource(top.Rows[0].Function, "sum += weight")

	r.acceptInvitation()
	diff, err := r.doc.Diff(t.Context(), model.Query{})
	if err != nil || r.window.Request().Panel != model.DiffPanel || !strings.HasPrefix(diff.Verdict.Sentence, "photos/thumb.sharpen regressed") {
		t.Fatalf("the comparison shows %s and says %q, %v", r.window.Request().Panel, diff.Verdict.Sentence, err)
	}
	wantSource("photos/thumb.sharpen", "pixel.Convolve(")
	if _, invited := (files{r.session}).sampleInvitation(); invited {
		t.Error("the invitation stays in the comparison")
	}
}
