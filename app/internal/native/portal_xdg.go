//go:build !windows && !darwin

package native

import (
	"fmt"
	"net/url"
	"time"

	"github.com/godbus/dbus/v5"
)

const (
	portalName    = "org.freedesktop.portal.Desktop"
	portalPath    = "/org/freedesktop/portal/desktop"
	portalChooser = "org.freedesktop.portal.FileChooser"
	portalRequest = "org.freedesktop.portal.Request"
)

// askPortal shows the desktop's own dialog through xdg-desktop-portal. It speaks
// D-Bus itself because the portal library reads a plus in a path as a space, and
// panics when a dialog ends without an answer.
func askPortal(r request) ([]string, error) {
	bus, err := dbus.SessionBusPrivateNoAutoStartup()
	if err != nil {
		return nil, ErrUnavailable
	}
	defer bus.Close()
	if bus.Auth(nil) != nil || bus.Hello() != nil {
		return nil, ErrUnavailable
	}
	// Listen first: the answer may come before the call returns.
	signals := make(chan *dbus.Signal, 8)
	bus.Signal(signals)
	if bus.AddMatchSignal(dbus.WithMatchInterface(portalRequest), dbus.WithMatchMember("Response")) != nil {
		return nil, ErrUnavailable
	}
	method, options := r.portalCall()
	var handle dbus.ObjectPath
	if bus.Object(portalName, portalPath).Call(method, 0, "", r.title, options).Store(&handle) != nil {
		return nil, ErrUnavailable
	}
	asked := time.Now()
	for signal := range signals {
		if signal.Path == handle {
			return portalAnswer(signal.Body, time.Since(asked))
		}
	}
	return nil, ErrUnavailable
}

func (r request) portalCall() (method string, options map[string]dbus.Variant) {
	options = map[string]dbus.Variant{}
	if r.dir != "" {
		options["current_folder"] = dbus.MakeVariant([]byte(r.dir + "\x00"))
	}
	switch r.kind {
	case openFiles:
		options["multiple"] = dbus.MakeVariant(true)
	case openFolder:
		options["directory"] = dbus.MakeVariant(true)
	case saveFile:
		options["current_name"] = dbus.MakeVariant(r.name)
		return portalChooser + ".SaveFile", options
	}
	return portalChooser + ".OpenFile", options
}

// quickestPerson is the least time in which someone could see a dialog and close it.
const quickestPerson = 700 * time.Millisecond

func portalAnswer(body []any, waited time.Duration) ([]string, error) {
	var status uint32
	var results map[string]dbus.Variant
	if err := dbus.Store(body, &status, &results); err != nil {
		return nil, fmt.Errorf("the file dialog's answer: %w", err)
	}
	// 1 is Cancel. 2 is how GTK reports Escape, and how the portal reports that its back end failed.
	if status == 2 && waited < quickestPerson {
		return nil, ErrUnavailable
	}
	if status != 0 {
		return nil, ErrCancelled
	}
	uris, _ := results["uris"].Value().([]string)
	var paths []string
	for _, uri := range uris {
		u, err := url.Parse(uri)
		if err != nil || u.Scheme != "file" {
			return nil, fmt.Errorf("%s is not a local file", uri)
		}
		paths = append(paths, u.Path)
	}
	return paths, nil
}
