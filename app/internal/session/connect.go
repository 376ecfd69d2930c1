package session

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
	"proflens/internal/address"
	"proflens/internal/background"
	"proflens/model"
	"proflens/views"
)

// answers are what a window's dialogs about servers were last told, to be offered again.
type answers struct {
	address, timeout string
	// For a Go service:
	kind, duration, every string
	watch, untimed        bool
	// For a store:
	profileType, labels, baseLabels, from, to string
}

func (s *session) askURL() {
	// The last header is not offered again: with another address it would go to another server.
	var header, tenant string
	a := &s.asked
	s.workspace.Ask("Open URL", "Connect", func() {
		in, err := addressInput(a.address, a.timeout, header, tenant)
		if err != nil {
			s.workspace.Fail(err)
			return
		}
		s.connect(in)
	},
		views.Field{Label: "Address", Example: "localhost:6060", Hint: "A Go service, a profile's URL, parca+https://HOST or pyroscope+https://HOST",
			Text: &a.address, Offer: &views.Offer{Suggest: s.suggestHosts}},
		views.Field{Label: "Header", Example: "Authorization: Bearer …", Hint: "Optional, for a token. It is never stored.", Text: &header, Secret: true},
		views.Field{Label: "Tenant", Hint: "Optional, for Pyroscope's X-Scope-OrgID", Text: &tenant},
		views.Field{Label: "Time-out", Example: "Long enough for the recording", Hint: "Optional, such as 90s or 5m", Text: &a.timeout})
}

func (s *session) suggestHosts(show func(*fyne.Menu)) {
	menu := suggestions(s.program.Prefs.Get().Hosts, "No server has been asked yet", func(host string) { s.asked.address = host })
	if len(s.program.Prefs.Get().Hosts) > 0 {
		menu.Items = append(menu.Items, fyne.NewMenuItemSeparator(), item("Forget these", true, func() {
			s.remember(func(p *prefs.Settings) { p.Hosts = nil })
		}))
	}
	show(menu)
}

// mostSuggestions keeps a menu quick to draw.
const mostSuggestions = 100

func suggestions(texts []string, ifNone string, pick func(string)) *fyne.Menu {
	menu := fyne.NewMenu("")
	for _, text := range texts[:min(len(texts), mostSuggestions)] {
		menu.Items = append(menu.Items, item(text, true, func() { pick(text) }))
	}
	switch more := len(texts) - mostSuggestions; {
	case len(texts) == 0:
		menu.Items = append(menu.Items, item(ifNone, false, nil))
	case more > 0:
		menu.Items = append(menu.Items, item(fmt.Sprintf("%d more can be typed", more), false, nil))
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
func (s *session) connect(in document.Input) {
	a, _ := address.Parse(in.Path) // it was checked
	s.server = in
	if a.IsIndex() || a.Store != "" && !strings.Contains(a.URL.RawQuery, "query=") {
		s.askServer()
		return
	}
	s.openRemote(document.Plan{New: []document.Input{in}})
}

func (s *session) openRemote(plan document.Plan) {
	server := s.server
	s.openThen(plan, func(s *session) { s.rememberHost(server) })
}

// serverItem asks the last server for more.
func (s *session) serverItem() *fyne.MenuItem {
	a, err := address.Parse(s.server.Path)
	if err == nil && a.Store != "" {
		return item("Query the store…", true, s.askServer)
	}
	return item("Capture…", err == nil && (a.IsIndex() || a.IsService()), s.askServer)
}

func (s *session) askServer() {
	if s.server.Kind == document.Store {
		s.askStore()
	} else {
		s.askService()
	}
}

// rememberHost follows an answer from a server.
func (s *session) rememberHost(in document.Input) {
	if a, err := address.Parse(in.Path); err == nil && (a.Store != "" || a.IsIndex() || a.IsService()) {
		_ = s.program.remember(func(p *prefs.Settings) { prefs.Remember(&p.Hosts, a.Server()) }) // it is only a convenience
	}
}

// inquire asks the server what it has, as a load that can be cancelled.
func inquire[T any](s *session, ask func(context.Context) (T, error), done func(T, error)) {
	a, _ := address.Parse(s.server.Path) // it was checked
	s.workspace.Fail(nil)
	s.workspace.ShowProgress("Asking "+a.URL.Host+"…", model.Progress{}, s.cancelLoad)
	background.Run(s.loading, ask, func(answer T, err error) {
		s.waiting = nil
		s.endLoad()
		if err == nil {
			s.rememberHost(s.server)
		}
		done(answer, err)
	})
}

// orUsual gives an answer its default.
func orUsual(answer *string, usual string) *string {
	*answer = cmp.Or(*answer, usual)
	return answer
}
