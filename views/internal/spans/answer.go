package spans

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"proflens/internal/caption"
	"proflens/internal/describe"
	"proflens/internal/plain"
	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
)

// An answer is the band that says why the slow spans are slow, with the ways on from there.
type answer struct {
	host             *panel.Host
	narrow           func(model.SpanPick)
	content          *fyne.Container
	sentence, others *widget.Label
	// slowOnes narrows to the spans that are explained, and all undoes any narrowing.
	slowOnes, all *control.Button
	// waiter and holder lead to the functions that the sentence names.
	waiter, holder *control.Button
	tone           look.Tone
}

// quoting keeps a sentence short, whatever the names.
var quoting = describe.Quoting{
	Name:     func(name string) string { return "“" + describe.Clip(name, 60) + "”" },
	Function: func(name string) string { return describe.Clip(caption.Short(name), 60) },
}

func newAnswer(host *panel.Host, narrow func(model.SpanPick)) *answer {
	a := &answer{host: host, narrow: narrow, sentence: widget.NewLabel(""), others: widget.NewLabel(""), tone: look.Neutral}
	a.sentence.TextStyle.Bold = true
	a.sentence.Wrapping, a.others.Wrapping = fyne.TextWrapWord, fyne.TextWrapWord
	a.slowOnes = control.NewButton(host, "Only the slow ones", "Narrow every panel to these spans", nil)
	a.all = control.NewButton(host, "All again", "Stop narrowing the panels to spans", func() { narrow(model.SpanPick{}) })
	a.slowOnes.Kind, a.all.Kind = control.Outlined, control.Outlined
	a.waiter, a.holder = control.NewButton(host, "", "", nil), control.NewButton(host, "", "", nil)
	for _, link := range []*control.Button{a.waiter, a.holder} {
		link.After, link.Widest = theme.NavigateNextIcon(), 240
	}
	links := control.Pad(0, look.Gap, control.Sized(0, control.Height, control.Row(nil, a.slowOnes, a.all, a.waiter, a.holder)))
	text := control.Pad(4, 0, control.Column(nil, a.sentence, a.others, links, control.Sized(0, 2, &fyne.Container{})))
	a.content = control.Column(nil, control.Callout(&a.tone, text), control.Rule())
	return a
}

func (a *answer) show(g model.SpanGroup, pick model.SpanPick) {
	a.sentence.Text, a.others.Text = plain.Text(describe.WhySlow(g, quoting)), plain.Text(describe.OtherCauses(g, quoting))
	if a.host.State().Compared {
		a.sentence.Text = "New side: " + a.sentence.Text
	}
	a.others.Hidden = a.others.Text == ""
	a.slowOnes.Hidden, a.all.Hidden = pick.IsPart() || g.Slow == 0 || a.host.State().Compared, pick == model.SpanPick{}
	a.slowOnes.OnTapped = func() { a.narrow(model.SpanPick{Name: g.Name, Lasting: model.TimeRange{From: g.SlowFrom}}) }
	var first model.Cause
	if a.tone = look.Neutral; len(g.Causes) > 0 {
		first, a.tone = g.Causes[0], look.Warning
	}
	if !describe.NamesFunction(first) || first.Name == first.WaitsFor {
		first.Name = ""
	}
	a.link(a.waiter, first.Name, false)
	a.link(a.holder, first.WaitsFor, true)
	a.content.Refresh()
}

// link makes a button show a function's wall time. One that kept the spans waiting mostly did so outside of them.
func (a *answer) link(b *control.Button, function string, outside bool) {
	b.Hidden, b.Text, b.Tip = function == "", caption.Short(function), "Show "+function+" in the flame graph"
	b.OnTapped = func() {
		a.host.Change(func(r *model.Request) {
			r.Query.Granularity, r.Query.SampleType = "", wallType(r.Query, a.host.Contents())
			if outside {
				r.Query.Spans = model.SpanPick{}
			}
		})
		a.host.Jump(model.FlamePanel, function)
	}
	b.Refresh()
}

// menuItems bring the buttons within reach of the keyboard.
func (a *answer) menuItems() (items []*fyne.MenuItem) {
	for _, b := range []*control.Button{a.slowOnes, a.all, a.waiter, a.holder} {
		label := b.Text
		if b.After != nil {
			label = "Show " + label + " in the flame graph"
		}
		if !b.Hidden {
			items = append(items, panel.Choice(label, false, b.OnTapped))
		}
	}
	return items
}
