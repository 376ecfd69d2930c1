package assembly

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"proflens/engine/internal/query/view"
	"proflens/engine/internal/support/parallel"
	"proflens/engine/internal/symbols"
	"proflens/engine/internal/symbols/disasm"
	"proflens/model"
)

// mostCode is how many bytes of code a disassembly may hold. Routines beyond it are omitted, the cheapest first.
const mostCode = 1 << 20

// A Lister finds the instructions of one profile.
type Lister struct {
	// Request has the profile's mappings, and where their binaries are.
	Request symbols.Request
	// Name turns a symbol into the name that the query gives its function.
	Name func(symbol string) string
	// Source returns the lines of a file from which a build was made, or nil.
	Source func(file, buildID string) []string
}

// A listing is the work on one disassembly.
type listing struct {
	Lister
	finder *symbols.Finder
	out    model.Disassembly
	// room is what is left of mostCode.
	room    uint64
	sources map[[2]string][]string
}

// A group is the part of the costs that lies in one binary.
type group struct {
	mapping symbols.Mapping
	sites   []site
}

// List fails only when ctx is done. What is wrong with a binary is the reason of an omission.
func (l Lister) List(ctx context.Context, c Costs) (model.Disassembly, error) {
	work := &listing{Lister: l, finder: symbols.NewFinder(l.Request), room: mostCode, sources: map[[2]string][]string{}}
	defer work.finder.Close()
	work.out = model.Disassembly{Frame: c.Frame, Found: c.Found}
	for _, s := range c.sites {
		work.out.Flat += s.flat
		work.out.Cum += s.cum
	}
	for _, g := range l.groups(c) {
		work.listGroup(ctx, g)
	}
	slices.SortStableFunc(work.out.Routines, func(a, b model.Routine) int { return cmp.Compare(view.Abs(b.Cum), view.Abs(a.Cum)) })
	return work.out, ctx.Err()
}

// mapping returns an empty one for no position, which stands for the main binary.
func (l Lister) mapping(position uint32) symbols.Mapping {
	if int(position) >= len(l.Request.Mappings) {
		return symbols.Mapping{}
	}
	return l.Request.Mappings[position]
}

func (l Lister) groups(c Costs) []*group {
	var groups []*group
	byBinary := map[[2]string]*group{}
	key := func(p point) [2]string { return [2]string{l.mapping(p.mapping).File, l.mapping(p.mapping).BuildID} }
	for _, s := range c.sites {
		g := byBinary[key(s.point)]
		if g == nil {
			g = &group{mapping: l.mapping(s.mapping)}
			byBinary[key(s.point)], groups = g, append(groups, g)
		}
		g.sites = append(g.sites, s)
	}
	return groups
}

var (
	errNoAddress = errors.New("the profile has no addresses for it")
	errNoOffset  = errors.New("the text does not say where in its function the address is; use perf script -F +symoff")
	errMachine   = errors.New("the binary is for neither x86-64 nor arm64")
	errNoCode    = errors.New("the binary has no function at the address")
	errInside    = errors.New("the address lies in the middle of an instruction")
	errNoRoom    = errors.New("it is spread over more than the 1 MB of code that is shown")
)

func (l *listing) omit(g *group, sites []site, reason error) {
	if len(sites) == 0 {
		return
	}
	at := slices.IndexFunc(l.out.Omissions, func(o model.Omission) bool { return o.Binary == g.mapping.File && o.Reason == reason.Error() })
	if at < 0 {
		at = len(l.out.Omissions)
		l.out.Omissions = append(l.out.Omissions, model.Omission{Binary: g.mapping.File, Reason: reason.Error()})
	}
	for _, s := range sites {
		l.out.Omissions[at].Flat += s.flat
		l.out.Omissions[at].Cum += s.cum
	}
}

// listGroup lists all of a binary's sites or none.
func (l *listing) listGroup(ctx context.Context, g *group) {
	var usable []site
	for _, s := range g.sites {
		switch {
		case s.address == 0:
			l.omit(g, []site{s}, errNoAddress)
		case isUnplaced(g.mapping) && !s.anchored:
			l.omit(g, []site{s}, errNoOffset)
		default:
			usable = append(usable, s)
		}
	}
	if len(usable) == 0 {
		return
	}
	var r *reader
	err := parallel.Guard(func() error {
		b, err := l.finder.Open(ctx, g.mapping)
		if err != nil {
			return err
		}
		defer b.Close()
		r = &reader{listing: l, Binary: b, id: g.mapping.BuildID, decode: disasm.For(b.Code.Machine), left: map[error][]site{}}
		return r.read(ctx, usable)
	})
	if err != nil {
		l.omit(g, usable, err)
		return
	}
	l.out.Routines = append(l.out.Routines, r.routines...)
	for _, reason := range []error{errNoCode, errInside, errNoRoom} {
		l.omit(g, r.left[reason], reason)
	}
}

// isUnplaced is true for the stand-in that perf's text has for a mapping.
func isUnplaced(m symbols.Mapping) bool {
	return m.Symbolized && m.Start == 0 && m.Limit == math.MaxUint64
}
