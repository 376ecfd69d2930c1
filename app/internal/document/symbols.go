package document

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"proflens/internal/units"
	"proflens/model"
)

// symbolize looks for the symbols of the runs that have not been tried yet. With again, it tries all.
func (l Loaded) symbolize(ctx context.Context, again bool) (Loaded, error) {
	readings := l.all()
	var due []*run
	for _, in := range readings {
		for i := range in.runs {
			if !in.runs[i].shared && (again || in.runs[i].symbols == nil) {
				due = append(due, &in.runs[i])
			}
		}
	}
	err := parallel(l.Places.Servers.Attach(ctx), len(due), func(ctx context.Context, i int) (err error) {
		*due[i], err = due[i].named(ctx, l.Places.symbols())
		return err
	})
	return l.withAll(readings), err
}

// Symbolize looks for the symbols of the runs that have not been tried yet. With again, it tries all.
// The result shares this document's Analysis if no symbol was added.
func (d *Document) Symbolize(ctx context.Context, again bool) (*Document, error) {
	loaded, err := d.symbolize(ctx, again)
	if err != nil {
		return nil, err
	}
	if slices.Equal(loaded.Profiles(), d.Profiles()) {
		return d.with(loaded), nil
	}
	return Analyze(ctx, loaded)
}

// ForNewBinaries prepares a load that makes use of binaries which the user has just given. It reports
// whether any input must be read again for that: raw stacks are unwound while they are read, and runs
// get their names before they join a collection. Otherwise Symbolize is enough.
func (l Loaded) ForNewBinaries() (_ Loaded, mustRead bool) {
	needsReading := func(r run) bool {
		return strings.HasPrefix(r.whole.Info().Format, "perf.data") || r.shared && r.symbols.Lacking > 0
	}
	readings := l.all()
	for i := range readings {
		in := &readings[i]
		if (in.Kind == Disk || in.taken != nil) && slices.ContainsFunc(in.runs, needsReading) {
			*in, mustRead = Reading{Input: in.Fresh()}, true
		}
		for i := range in.runs {
			if !in.runs[i].shared {
				in.runs[i].symbols = nil
			}
		}
	}
	l = l.withAll(readings)
	if l.Series != nil && slices.ContainsFunc(runsOf(l.Series.readings), needsReading) {
		l.Plan, mustRead = l.Plan.rereadSeries(), true
	}
	return l, mustRead
}

// Binaries returns, once each, the binaries whose addresses needed names.
func (l Loaded) Binaries() []model.Binary {
	var all []model.Binary
	seen := map[model.Binary]bool{}
	for _, r := range runsOf(l.all()) {
		if r.symbols == nil {
			continue
		}
		for _, b := range r.symbols.Binaries {
			if !seen[b] {
				all = append(all, b)
			}
			seen[b] = true
		}
	}
	return all
}

// MissingSymbols describes wrong symbols, or a lack of them that changes the answer, and is empty if there is none.
// Of several runs it describes the worst.
func (l Loaded) MissingSymbols() string {
	for _, b := range l.Binaries() {
		if b.Doubt != "" {
			return "The names from the file that you gave are probably wrong: " + b.Doubt
		}
	}
	runs := runsOf(l.all())
	lacking := slices.DeleteFunc(slices.Clone(runs), func(r run) bool { return !r.lackMatters(l.Places.Binaries) })
	if len(lacking) == 0 {
		return ""
	}
	worst := lacking[0]
	for _, r := range lacking {
		if r.symbols.Inside > worst.symbols.Inside {
			worst = r
		}
	}
	text := describeLack(*worst.symbols)
	if len(runs) > 1 {
		text = "In " + worst.raw.Info().Name + ", " + text
	}
	if len(lacking) > 1 {
		text += fmt.Sprintf(". %d of the %d profiles lack symbols", len(lacking), len(runs))
	}
	return text
}

// minUnnamedShare is the smallest share of the total without symbols that is worth a warning.
const minUnnamedShare = 0.01

// lackMatters reports whether cost lies in unnamed code, or passes through code that the user expects named.
// Offered are the binaries and folders that the user gave. Nearly every native stack passes through a nameless frame of the C library, which hides nothing.
func (r run) lackMatters(offered []string) bool {
	if r.symbols == nil || r.symbols.Lacking < minUnnamedShare {
		return false
	}
	mappings := r.raw.Info().Mappings
	return r.symbols.Inside >= minUnnamedShare || slices.ContainsFunc(r.symbols.Binaries, func(b model.Binary) bool {
		isProgram := b.File != "" && !library.MatchString(b.File)
		isMain := isProgram && len(mappings) > 0 && b.File == mappings[0].File
		return isMain && b.Source == "" || b.Mismatch && (isProgram || holds(offered, baseName(b.File)))
	})
}

// library matches shared libraries, and the kernel's mappings such as [vdso].
var library = regexp.MustCompile(`(?i)\.(so(\.[\d.]+)?|dylib|dll)$|^\[`)

// holds reports whether one of the paths is a file with a name, or a folder that has one.
func holds(paths []string, name string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return filepath.Base(path) == name || exists(filepath.Join(path, name)) })
}

// baseName takes a path of any system.
func baseName(path string) string { return path[strings.LastIndexAny(path, `/\`)+1:] }

func describeLack(symbols model.Symbols) string {
	inside, through := units.Percent(symbols.Inside), units.Percent(symbols.Lacking)
	text := inside + " of the total is in code without symbols"
	switch {
	case symbols.Inside < minUnnamedShare:
		text = through + " of the total passes through code without symbols"
	case through != inside:
		text += ", and " + through + " passes through it"
	}
	var binaries []string
	for _, b := range symbols.Binaries {
		switch {
		case b.Problem != "":
			binaries = append(binaries, strings.TrimSpace(baseName(b.File)+" ("+b.Problem+")"))
		case b.Source == "" && b.File != "":
			binaries = append(binaries, baseName(b.File))
		}
	}
	if len(binaries) > 0 {
		text += ": " + listSome(binaries, 3)
	}
	return text
}
