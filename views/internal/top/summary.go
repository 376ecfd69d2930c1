package top

import (
	"context"
	"slices"
	"strings"
	"sync"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"proflens/internal/background"
	"proflens/internal/caption"
	"proflens/internal/describe"
	"proflens/internal/trace"
	"proflens/internal/units"
	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
	"proflens/views/internal/state"
)

// A summary is the band above the table: what was recorded, whose code the cost is in, and the program's hot spots.
// It has its full height from the start, so that no row moves when its figures come.
type summary struct {
	host *panel.Host
	slot *background.Slot

	content, details     *fyne.Container
	fold, onlyMine       *control.Button
	headline, noSpots    *control.Label
	types, owners, spots *fyne.Container
	// statusLine holds statuses, and shows only for wall time.
	statuses, statusLine *fyne.Container
	bar                  *ownerBar
	// swatches has one for each of model.Owners.
	swatches   []fyne.CanvasObject
	links      []*control.Button
	linksInUse int

	// onResize is called when the band's height has changed.
	onResize func()
	// asked is the state that the report is for, or will be.
	asked  state.State
	report model.Summary
}

const (
	// maxLinks is how many hot spots or modules are offered.
	maxLinks     = 8
	maxLinkWidth = 260
)

func newSummary(host *panel.Host) *summary {
	s := &summary{host: host, slot: host.NewSlot(), headline: control.NewElasticLabel(look.Plain), noSpots: control.NewElasticLabel(look.Muted)}
	s.headline.Bold = true
	s.fold = control.NewIconButton(host, theme.MenuDropDownIcon(), "Fold or unfold the summary", s.toggle)
	s.onlyMine = control.NewButton(host, "Only my code", "Charge libraries, the runtime and the kernel to the program's functions that call them (O)",
		host.QueryAction(func(q *model.Query) { q.OnlyMine = !q.OnlyMine }))
	s.onlyMine.Kind = control.Outlined
	s.types, s.owners, s.spots = container.New(asManyAsFit{}), container.New(asManyAsFit{}), container.New(asManyAsFit{})
	s.bar = newOwnerBar(s.showModules, sync.OnceFunc(func() {
		host.Post(func() { trace.Phase("first-summary", trace.SinceStart()) }) // which runs once the frame is on the screen
	}))
	for _, owner := range model.Owners {
		s.swatches = append(s.swatches, newSwatch(owner))
	}
	spots := container.NewStack(s.spots, s.noSpots)
	title := control.Pad(0, look.Gap, control.NewLabel("Hot spots", look.Muted))
	s.statuses = container.New(asManyAsFit{})
	s.statusLine = control.Row(s.statuses, control.Pad(0, look.Gap, control.NewLabel("Status", look.Muted)), s.statuses)
	s.statusLine.Hidden = true
	s.details = control.Column(nil, control.Pad(2, look.Gap, s.bar), s.owners, s.statusLine, control.Row(spots, title, spots))
	first := container.New(headlineFirst{s.headline}, s.headline, s.types)
	s.content = control.Column(nil,
		control.OnChrome(control.Pad(3, 4, control.Column(nil, control.Row(first, s.fold, first, s.onlyMine), s.details))), control.Rule())
	return s
}

func (s *summary) toggle() {
	s.host.Amend(func(r *model.Request) { r.Top.HideSummary = !r.Top.HideSummary })
}

func (s *summary) follow(now state.State) {
	if folded := now.Top.HideSummary; folded == s.details.Visible() {
		s.fold.Icon = theme.MenuDropDownIcon()
		if folded {
			s.fold.Icon = theme.MenuExpandIcon()
		}
		s.details.Hidden = folded
		s.onResize()
	}
	if wall := state.ShowsWall(now.Query, s.host.Contents()); wall != s.statusLine.Visible() {
		s.statusLine.Hidden = !wall
		s.onResize()
	}
	s.onlyMine.SetOn(now.Query.OnlyMine)
	if now.Data != s.asked.Data && s.report.Owners != nil {
		s.clear()
	}
}

func (s *summary) pause() {
	if s.slot.Busy() {
		s.slot.Cancel()
		s.asked = state.State{}
	}
}

func (s *summary) clear() {
	s.slot.Cancel()
	s.asked = state.State{}
	s.show(model.Summary{})
}

func (s *summary) load(now state.State) {
	now.Query = now.Query.ForSummary()
	if now.SameView(s.asked) {
		return
	}
	s.asked = now
	reporter := s.host.Reporter()
	background.Run(s.slot, func(ctx context.Context) (model.Summary, error) { return reporter.Summary(ctx, now.Query) },
		func(report model.Summary, _ error) { s.show(report) }) // the table shows any error
}

func (s *summary) show(report model.Summary) {
	s.report, s.headline.Text, s.noSpots.Text = report, "", ""
	s.types.Objects, s.owners.Objects, s.statuses.Objects, s.spots.Objects = nil, nil, nil, nil
	for _, link := range s.links {
		link.Text, link.Tip, link.OnTapped = "", "", nil
	}
	s.linksInUse = 0
	if report.Owners != nil {
		s.headline.Text = describe.Recorded(report, s.host.Contents(), s.asked.Query)
		s.addLinks()
	}
	s.bar.show(describe.OwnersInUse(report))
	s.content.Refresh()
	s.host.ActionsChanged()
}

func (s *summary) share(cost int64) string {
	return units.Percent(units.Share(cost, s.report.KeptTotal()))
}

// link returns the next of the buttons, which are used again because Fyne keeps every widget for a minute.
func (s *summary) link(text, tip string, tapped func()) *control.Button {
	if s.linksInUse == len(s.links) {
		s.links = append(s.links, control.NewButton(s.host, "", "", nil))
	}
	link := s.links[s.linksInUse]
	link.Text, link.Tip, link.OnTapped, link.After, link.Widest = text, tip, tapped, nil, maxLinkWidth
	link.Show()
	link.Refresh()
	s.linksInUse++
	return link
}

func (s *summary) addLinks() {
	contents := s.host.Contents()
	for _, item := range s.statusItems() {
		s.statuses.Objects = append(s.statuses.Objects, s.link(item.Label, "Keep only this time", item.Action))
	}
	if contents.HasSpans() {
		link := s.link("Requests", describe.SpanCount(contents)+": how long they took, and why", func() { s.host.Jump(model.SpansPanel, "") })
		link.After = theme.NavigateNextIcon()
		s.types.Objects = append(s.types.Objects, link)
	}
	for _, other := range describe.OtherTypes(s.report.Type, contents) {
		name := state.TypeName(other.Position, contents)
		link := s.link("Also "+other.Text, "Show this sample type", s.host.QueryAction(func(q *model.Query) { q.SampleType = name }))
		link.After, link.Widest = theme.NavigateNextIcon(), 0
		s.types.Objects = append(s.types.Objects, link)
	}
	for _, o := range describe.OwnersInUse(s.report) {
		// The short form lets a small window show all five owners of a Go program.
		text := describe.OwnerShare(s.report, o)
		link := s.link(strings.Replace(text, describe.OwnerTitle(model.GarbageCollection), "GC", 1), text+". Click to list its modules", nil)
		link.OnTapped = func() {
			s.showModules(o.Owner, fyne.CurrentApp().Driver().AbsolutePositionForObject(link).AddXY(0, link.Size().Height))
		}
		closer := control.Pad(0, -6, link) // a button's own padding is gap enough
		s.owners.Objects = append(s.owners.Objects, control.Row(nil, s.swatches[slices.Index(model.Owners, o.Owner)], closer))
	}
	for _, spot := range describe.First(s.report.HotSpots, maxLinks) {
		function := spot.Function
		tip := strings.TrimSuffix(function+": "+units.Format(spot.Total, s.report.Type.Unit)+", "+describe.MainCallee(spot), ", ") + ". " + describe.HotSpotsMeaning
		s.spots.Objects = append(s.spots.Objects, s.link(s.share(spot.Total)+" "+caption.Short(function), tip, func() { s.goToSpot(function) }))
	}
	if len(s.report.HotSpots) == 0 && s.report.Kept > 0 {
		s.noSpots.Text = "None is known to be yours. Filter → Which code is mine… corrects that."
	}
}

// statusItems each keep the time of one status.
func (s *summary) statusItems() (items []*fyne.MenuItem) {
	for _, c := range s.report.Statuses {
		keep := model.KeepTag(model.StatusKey, string(c.Status))
		items = append(items, panel.Choice(s.share(c.Total)+" "+describe.StatusTitle(c.Status), false, func() { s.host.AddFilter(keep) }))
	}
	return items
}

// goToSpot shows a hot spot's row, with the cost that the summary gives it.
func (s *summary) goToSpot(function string) {
	s.host.Change(func(r *model.Request) { r.Query.Granularity, r.Query.OnlyMine = "", true })
	s.host.Jump(model.TopPanel, function)
}

func (s *summary) showModules(owner model.Owner, at fyne.Position) {
	s.host.ShowMenu(s.bar, s.modulesMenu(owner), at)
}

// modulesMenu lists an owner's largest modules. Each leads to its row.
func (s *summary) modulesMenu(owner model.Owner) *fyne.Menu {
	menu, host := fyne.NewMenu(""), s.host
	for _, m := range describe.First(describe.ModulesOf(s.report, owner), maxLinks) {
		menu.Items = append(menu.Items, panel.Choice(s.share(m.Total)+"  "+m.Name, false, func() {
			host.Change(func(r *model.Request) {
				r.Query.Granularity, r.Query.HideRuntime, r.Query.OnlyMine = model.Modules, false, false
			})
			host.Jump(model.TopPanel, m.Name)
		}))
	}
	return menu
}

// menuItems bring the summary's links within reach of the keyboard.
func (s *summary) menuItems() []*fyne.MenuItem {
	spots, owners := fyne.NewMenu(""), fyne.NewMenu("")
	for _, spot := range describe.First(s.report.HotSpots, maxLinks) {
		function := spot.Function
		spots.Items = append(spots.Items, panel.Choice(s.share(spot.Total)+"  "+function, false, func() { s.goToSpot(function) }))
	}
	for _, o := range describe.OwnersInUse(s.report) {
		owners.Items = append(owners.Items, &fyne.MenuItem{Label: describe.OwnerShare(s.report, o), ChildMenu: s.modulesMenu(o.Owner)})
	}
	items := []*fyne.MenuItem{
		panel.Choice("Summary", !s.host.State().Top.HideSummary, s.toggle),
		{Label: "Whose code", ChildMenu: owners},
		{Label: "Hot spots", ChildMenu: spots},
	}
	if statuses := s.statusItems(); len(statuses) > 0 {
		items = append(items, &fyne.MenuItem{Label: "Status", ChildMenu: fyne.NewMenu("", statuses...)})
	}
	return items
}

// headlineFirst gives a headline its width, and the links behind it the rest. A long one is cut, and never widens the panel.
type headlineFirst struct{ headline *control.Label }

func (headlineFirst) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.NewSize(0, control.Height) }

func (h headlineFirst) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	width := min(h.headline.TextWidth()+look.Gap, size.Width)
	objects[0].Resize(fyne.NewSize(width, size.Height))
	objects[1].Move(fyne.NewPos(width, 0))
	objects[1].Resize(fyne.NewSize(size.Width-width, size.Height))
}

// asManyAsFit lays objects out in a line of a button's height, and hides those that have no room.
type asManyAsFit struct{}

func (asManyAsFit) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.NewSize(0, control.Height) }

func (asManyAsFit) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	var x float32
	for _, o := range objects {
		width := o.MinSize().Width
		o.Move(fyne.NewPos(x, 0))
		o.Resize(fyne.NewSize(width, size.Height))
		if x += width; x <= size.Width {
			o.Show()
		} else {
			o.Hide()
		}
	}
}
