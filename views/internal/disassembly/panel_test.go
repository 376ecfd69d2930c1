package disassembly

import (
	"context"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"proflens/model"
	"proflens/views/internal/panel/paneltest"
)

// code answers for two functions. The base side has no binary.
// withCode gives the real reporter machine code, which a profile that is drawn as text does not have.
type withCode struct{ model.Reporter }

func (withCode) Disassemble(_ context.Context, _ model.Query, function string, options model.DisassemblyOptions) (model.Disassembly, error) {
	d := model.Disassembly{Frame: model.Frame{Function: function}, Found: true, Cum: 9}
	origin := []model.CodeLine{{Function: function, File: "a.c", Line: 3}}
	switch {
	case options.Side == model.BaseSide:
		d.Omissions = []model.Omission{{Binary: "/old/app", Reason: "not found", Cum: 9}}
	case function == "main":
		d.Routines = []model.Routine{{Name: "main", Instructions: []model.Instruction{
			{Address: 1, Size: 1, Text: "add", Cum: 1, Origin: origin},
			{Address: 2, Size: 1, Text: "call", Cum: 5, Callee: "work", IsCall: true, Origin: origin},
			{Address: 3, Size: 1, Text: "jne", Cum: 3, Target: 1, Origin: origin},
			{Address: 4, Size: 1, Text: "ret", Origin: origin},
		}}}
	default:
		d.Routines = []model.Routine{{Name: "work", Instructions: []model.Instruction{{Address: 9, Size: 1, Text: "div", Cum: 9}}}}
	}
	return d, nil
}

func open(t *testing.T, profiles ...string) (*paneltest.Rig, *Panel) {
	r, p := paneltest.New(t, New, profiles...)
	r.Replace(withCode{r.Reporter()})
	r.Select("main")
	r.Settle()
	return r, p
}

func (p *Panel) cursorText() string {
	at, _ := p.table.Current()
	return p.rows[at].Text
}

func TestKeysGoByHeatAndFollowJumpsAndCalls(t *testing.T) {
	r, p := open(t, "main;work 9")
	path := []string{p.cursorText()}
	for _, key := range []fyne.KeyName{fyne.KeyReturn, fyne.KeyBackspace, "h", "h", fyne.KeyReturn, fyne.KeyBackspace, fyne.KeyEnd, "h"} {
		r.Press(key)
		r.Draw()
		path = append(path, r.State().Selected+":"+p.cursorText())
	}
	const want = "jne main:add main:jne main:add main:call work:div main:call main:ret main:jne"
	if got := strings.Join(path, " "); got != want {
		t.Errorf("the keys went %q, want %q", got, want)
	}
}

func TestStepsGoThroughMatchesOrCosts(t *testing.T) {
	r, p := open(t, "main;work 9")
	p.StepMatch(1)
	costly := p.cursorText()
	r.SetSearch("ret")
	p.toggleSource()
	r.Settle()
	kept := p.cursorText()
	p.StepMatch(-1)
	if costly != "add" || kept != "add" || p.cursorText() != "ret" || len(p.rows) != 5 {
		t.Errorf("the cursor was on %q, %q and %q, of %d rows", costly, kept, p.cursorText(), len(p.rows))
	}
}

func TestAComparisonShowsOneSideAtATime(t *testing.T) {
	r, p := open(t, "main;work 9", "main;work 9")
	r.Press("b")
	if _, hint := p.body.Message(); !p.showsBase() || !strings.Contains(hint, "app: not found") {
		t.Errorf("the base side says %q", hint)
	}
	r.Tap(p.next, 5, 5)
	if p.body.Covered() || p.cursorText() != "jne" {
		t.Errorf("the new side is at %q", p.cursorText())
	}
}
