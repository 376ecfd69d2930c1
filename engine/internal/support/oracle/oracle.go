// Package oracle runs pprof itself, so that tests can hold figures against it.
package oracle

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/pprof/driver"
	"github.com/google/pprof/profile"
)

// Flags are pprof's, without their dashes. A switch has the value "true".
type Flags map[string]string

// A Row is a line of pprof's top table.
type Row struct {
	Name      string
	Flat, Cum int64
}

var (
	totalLine = regexp.MustCompile(`(?m)^Showing nodes accounting for .* of (-?\d+) total$`)
	rowLine   = regexp.MustCompile(`(?m)^ *(-?\d+) +\S+% +\S+% +(-?\d+) +\S+%  (.*?)(?: \((?:partial-)?inline\))?$`)
)

// Top returns the untrimmed table in pprof's order.
func Top(t testing.TB, p *profile.Profile, flags Flags) (total int64, rows []Row) {
	t.Helper()
	out := Run(t, p, "top", flags)
	found := totalLine.FindStringSubmatch(out)
	if found == nil {
		t.Fatalf("pprof printed no total:\n%s", out)
	}
	for _, parts := range rowLine.FindAllStringSubmatch(out, -1) {
		rows = append(rows, Row{parts[3], number(parts[1]), number(parts[2])})
	}
	return number(found[1]), rows
}

func number(digits string) int64 {
	n, _ := strconv.ParseInt(digits, 10, 64) // the expressions let only digits through
	return n
}

// pprof keeps its settings in globals, and takes them as the defaults of its next run.
var (
	running  sync.Mutex
	defaults = Flags{}
)

// Run returns what a pprof command, such as "tags", prints.
func Run(t testing.TB, p *profile.Profile, command string, flags Flags) string {
	t.Helper()
	running.Lock()
	defer running.Unlock()
	h := &harness{profile: p, flags: Flags{command: "true", "trim": "false", "output": "out", "symbolize": "none"}}
	for name, value := range flags {
		h.flags[name] = value
	}
	if err := driver.PProf(&driver.Options{Flagset: h, Fetch: h, Writer: h, UI: h, Obj: noBinaries{}}); err != nil {
		t.Fatalf("pprof -%s %v: %v", command, flags, err)
	}
	return h.out.String()
}

// A harness stands in for pprof's command line, files and terminal.
type harness struct {
	profile *profile.Profile
	flags   Flags
	out     bytes.Buffer
}

func (h *harness) String(name, standard, _ string) *string {
	if _, seen := defaults[name]; !seen {
		defaults[name] = standard
	}
	value, given := h.flags[name]
	if !given {
		value = defaults[name]
	}
	return &value
}

func (h *harness) Bool(name string, standard bool, _ string) *bool {
	value := *h.String(name, strconv.FormatBool(standard), "") == "true"
	return &value
}

func (h *harness) Int(_ string, standard int, _ string) *int             { return &standard }
func (h *harness) Float64(_ string, standard float64, _ string) *float64 { return &standard }
func (h *harness) StringList(_, _, _ string) *[]*string                  { return new([]*string) }
func (h *harness) ExtraUsage() string                                    { return "" }
func (h *harness) AddExtraUsage(string)                                  {}
func (h *harness) Parse(func()) []string                                 { return []string{"profile"} }

func (h *harness) Fetch(string, time.Duration, time.Duration) (*profile.Profile, string, error) {
	p := h.profile.Copy()
	for _, t := range p.SampleType {
		t.Unit = "count" // which pprof prints in full, where it would round a time or a size
	}
	return p, "", nil
}

func (h *harness) Open(string) (io.WriteCloser, error) { return h, nil }
func (h *harness) Write(p []byte) (int, error)         { return h.out.Write(p) }
func (h *harness) Close() error                        { return nil }

func (h *harness) ReadLine(string) (string, error)     { return "", io.EOF }
func (h *harness) Print(...any)                        {}
func (h *harness) PrintErr(...any)                     {}
func (h *harness) IsTerminal() bool                    { return false }
func (h *harness) WantBrowser() bool                   { return false }
func (h *harness) SetAutoComplete(func(string) string) {}

// noBinaries keeps what is installed on a machine out of the figures.
type noBinaries struct{ driver.ObjTool }

func (noBinaries) Open(string, uint64, uint64, uint64, string) (driver.ObjFile, error) {
	return nil, errors.New("no binaries")
}

var tagLine = regexp.MustCompile(`^ *(-?\d+)(?: \( *\S+%\))?: +(.*)$`)

// Tags returns the cost of each value of each key, with numbers as pprof prints them.
func Tags(t testing.TB, p *profile.Profile, flags Flags) map[string]map[string]int64 {
	t.Helper()
	all, key := map[string]map[string]int64{}, ""
	for line := range strings.SplitSeq(Run(t, p, "tags", flags), "\n") {
		if name, _, ok := strings.Cut(line, ": Total "); ok {
			key = strings.TrimSpace(name)
			all[key] = map[string]int64{}
		} else if parts := tagLine.FindStringSubmatch(line); parts != nil {
			all[key][parts[2]] += number(parts[1])
		}
	}
	return all
}
