package legacy

import (
	"bytes"
	"strconv"

	"github.com/google/pprof/profile"

	"proflens/internal/lazy"
)

// comments gathers what Go's debug=1 prints below each sample, and pprof ignores:
//
//	# labels: {"route":"/search"}
//	#	0x4a1b2c	main.work+0x2c	/src/main.go:12
type comments struct {
	samples   []commented
	open      bool
	locations map[string]*profile.Location // by line
	functions map[[2]string]*profile.Function
}

type commented struct {
	stack  []*profile.Location
	labels map[string][]string
}

const quoted = `"(?:[^"\\]|\\.)*"`

var (
	frameStart = lazy.Regexp(`^#\s+0x`)
	frameLine  = lazy.Regexp(`^#\s+0x([[:xdigit:]]{1,16})(?:\s+(.+?)\+0x[[:xdigit:]]+\s+(.*):(\d+))?$`)
	labelPair  = lazy.Regexp(`(` + quoted + `): ?(` + quoted + `)`)
)

func newComments() *comments {
	return &comments{locations: map[string]*profile.Location{}, functions: map[[2]string]*profile.Function{}}
}

func (c *comments) startSample() { c.samples, c.open = append(c.samples, commented{}), true }
func (c *comments) endSample()   { c.open = false }

// read takes a comment, and reports false for a damaged frame or list of labels.
func (c *comments) read(line []byte) bool {
	if !c.open {
		return !frameStart().Match(line)
	}
	s := &c.samples[len(c.samples)-1]
	if list, ok := bytes.CutPrefix(line, []byte("# labels:")); ok {
		return s.readLabels(list)
	}
	l := c.locations[string(line)]
	if l == nil {
		l = c.parseFrame(line)
		if l == nil {
			return !frameStart().Match(line)
		}
		c.locations[string(line)] = l
	}
	s.stack = append(s.stack, l)
	return true
}

func (s *commented) readLabels(list []byte) bool {
	s.labels = map[string][]string{}
	for _, pair := range labelPair().FindAllSubmatch(list, -1) {
		key, keyErr := strconv.Unquote(string(pair[1]))
		value, valueErr := strconv.Unquote(string(pair[2]))
		if keyErr != nil || valueErr != nil {
			return false
		}
		s.labels[key] = append(s.labels[key], value)
	}
	return bytes.HasSuffix(list, []byte("}"))
}

func (c *comments) parseFrame(line []byte) *profile.Location {
	m := frameLine().FindStringSubmatch(string(line))
	if m == nil {
		return nil
	}
	address, _ := strconv.ParseUint(m[1], 16, 64) // 16 digits at most
	l := &profile.Location{Address: address}
	if name, file := m[2], m[3]; name != "" {
		f := c.functions[[2]string{name, file}]
		if f == nil {
			f = &profile.Function{Name: name, SystemName: name, Filename: file}
			c.functions[[2]string{name, file}] = f
		}
		number, err := strconv.ParseInt(m[4], 10, 64)
		if err != nil {
			return nil
		}
		l.Line = []profile.Line{{Function: f, Line: number}}
	}
	return l
}

// apply gives samples their labels, and the named frames in place of their
// addresses. The addresses that Go leaves unnamed are those that it hides in
// its protobuf profiles too: runtime.goexit and the allocator.
func (c *comments) apply(p *profile.Profile) {
	if len(c.samples) != len(p.Sample) {
		return // a thread dump, whose samples span lines
	}
	for i, s := range c.samples {
		p.Sample[i].Label = s.labels
		if len(s.stack) > 0 {
			p.Sample[i].Location = s.stack
		}
	}
	if len(c.locations) == 0 {
		return
	}
	p.DropFrames, p.KeepFrames = "", ""
	p.Location, p.Function = nil, nil
	listed := map[*profile.Location]bool{}
	for _, s := range p.Sample {
		for _, l := range s.Location {
			if listed[l] {
				continue
			}
			listed[l] = true
			p.Location = append(p.Location, l)
			l.ID = uint64(len(p.Location))
			if len(l.Line) > 0 && l.Line[0].Function.ID == 0 {
				p.Function = append(p.Function, l.Line[0].Function)
				l.Line[0].Function.ID = uint64(len(p.Function))
			}
		}
	}
}
