package symbols

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"

	"proflens/engine/internal/support/parallel"
	"proflens/engine/internal/symbols/kernel"
	"proflens/engine/internal/symbols/symtab"
	"proflens/internal/units"
	"proflens/model"
)

// A job names the addresses of one binary.
type job struct {
	*Request
	*Finder
	binary binary
	// anchored is set where the locations have names, and lack lines.
	anchored bool
	// locations are the positions in frames that are this job's to fill.
	locations []int
	frames    [][]symtab.Frame

	// namedFrom is the file that gave the names, or the cache folder.
	namedFrom string
	stripped  bool
	doubt     error
	// faults are told whatever comes of the job, and notes only if addresses stay bare.
	faults, notes []problem
}

func (j *job) run(ctx context.Context) model.Binary {
	if j.binary.isGenerated() {
		j.nameGenerated()
	}
	if kernel.ModuleName(j.binary.file) != "" {
		j.nameModule()
	}
	if j.namedFrom == "" && !j.binary.unplaced {
		b := j.identify(j.searchContext(ctx), j.binary, j.meant[j.binary])
		defer b.Close()
		s := b.search
		j.doubt = b.doubt
		j.faults, j.notes = s.faults, append(j.notes, s.passed...)
		j.nameFrom(ctx, s)
	}
	if j.namedFrom == "" && j.binary.isKernel() {
		j.nameKernel()
	}
	return j.outcome()
}

func (j *job) nameFrom(ctx context.Context, s *search) {
	shelf := shelf{j.CacheDir, j.binary.id}
	if s.first.File != nil {
		shelf.id = s.first.UniqueID()
	}
	baked, file := shelf.load()
	defer runtime.KeepAlive(file)
	err := parallel.Guard(func() error { return j.name(ctx, s, shelf, baked) })
	if err != nil && baked != nil { // the baked file may have gone from under us
		err = parallel.Guard(func() error { return j.name(ctx, s, shelf, nil) })
	}
	if err != nil {
		j.faults = append(j.faults, problem{text: err.Error()})
	}
}

// name fills in the frames from the files that were found and the baked table,
// which may be nil, and bakes what it has learnt.
func (j *job) name(ctx context.Context, s *search, to shelf, baked *symtab.Table) (err error) {
	table, detail := baked, s.detail()
	j.namedFrom = s.richest()
	switch {
	case s.first.File == nil && baked == nil:
		return nil
	case s.first.File == nil:
		j.namedFrom = j.CacheDir
	case baked == nil || detail&^baked.Detail != 0 || baked.Layout.CodeSize != s.first.Layout.CodeSize:
		table, err = s.symbolTable()
	case detail != baked.Detail && detail.HasLines():
		// The files tell less than they once did, but may have lines that were never baked.
		var unbaked []uint64
		unbaked, err = baked.Unread(j.addresses(baked.Layout))
		if len(unbaked) > 0 {
			table, err = s.symbolTable()
			to = shelf{}
		}
	}
	addrs := j.addresses(table.Layout)
	unread, searchErr := table.Unread(addrs)
	if searchErr != nil {
		return searchErr
	}
	if len(unread) > 0 && table.Detail == detail {
		read, readErr := s.readUnits(ctx, unread)
		table, err = table.With(read), cmp.Or(err, readErr)
	}
	j.stripped = table.Detail&^symtab.Code == 0
	err = cmp.Or(j.fill(table, addrs), err)
	if err == nil && table != baked {
		to.store(table)
	}
	return err
}

func (j *job) address(layout symtab.Layout, location int) (uint64, bool) {
	l := j.Locations[location]
	return layout.Address(j.Mappings[l.Mapping].Mapping, l.Address)
}

// addresses returns the binary's own addresses of the locations, sorted and each once.
func (j *job) addresses(layout symtab.Layout) []uint64 {
	addrs := make([]uint64, 0, len(j.locations))
	for _, l := range j.locations {
		if addr, ok := j.address(layout, l); ok {
			addrs = append(addrs, addr)
		}
	}
	slices.Sort(addrs)
	return slices.Compact(addrs)
}

func (j *job) fill(table *symtab.Table, addrs []uint64) error {
	frames := make([][]symtab.Frame, len(addrs))
	err := parallel.Range(len(addrs), 1024, func(from, to int) {
		for i := from; i < to; i++ {
			frames[i] = table.Frames(addrs[i])
		}
	})
	for _, l := range j.locations {
		if addr, ok := j.address(table.Layout, l); ok {
			i, _ := slices.BinarySearch(addrs, addr)
			j.frames[l] = frames[i]
		}
	}
	return err
}

func (j *job) bare() (n int) {
	for _, l := range j.locations {
		if j.frames[l] == nil {
			n++
		}
	}
	return n
}

func (j *job) outcome() model.Binary {
	b := model.Binary{File: j.binary.file, Source: j.namedFrom}
	problems := j.faults
	if bare := j.bare(); bare > 0 {
		if j.namedFrom != "" && len(problems) == 0 {
			problems = append(problems, problem{text: j.shortfall(bare)})
		}
		problems = append(problems, j.notes...)
		if len(problems) == 0 {
			problems = append(problems, problem{text: j.binary.whyNoFile()})
		}
		if bare == len(j.locations) {
			b.Source = ""
		}
	}
	b.Problem = joinProblems(problems)
	b.Mismatch = anyOtherBuild(problems)
	if j.doubt != nil && b.Source != "" {
		b.Doubt = j.doubt.Error()
	}
	return b
}

func (j *job) shortfall(bare int) string {
	count := fmt.Sprintf("%s of %s addresses", units.Count(int64(bare)), units.Count(int64(len(j.locations))))
	if j.stripped {
		return fmt.Sprintf("%s is stripped and no debug file was found: no symbol for %s", j.namedFrom, count)
	}
	return fmt.Sprintf("%s has no symbol for %s", j.namedFrom, count)
}
