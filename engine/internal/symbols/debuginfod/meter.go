package debuginfod

import (
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"proflens/model"
)

// A meter follows the downloads that are under way.
type meter struct {
	changed func()

	lock      sync.Mutex
	transfers []*transfer
	told      time.Time
}

type transfer struct {
	title, host string
	answered    bool
	model.Progress
}

// Progress describes the oldest download that is under way. The activity is empty if there is none.
func (m *meter) Progress() (activity string, at model.Progress) {
	m.lock.Lock()
	defer m.lock.Unlock()
	if len(m.transfers) == 0 {
		return "", at
	}
	t := m.transfers[0]
	if !t.answered {
		return fmt.Sprintf("Asking %s for %s…", t.host, t.title), at
	}
	return fmt.Sprintf("Downloading %s from %s…", t.title, t.host), t.Progress
}

// update makes a change. Unless it is urgent, changed hears of it only a few times a second.
func (m *meter) update(urgent bool, change func()) {
	m.lock.Lock()
	change()
	due := urgent || time.Since(m.told) > time.Second/4
	if due {
		m.told = time.Now()
	}
	m.lock.Unlock()
	if due && m.changed != nil {
		m.changed()
	}
}

func (m *meter) begin(title, host string) *transfer {
	t := &transfer{title: title, host: host}
	m.update(true, func() { m.transfers = append(m.transfers, t) })
	return t
}

func (m *meter) end(t *transfer) {
	m.update(true, func() { m.transfers = slices.DeleteFunc(m.transfers, func(other *transfer) bool { return other == t }) })
}

// count returns a body that reports how much of it has been read.
func (m *meter) count(t *transfer, body io.Reader, size int64) io.Reader {
	m.update(true, func() { t.answered, t.Size = true, size })
	return counted{body, func(n int) { m.update(false, func() { t.Done += int64(n) }) }}
}

type counted struct {
	io.Reader
	add func(n int)
}

func (c counted) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.add(n)
	return n, err
}
