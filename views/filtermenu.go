package views

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"proflens/internal/background"
	"proflens/model"
	"proflens/model/field"
	"proflens/views/internal/panel"
)

type filterKind struct {
	kind        model.FilterKind
	label, hint string
}

var filterKinds = []filterKind{
	{model.Focus, "Focus", "Keeps the samples with a matching function, file or binary."},
	{model.Ignore, "Ignore", "Drops the samples with a matching function, file or binary."},
	{model.Hide, "Hide", "Removes the matching frames, and charges their callers."},
	{model.Show, "Show only", "Removes all frames but the matching ones."},
	{model.ShowFrom, "Show from", "Removes the callers of the outermost match."},
	{model.PruneFrom, "Prune from", "Removes the callees of the innermost match."},
	{model.TagFocus, "Keep tag", "Keeps the samples with a matching tag: thread=Pool, or size=4kb:1mb."},
	{model.TagIgnore, "Exclude tag", "Drops the samples with a matching tag: thread=Pool, or size=4kb:1mb."},
}

func (m *queryMenus) filterMenu() *fyne.Menu {
	menu, q := fyne.NewMenu("Filter"), m.host.State().Query
	add := func(items ...*fyne.MenuItem) { menu.Items = append(menu.Items, items...) }
	for _, k := range filterKinds {
		add(fyne.NewMenuItem(k.label+"…", func() { m.askFilter(k) }))
	}
	menu.Items[0].Shortcut = shortcut(fyne.KeyF, fyne.KeyModifierShift)
	add(m.timeMenu(), fyne.NewMenuItemSeparator(),
		m.tagItem("Add a root frame for a tag", func(q *model.Query) *[]string { return &q.TagRoots }),
		m.tagItem("Add a leaf frame for a tag", func(q *model.Query) *[]string { return &q.TagLeaves }),
		fyne.NewMenuItemSeparator())
	for _, t := range toggles {
		add(panel.Choice(panel.Keyed(t.label, t.key), *t.field(&q), m.host.QueryAction(func(q *model.Query) { *t.field(q) = !*t.field(q) })))
	}
	add(fyne.NewMenuItem("Which code is mine…", m.askCorrections))
	type demangle = option[model.Demangle]
	add(&fyne.MenuItem{Label: "C++ and Rust names", ChildMenu: choices(m.host, func(q *model.Query) *model.Demangle { return &q.Demangle },
		demangle{model.DemangleDefault, "Without templates or parameters"}, demangle{model.DemangleTemplates, "With templates"},
		demangle{model.DemangleFull, "With templates and parameters"}, demangle{model.DemangleNone, "Mangled"})})
	narrowed := len(q.Filters) > 0 || q.Spans != model.SpanPick{} || q.Time != model.TimeRange{}
	add(fyne.NewMenuItemSeparator(),
		&fyne.MenuItem{Label: "Remove the last filter (U)", Disabled: !narrowed, Action: m.host.QueryAction(removeLastFilter)},
		&fyne.MenuItem{Label: "Remove all", Shortcut: shortcut(fyne.KeyK, 0), Action: m.host.QueryAction(func(q *model.Query) {
			*q = model.Query{SampleType: q.SampleType, Granularity: q.Granularity, Work: q.Work, Mine: q.Mine, NotMine: q.NotMine}
		})})
	return menu
}

// removeLastFilter goes through the chips that narrow the samples, from right to left.
func removeLastFilter(q *model.Query) {
	switch {
	case len(q.Filters) > 0:
		q.Filters = q.Filters[:len(q.Filters)-1]
	case q.Spans != model.SpanPick{}:
		q.Spans = model.SpanPick{}
	default:
		q.Time = model.TimeRange{}
	}
}

// maxKeysInMenu keeps a menu of tags usable; the Tags panel has them all.
const maxKeysInMenu = 100

func (m *queryMenus) tagItem(label string, field func(*model.Query) *[]string) *fyne.MenuItem {
	q, menu, keys := m.host.State().Query, fyne.NewMenu(""), m.host.Contents().TagKeys()
	for _, key := range keys[:min(len(keys), maxKeysInMenu)] {
		menu.Items = append(menu.Items, panel.Choice(key, slices.Contains(*field(&q), key),
			m.host.QueryAction(func(q *model.Query) { *field(q) = toggled(*field(q), key) })))
	}
	return &fyne.MenuItem{Label: label, ChildMenu: menu, Disabled: len(keys) == 0}
}

// typedFilter reads text as an expression, unless it is to be plain or is no valid expression, as "(*Server)" is not.
func typedFilter(kind model.FilterKind, text string, plain bool) model.Filter {
	f := model.Filter{Kind: kind}
	if key, value, ok := strings.Cut(text, "="); ok && f.OnTags() {
		f.Text, text = key+"=", value
	}
	if _, err := regexp.Compile(text); plain || err != nil {
		text = regexp.QuoteMeta(text)
	}
	f.Text += text
	return f
}

func (m *queryMenus) askFilter(k filterKind) {
	text, plain := m.host.State().Search, false
	m.w.Ask(k.label, "Apply", func() {
		if text := strings.TrimSpace(text); text != "" {
			m.tryFilter(typedFilter(k.kind, text, plain))
		}
	},
		Field{Label: "Match", Hint: k.hint, Example: "Text or a regular expression", Text: &text},
		Field{Hint: "Match the text exactly as typed", Checked: &plain})
}

// tryFilter adds a filter only if it is valid, so that a typing mistake does not empty the panels.
func (m *queryMenus) tryFilter(f model.Filter) {
	if !m.w.isOpen() {
		return
	}
	q, header := m.host.State().Query.With(f), m.host.Reporter().Header
	background.Run(m.host.NewSlot(), func(ctx context.Context) (model.Header, error) { return header(ctx, q) }, func(_ model.Header, err error) {
		m.w.Fail(err)
		if err == nil {
			m.host.AddFilter(f)
		}
	})
}

func (m *queryMenus) askCorrections() {
	q := m.host.State().Query
	mine, notMine := strings.Join(q.Mine, ", "), strings.Join(q.NotMine, ", ")
	names := func(text string) (all []string) {
		for name := range strings.SplitSeq(text, ",") {
			all = append(all, field.Given(strings.TrimSpace(name))...)
		}
		return all
	}
	m.w.Ask("Which code is mine", "Apply", func() { m.w.SetCorrections(names(mine), names(notMine)) },
		Field{Label: "Mine", Example: "github.com/acme/lib, com.acme", Hint: "Packages or modules, with commas between them", Text: &mine},
		Field{Label: "Not mine", Hint: "Both lists are remembered for this program", Text: &notMine})
}
