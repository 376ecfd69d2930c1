package cli

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"proflens/app/internal/document"
	"proflens/internal/plain"
)

// A downloadMeter names each download once, or on a terminal keeps one line up to date.
type downloadMeter struct {
	*invocation
	terminal bool

	mu    sync.Mutex
	told  map[string]bool
	width int
}

func (m *downloadMeter) show() {
	m.mu.Lock()
	defer m.mu.Unlock()
	line, at := m.loader.Servers.Progress()
	line = plain.Text(line)
	if !m.terminal {
		if !m.told[line] && (at.Size > 0 || at.Done > 0) {
			m.told[line] = true
			fmt.Fprintln(m.stderr, line)
		}
		return
	}
	line = fmt.Sprintf("%.70s", line)
	if at.Size > 0 {
		line += fmt.Sprintf(" %d%%", 100*at.Done/at.Size)
	}
	fmt.Fprint(m.stderr, "\r"+strings.Repeat(" ", m.width)+"\r"+line)
	m.width = utf8.RuneCountInString(line)
}

// statOf returns nil for a writer that is no file.
func statOf(w io.Writer) os.FileInfo {
	file, ok := w.(*os.File)
	if !ok {
		return nil
	}
	info, _ := file.Stat()
	return info
}

// showProgress says that a server is awaited, and on a terminal keeps one line up to date during a long load.
func (in *invocation) showProgress(plan document.Plan) (stop func()) {
	if slices.ContainsFunc(plan.All(), document.Input.Remote) {
		in.say(plan.Activity())
	}
	if !isTerminal(in.stderr) {
		return func() {}
	}
	ended, wiped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(wiped)
		width := 0
		for wait := time.Second; ; wait = time.Second / 4 {
			select {
			case <-ended:
				if width > 0 {
					fmt.Fprint(in.stderr, "\r"+strings.Repeat(" ", width)+"\r")
				}
				return
			case <-time.After(wait):
				if download, _ := in.loader.Servers.Progress(); download != "" {
					continue // the download's own meter is using the line
				}
				line, at := in.loader.Progress(plan)
				if at.Size == 0 {
					continue // a pipe: its writer may be using the terminal
				}
				line = fmt.Sprintf("%.72s %d%%", plain.Text(line), min(100*at.Done/at.Size, 100))
				width = max(width, utf8.RuneCountInString(line))
				fmt.Fprintf(in.stderr, "\r%-*s", width, line)
			}
		}
	}()
	return func() {
		close(ended)
		<-wiped
	}
}

func isTerminal(w io.Writer) bool {
	info := statOf(w)
	return info != nil && info.Mode()&os.ModeCharDevice != 0
}
