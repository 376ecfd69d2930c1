package session

import (
	"compress/gzip"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/widget"

	"proflens/app/internal/document"
	"proflens/engine"
	"proflens/internal/plain"
	"proflens/views"
)

func (s *session) askURL() {
	last, _ := s.capture()
	// The last header is not offered again: with another address it would go to another server.
	address, header, timeout := last.Path, "", ""
	s.view.Ask("Open URL", "Capture", func() {
		if run, err := addressInput(address, header, timeout); err != nil {
			s.view.Fail(err)
		} else {
			s.open(document.Plan{New: []document.Input{run}})
		}
	},
		views.Field{Label: "Address", Example: "localhost:6060", Hint: "A Go service, the URL of a profile, or a query to Parca or Pyroscope", Text: &address},
		views.Field{Label: "Header", Example: "Authorization: Bearer …", Hint: "Optional, for a token. It is never stored.", Text: &header, Secret: true},
		views.Field{Label: "Time-out", Example: "Long enough for ?seconds=", Hint: "Optional, such as 90s or 5m", Text: &timeout})
}

func addressInput(address, header, timeout string) (run document.Input, err error) {
	run, err = document.Address(strings.TrimSpace(address))
	if err != nil {
		return run, err
	}
	header = strings.TrimSpace(header)
	if header != "" {
		run.Headers = []string{header}
	}
	timeout = strings.TrimSpace(timeout)
	if timeout != "" {
		if strings.Trim(timeout, "0123456789") == "" {
			timeout += "s"
		}
		run.Timeout, err = time.ParseDuration(timeout)
		if err != nil || run.Timeout <= 0 {
			return run, errors.New("the time-out must be a time such as 90s or 5m")
		}
	}
	return run, nil
}

// capture returns the latest input that came over the network.
func (s *session) capture() (document.Input, bool) {
	for _, r := range slices.Backward(s.plan().All()) {
		if r.Remote() {
			return r, true
		}
	}
	return document.Input{}, false
}

// captureAgain compares the new side with a fresh capture.
func (s *session) captureAgain() {
	if last, ok := s.capture(); ok {
		s.change(document.Plan{Base: s.doc.New, New: []document.Input{last.Fresh()}})
	}
}

// unsaved returns a capture that is in no file, and that a plan would let go of.
func (s *session) unsaved(next document.Plan, discarded []*engine.Profile) *engine.Profile {
	for _, r := range s.plan().All() {
		if p := r.Captured(); p != nil && s.saved[p] == "" && !holds(next, p) && !slices.Contains(discarded, p) {
			return p
		}
	}
	return nil
}

// beforeLosing offers to save each capture that the next plan lacks, and then goes on unless the user cancels.
func (s *session) beforeLosing(next document.Plan, proceed func(), discarded ...*engine.Profile) {
	capture := s.unsaved(next, discarded)
	if capture == nil {
		proceed()
		return
	}
	text := widget.NewLabel("“" + plain.Text(capture.Info().Name) + "” has not been saved, and will be lost.")
	question := dialog.NewCustomWithoutButtons("Save the capture?", text, s.window)
	button := func(label string, then func()) *answer {
		a := &answer{cancel: question.Hide}
		a.Text, a.OnTapped = label, func() {
			question.Hide()
			then()
		}
		a.ExtendBaseWidget(a)
		return a
	}
	save := button("Save…", func() { s.saveCapture(capture, func() { s.beforeLosing(next, proceed, discarded...) }) })
	save.Importance = widget.HighImportance
	question.SetButtons([]fyne.CanvasObject{
		button("Cancel", func() {}),
		button("Discard", func() { s.beforeLosing(next, proceed, append(discarded, capture)...) }),
		save,
	})
	question.Show()
	s.window.Canvas().Focus(save)
}

// An answer is a dialog's button that takes Enter and Escape. Fyne's own takes only Space.
type answer struct {
	widget.Button
	cancel func()
}

func (a *answer) TypedKey(e *fyne.KeyEvent) {
	switch e.Name {
	case fyne.KeyEscape:
		a.cancel()
	case fyne.KeyReturn, fyne.KeyEnter:
		a.OnTapped()
	default:
		a.Button.TypedKey(e)
	}
}

func (s *session) saveCaptures() {
	if capture := s.unsaved(document.Plan{}, nil); capture != nil {
		s.saveCapture(capture, s.saveCaptures)
	}
}

func (s *session) saveCapture(capture *engine.Profile, then func()) {
	name := "capture-" + time.Now().Format("2006-01-02-150405") + ".pb.gz"
	s.save("Save the capture", name, func(_ context.Context, w io.Writer) error {
		zipped := gzip.NewWriter(w)
		_, err := capture.WriteTo(zipped)
		return errors.Join(err, zipped.Close())
	}, func(path string) {
		s.saved[capture] = path
		s.view.RefreshMenus()
		then()
	})
}
