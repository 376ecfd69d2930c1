package cli

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"unicode/utf8"

	"proflens/engine"
	"proflens/internal/plain"
)

// runWithServers runs a command with the debuginfod servers that --debuginfod, or else the environment, names.
func (in *invocation) runWithServers(ctx context.Context, c command) (err error) {
	info := statOf(in.stderr)
	meter := downloadMeter{invocation: in, terminal: info != nil && info.Mode()&os.ModeCharDevice != 0, told: map[string]bool{}}
	in.servers, err = engine.NewDebuginfod(in.debuginfod, meter.show)
	if err != nil {
		return usageError{err}
	}
	err = c.run(in, in.servers.Attach(ctx))
	for _, failure := range in.servers.Failures() {
		in.warnf("%s", failure)
	}
	return err
}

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
	line, at := m.servers.Progress()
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
