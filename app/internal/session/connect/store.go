package connect

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"proflens/app/internal/document"
	"proflens/engine"
	"proflens/internal/address"
	"proflens/internal/background"
	"proflens/model"
	"proflens/views"
)

// askStore asks what to fetch from Parca or Pyroscope. The lists come from the server, for the times in the form.
func (d *Dialogs) askStore() {
	fleet, err := d.server.Fleet()
	if err != nil {
		d.window.Fail(err)
		return
	}
	inquire(d, func(ctx context.Context) ([]string, error) { return typeIDs(ctx, fleet, fleet.Query()) }, func(types []string, err error) {
		if err != nil {
			d.window.Fail(err)
			return
		}
		a := &d.asked
		if a.profileType == "" {
			a.profileType, a.labels = fleet.Query().Type, fleet.Query().Labels
		}
		if len(types) > 0 && !slices.Contains(types, a.profileType) {
			a.profileType = types[max(slices.IndexFunc(types, func(id string) bool { return strings.Contains(id, "cpu:nanoseconds") }), 0)]
		}
		d.askQuery()
	})
}

func typeIDs(ctx context.Context, fleet *engine.Fleet, q model.FleetQuery) ([]string, error) {
	return fleet.Types(ctx, q)
}

// usualStarts end within the day that Pyroscope allows a query, but for the last.
var usualStarts = []string{"now-5m", "now-15m", "now-1h", "now-6h", "now-24h", "now-7d"}

func (d *Dialogs) askQuery() {
	a, lists := &d.asked, d.window.Loop.NewSlot()
	server, _ := address.Parse(d.server.Path) // it was checked
	starts := &views.Offer{Suggest: func(show func(*fyne.Menu)) {
		show(suggestions(usualStarts, "", func(start string) { a.from, a.to = start, "now" }))
	}}
	types := &views.Offer{Suggest: func(show func(*fyne.Menu)) {
		d.listFromStore(lists, "", show, typeIDs, func(id string) { a.profileType = id })
	}}
	d.window.Ask("Query "+server.URL.Host, "Open", d.openQuery,
		views.Field{Label: "From", Hint: "Such as now-1h or 2026-01-31T14:00:00Z", Text: orUsual(&a.from, "now-15m"), Offer: starts},
		views.Field{Label: "To", Text: orUsual(&a.to, "now")},
		views.Field{Label: "Type", Text: &a.profileType, Offer: types},
		views.Field{Label: "Labels", Example: `service_name="shop",version="2"`, Hint: "Optional. The arrow lists the labels, and then their values.",
			Text: &a.labels, Offer: &views.Offer{Suggest: d.suggestLabels(lists, &a.labels)}},
		views.Field{Label: "Base", Example: `version="1"`, Hint: "Optional: compare with these values in place of those above",
			Text: &a.baseLabels, Offer: &views.Offer{Suggest: d.suggestLabels(lists, &a.baseLabels)}})
}

// suggestLabels lists the labels, and then the values of the one that is picked. The value goes into the text.
func (d *Dialogs) suggestLabels(slot *background.Slot, text *string) func(func(*fyne.Menu)) {
	labels := func(ctx context.Context, fleet *engine.Fleet, q model.FleetQuery) ([]string, error) {
		return fleet.Labels(ctx, q)
	}
	return func(show func(*fyne.Menu)) {
		d.listFromStore(slot, d.asked.labels, show, labels, func(label string) {
			values := func(ctx context.Context, fleet *engine.Fleet, q model.FleetQuery) ([]string, error) {
				return fleet.Values(ctx, q, label)
			}
			d.listFromStore(slot, document.WithoutLabels(d.asked.labels, label+`=""`), show, values, func(value string) {
				*text = document.Relabelled(*text, model.FleetQuery{}.With(label, value).Labels)
			})
		})
	}
}

// listFromStore shows a menu of what the server lists for the form's times and type, and some labels.
func (d *Dialogs) listFromStore(slot *background.Slot, labels string, show func(*fyne.Menu),
	list func(context.Context, *engine.Fleet, model.FleetQuery) ([]string, error), pick func(string),
) {
	in := d.storeInput(labels)
	background.Run(slot, func(ctx context.Context) ([]string, error) {
		fleet, err := in.Fleet()
		if err != nil {
			return nil, err
		}
		return list(ctx, fleet, fleet.Query())
	}, func(texts []string, err error) {
		const longest = 110 // a menu does not wrap
		why := []rune(cmp.Or(err, errors.New("the server lists none for that time")).Error())
		if len(why) > longest {
			why = append([]rune("…"), why[len(why)-longest:]...)
		}
		show(suggestions(texts, string(why), pick))
	})
}

// storeInput returns the query in the form. Its times stay as they were typed, so that Reload moves on with "now".
func (d *Dialogs) storeInput(labels string) document.Input {
	a, in := d.asked, d.server.Fresh()
	server, _ := address.Parse(in.Path) // it was checked
	selector := model.FleetQuery{Type: strings.TrimSpace(a.profileType), Labels: strings.Trim(labels, "{} ")}.Selector()
	server.URL.RawQuery = url.Values{"query": {selector}, "from": {strings.TrimSpace(a.from)}, "to": {strings.TrimSpace(a.to)}}.Encode()
	in.Path = server.String()
	return in
}

func (d *Dialogs) openQuery() {
	a := d.asked
	plan := document.Plan{New: []document.Input{d.storeInput(a.labels)}}
	if strings.TrimSpace(a.baseLabels) == "" {
		d.host.Open(plan, func() { d.window.TurnTo(model.TrendPanel) })
		return
	}
	plan.Base = []document.Input{d.storeInput(document.Relabelled(a.labels, a.baseLabels))}
	plan.Series = []document.Input{d.storeInput(document.WithoutLabels(a.labels, a.baseLabels))}
	d.host.Open(plan, nil)
}
