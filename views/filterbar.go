package views

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"proflens/internal/units"
	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/look"
)

// filterBar has a chip for each thing that shapes the view, and says how much of the profile is left.
type filterBar struct {
	w       *Workspace
	content fyne.CanvasObject
	chips   *fyne.Container
	summary *control.Label
}

// A toggle is a switch of the query.
type toggle struct {
	label string
	field func(*model.Query) *bool
}

var toggles = []toggle{
	{"Fold recursion", func(q *model.Query) *bool { return &q.FoldRecursion }},
	{"Hide runtime and standard library", func(q *model.Query) *bool { return &q.HideRuntime }},
	{"Short names", func(q *model.Query) *bool { return &q.ShortNames }},
	{"No inlined frames", func(q *model.Query) *bool { return &q.NoInlines }},
}

func newFilterBar(w *Workspace) *filterBar {
	f := &filterBar{w: w, chips: control.Row(nil), summary: control.NewLabel("", look.Muted)}
	add := control.NewMenuButton(w.host, "Filter", "", w.filterMenu)
	add.Kind, add.Icon, add.After = control.Flat, theme.ContentAddIcon(), nil
	scroll := container.NewHScroll(control.Pad(4, 0, f.chips))
	f.content = control.OnChrome(control.Pad(0, look.Gap, control.Row(scroll, control.Pad(4, 0, add), scroll, control.Pad(0, 4, f.summary))))
	return f
}

func (f *filterBar) show(q model.Query) {
	w, focused := f.w, f.w.options.Window.Canvas().Focused()
	if o, ok := focused.(fyne.CanvasObject); ok && slices.Contains(f.chips.Objects, o) {
		w.tabs.focus()
	}
	f.chips.Objects = nil
	chip := func(text string, remove func(*model.Query)) {
		b := control.NewButton(w.host, text, "Remove: "+text, w.edit(remove))
		b.Kind, b.After = control.Chip, theme.CancelIcon()
		f.chips.Objects = append(f.chips.Objects, b)
	}
	if q.Time != (model.TimeRange{}) {
		chip("time "+q.Time.Words(), func(q *model.Query) { q.Time = model.TimeRange{} })
	}
	for _, filter := range q.Filters {
		chip(describeFilter(filter, w.host.TagUnit(filter.Key)), func(q *model.Query) { *q = q.Without(filter) })
	}
	for _, key := range q.TagRoots {
		chip("root by "+key, func(q *model.Query) { q.TagRoots = toggled(q.TagRoots, key) })
	}
	for _, key := range q.TagLeaves {
		chip("leaf by "+key, func(q *model.Query) { q.TagLeaves = toggled(q.TagLeaves, key) })
	}
	if q.ThreadKey != "" {
		chip("threads by "+q.ThreadKey, func(q *model.Query) { q.ThreadKey = "" })
	}
	if q.Demangle != "" && q.Demangle != model.DemangleDefault {
		chip("demangle "+string(q.Demangle), func(q *model.Query) { q.Demangle = "" })
	}
	for _, t := range toggles {
		if *t.field(&q) {
			chip(strings.ToLower(t.label), func(q *model.Query) { *t.field(q) = false })
		}
	}
	f.chips.Refresh()
}

// toggled returns a copy of keys with key added, or removed if it was there.
func toggled(keys []string, key string) []string {
	if i := slices.Index(keys, key); i >= 0 {
		return slices.Delete(slices.Clone(keys), i, i+1)
	}
	return append(slices.Clone(keys), key)
}

// describeFilter writes a chip's text; unit is that of the filter's tag, if known.
func describeFilter(f model.Filter, unit string) string {
	not := ""
	if f.Kind == model.TagIgnore {
		not = "not "
	}
	switch {
	case f.Match == model.MatchUntagged && not != "":
		return "with " + f.Key
	case f.Match == model.MatchUntagged:
		return "without " + f.Key
	case f.Match == model.MatchRange:
		from, to := units.Format(f.Min, unit), units.Format(f.Max, unit)
		if from == to && f.Min != f.Max {
			from, to = units.Count(f.Min), units.Count(f.Max)
		}
		return not + f.Key + " from " + from + " to " + to
	case f.OnTags() && f.Match == model.MatchExact:
		return not + f.Key + " = " + f.Text
	case f.OnTags():
		return not + "tag " + f.Text
	}
	verb := strings.ReplaceAll(string(f.Kind), "_", " ")
	if f.Match == model.MatchExact {
		return verb + " " + f.Text
	}
	if expression, err := regexp.Compile(f.Text); err == nil {
		if text, _ := expression.LiteralPrefix(); regexp.QuoteMeta(text) == f.Text {
			return verb + " “" + text + "”"
		}
	}
	return verb + " /" + f.Text + "/"
}

func (f *filterBar) summarize(h model.Header, err error) {
	if err != nil || h.Total == 0 && h.Base.Total == 0 {
		f.summary.SetText("")
		return
	}
	switch {
	case !h.Compared:
		f.summary.SetText(describeTotals(h))
	case h.Kept == h.Total && h.Base.Kept == h.Base.Total:
		f.summary.SetText("") // the strip above has both totals
	default:
		f.summary.SetText(units.Percent(units.Share(h.Base.Kept, h.Base.Total)) + " of base · " + units.Percent(units.Share(h.Kept, h.Total)) + " of new")
	}
}

func describeTotals(h model.Header) string {
	// Not "sample": one record may stand for many, and the verdict counts those.
	text, counted := units.Format(h.Total, h.Type.Unit), "record"
	if units.Parse(h.Type.Unit).Dimension == units.None {
		text += fmt.Sprintf(" %.30s", h.Type.Name)
	}
	if h.Kept != h.Total {
		text = units.Percent(units.Share(h.Kept, h.Total)) + " of " + text
	}
	if h.Samples != 1 {
		counted += "s"
	}
	return text + " · " + units.Count(int64(h.Samples)) + " " + counted
}
