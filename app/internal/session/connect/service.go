package connect

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"proflens/app/internal/document"
	"proflens/app/internal/live"
	"proflens/engine"
	"proflens/internal/address"
	"proflens/internal/units"
	"proflens/model"
	"proflens/views"
)

// askService offers the kinds of profile that a Go service has.
func (d *Dialogs) askService() {
	server := d.server
	inquire(d, func(ctx context.Context) ([]model.ServiceKind, error) {
		return engine.ServiceKinds(ctx, server.Path, engine.FetchOptions{Headers: server.Headers, Timeout: server.Timeout})
	}, func(kinds []model.ServiceKind, err error) {
		a, _ := address.Parse(server.Path) // it was checked
		switch {
		case err == nil:
			d.askCapture(a.URL.Host, kinds)
		case a.IsRoot() && address.HasScheme(server.Path):
			d.host.Open(document.Plan{New: []document.Input{server}}, nil) // no Go service, but a profile may lie there
		default:
			d.window.Fail(err)
		}
	})
}

var kindMeanings = map[string]string{
	"profile": "where the time goes", "heap": "memory in use", "allocs": "memory allocated",
	"goroutine": "what each is doing", "goroutineleak": "goroutines that can never wake", "threadcreate": "what made threads",
	"block": "waits on channels and locks", "mutex": "who holds locks that others wait for", "trace": "the scheduler's every step",
}

func kindLabel(kind model.ServiceKind) string {
	label := kind.Name
	if label == "profile" {
		label = "cpu"
	}
	if meaning := kindMeanings[kind.Name]; meaning != "" {
		label += ": " + meaning
	}
	if !kind.Timed && slices.Contains([]string{"allocs", "block", "mutex"}, kind.Name) {
		label += ", since the start"
	}
	if kind.Records == 0 && (kind.Name == "block" || kind.Name == "mutex") {
		label += " (empty, or turned off)"
	}
	return label
}

func (d *Dialogs) askCapture(host string, kinds []model.ServiceKind) {
	a := &d.asked
	var labels []string
	for _, kind := range kinds {
		labels = append(labels, kindLabel(kind))
	}
	label := labels[max(slices.IndexFunc(kinds, func(k model.ServiceKind) bool { return k.Name == a.kind && k.Timed != a.untimed }), 0)]
	bound := fmt.Sprintf("Beyond %d MB or %s captures, the older ones are thinned out.", live.MaxWatchSize>>20, units.Count(live.MaxWatchCaptures))
	d.window.Ask("Capture from "+host, "Capture", func() {
		kind := kinds[slices.Index(labels, label)]
		a.kind, a.untimed = kind.Name, !kind.Timed
		d.window.Fail(d.captureKind(kind))
	},
		views.Field{Label: "Kind", Text: &label, Offer: &views.Offer{Choices: labels}},
		views.Field{Label: "Duration", Hint: "For cpu, allocs, block, mutex and trace. The other kinds answer at once.", Text: orUsual(&a.duration, address.UsualRecording.String())},
		views.Field{Hint: "Watch: capture again and again, into a series", Checked: &a.watch},
		views.Field{Label: "Every", Hint: bound, Text: orUsual(&a.every, "10s")})
}

func (d *Dialogs) captureKind(kind model.ServiceKind) (err error) {
	in := d.server.Again()
	in.Path, in.Recording = kind.Address, 0
	if kind.Timed {
		in.Recording, err = parseDuration("duration", d.asked.duration)
	}
	if err != nil {
		return err
	}
	if !d.asked.watch {
		d.host.Open(document.Plan{New: []document.Input{in}}, nil)
		return nil
	}
	every, err := parseDuration("interval", d.asked.every)
	if err == nil && every < time.Second {
		err = errors.New("the interval must be a second or more")
	}
	if err == nil {
		d.host.Watch(in, max(every, in.Recording))
	}
	return err
}
