// Package connect has the dialogs that open a URL, capture from a Go service, and query a store.
package connect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"proflens/app/internal/document"
	"proflens/app/internal/prefs"
	"proflens/app/internal/session/ui"
	"proflens/internal/address"
	"proflens/views"
)

// A Host is the window in which the dialogs open what they have asked for.
type Host interface {
	// Open calls then, unless that is nil, once the plan shows.
	Open(plan document.Plan, then func())
	Watch(service document.Input, every time.Duration)
	// Wait does work as if it were a load: with its progress in sight, and a way to cancel it.
	Wait(activity string, work func(context.Context) error, done func(error))
}

// Dialogs are those of one window.
type Dialogs struct {
	window *ui.Window
	host   Host
	// server is the last one that was asked.
	server document.Input
	asked  answers
}

// New returns the dialogs of a window.
func New(window *ui.Window, host Host) *Dialogs { return &Dialogs{window: window, host: host} }

// NoteServer takes the first server that a plan asks for the one to ask again, unless there is one already.
func (d *Dialogs) NoteServer(plan document.Plan) {
	for _, in := range plan.All() {
		if in.Remote() && d.server.Path == "" {
			d.server = in.Again()
		}
	}
}

// answers are what a window's dialogs about servers were last told, to be offered again.
type answers struct {
	address, timeout string
	// For a Go service:
	kind, duration, every string
	watch, untimed        bool
	// For a store:
	profileType, labels, baseLabels, from, to string
}

// AskURL asks for an address, and opens it.
func (d *Dialogs) AskURL() {
	// The last header is not offered again: with another address it would go to another server.
	var header, tenant string
	a := &d.asked
	d.window.Ask("Open URL", "Connect", func() {
		in, err := addressInput(a.address, a.timeout, header, tenant)
		if err != nil {
			d.window.Fail(err)
			return
		}
		d.connect(in)
	},
		views.Field{Label: "Address", Example: "localhost:6060", Hint: "A Go service, a profile's URL, parca+https://HOST or pyroscope+https://HOST",
			Text: &a.address, Offer: &views.Offer{Suggest: d.suggestHosts}},
		views.Field{Label: "Header", Example: "Authorization: Bearer …", Hint: "Optional, for a token. It is never stored.", Text: &header, Secret: true},
		views.Field{Label: "Tenant", Hint: "Optional, for Pyroscope's X-Scope-OrgID", Text: &tenant},
		views.Field{Label: "Time-out", Example: "Long enough for the recording", Hint: "Optional, such as 90s or 5m", Text: &a.timeout})
}

func (d *Dialogs) suggestHosts(show func(*fyne.Menu)) {
	menu := suggestions(d.window.Settings.Get().Hosts, "No server has been asked yet", func(host string) { d.asked.address = host })
	if len(d.window.Settings.Get().Hosts) > 0 {
		menu.Items = append(menu.Items, fyne.NewMenuItemSeparator(), ui.Item("Forget these", true, func() {
			d.window.Remember(func(p *prefs.Settings) { p.Hosts = nil })
		}))
	}
	show(menu)
}

// maxSuggestions keeps a menu quick to draw.
const maxSuggestions = 100

func suggestions(texts []string, ifNone string, pick func(string)) *fyne.Menu {
	menu := fyne.NewMenu("")
	for _, text := range texts[:min(len(texts), maxSuggestions)] {
		menu.Items = append(menu.Items, ui.Item(text, true, func() { pick(text) }))
	}
	switch more := len(texts) - maxSuggestions; {
	case len(texts) == 0:
		menu.Items = append(menu.Items, ui.Item(ifNone, false, nil))
	case more > 0:
		menu.Items = append(menu.Items, ui.Item(fmt.Sprintf("%d more can be typed", more), false, nil))
	}
	return menu
}

// addressInput reads the form. Its Path is the address as it was typed.
func addressInput(typed, timeout, header, tenant string) (document.Input, error) {
	in, err := document.Address(strings.TrimSpace(typed))
	if err != nil {
		return in, err
	}
	in.Path = strings.TrimSpace(typed)
	if header := strings.TrimSpace(header); header != "" {
		in.Headers = append(in.Headers, header)
	}
	if tenant := strings.TrimSpace(tenant); tenant != "" {
		in.Headers = append(in.Headers, "X-Scope-OrgID: "+tenant)
	}
	if strings.TrimSpace(timeout) != "" {
		in.Timeout, err = parseDuration("time-out", timeout)
	}
	return in, err
}

// parseDuration takes a bare number for seconds.
func parseDuration(what, text string) (time.Duration, error) {
	text = strings.ReplaceAll(text, " ", "")
	if strings.Trim(text, "0123456789.") == "" {
		text += "s"
	}
	d, err := time.ParseDuration(text)
	if err != nil || d <= 0 {
		return 0, errors.New("the " + what + " must be a time such as 30s or 5m")
	}
	return d, nil
}

// connect opens what an address names, or where that is only a server, asks what is wanted of it.
func (d *Dialogs) connect(in document.Input) {
	a, _ := address.Parse(in.Path) // it was checked
	d.server = in
	if a.IsIndex() || a.Store != "" && !strings.Contains(a.URL.RawQuery, "query=") {
		d.askServer()
		return
	}
	d.openRemote(document.Plan{New: []document.Input{in}})
}

func (d *Dialogs) openRemote(plan document.Plan) {
	server := d.server
	d.host.Open(plan, func() { d.rememberHost(server) })
}

// ServerItem returns the menu item that asks the last server for more.
func (d *Dialogs) ServerItem() *fyne.MenuItem {
	a, err := address.Parse(d.server.Path)
	if err == nil && a.Store != "" {
		return ui.Item("Query the store…", true, d.askServer)
	}
	return ui.Item("Capture…", err == nil && (a.IsIndex() || a.IsService()), d.askServer)
}

func (d *Dialogs) askServer() {
	if d.server.Kind == document.Store {
		d.askStore()
	} else {
		d.askService()
	}
}

// rememberHost follows an answer from a server.
func (d *Dialogs) rememberHost(in document.Input) {
	if a, err := address.Parse(in.Path); err == nil && (a.Store != "" || a.IsIndex() || a.IsService()) {
		_ = d.window.Settings.Change(func(p *prefs.Settings) { prefs.Remember(&p.Hosts, a.Server()) }) // it is only a convenience
	}
}

// inquire asks the server what it has.
func inquire[T any](d *Dialogs, ask func(context.Context) (T, error), done func(T, error)) {
	a, _ := address.Parse(d.server.Path) // it was checked
	var answer T
	d.host.Wait("Asking "+a.URL.Host+"…", func(ctx context.Context) (err error) {
		answer, err = ask(ctx)
		return err
	}, func(err error) {
		if err == nil {
			d.rememberHost(d.server)
		}
		done(answer, err)
	})
}

// orUsual gives an answer its default.
func orUsual(answer *string, usual string) *string {
	*answer = cmp.Or(*answer, usual)
	return answer
}
