package document

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"proflens/engine"
	"proflens/internal/units"
	"proflens/model"
)

// symbolize looks for the symbols of the runs that have not been tried, or with again of all.
func (p Plan) symbolize(ctx context.Context, options engine.SymbolOptions, again bool) (Plan, error) {
	inputs := cloned(p.All())
	var due []*run
	for _, in := range inputs {
		for i := range in.runs {
			if !in.runs[i].shared && (again || in.runs[i].symbols == nil) {
				due = append(due, &in.runs[i])
			}
		}
	}
	err := parallel(ctx, len(due), func(ctx context.Context, i int) error {
		named, err := due[i].named(ctx, options)
		*due[i] = named
		return err
	})
	if err != nil {
		return Plan{}, err
	}
	return p.with(inputs), nil
}

// Symbolize looks for the symbols of the runs that have not been tried, or with again of all.
// The result shares this document's Analysis if no symbol was added.
func (d *Document) Symbolize(ctx context.Context, options engine.SymbolOptions, again bool) (*Document, error) {
	plan, err := d.symbolize(ctx, options, again)
	if err != nil {
		return nil, err
	}
	if slices.Equal(Profiles(plan.All()), Profiles(d.All())) {
		return d.with(plan), nil
	}
	return Analyze(ctx, plan)
}

// Rewound returns the plan with those inputs to be read again that can use a new binary only then, and whether it has any.
// Raw stacks are unwound while they are read, and runs get their names before they share their stacks.
func (p Plan) Rewound() (_ Plan, changed bool) {
	due := func(r run) bool {
		return strings.HasPrefix(r.whole.Info().Format, "perf.data") || r.shared && r.symbols.Lacking > 0
	}
	p = p.each(func(in *Input) {
		if (in.Kind == Disk || in.taken != nil) && slices.ContainsFunc(in.runs, due) {
			*in = in.Fresh()
			changed = true
		}
		in.runs = slices.Clone(in.runs)
		for i := range in.runs {
			if !in.runs[i].shared {
				in.runs[i].symbols = nil
			}
		}
	})
	if p.Series != nil && slices.ContainsFunc(runsOf(p.Series.Inputs), due) {
		p.Series, changed = p.Series.fresh(), true
	}
	return p, changed
}

// Binaries returns, once each, the binaries whose addresses needed names.
func (p Plan) Binaries() []model.Binary {
	var all []model.Binary
	seen := map[model.Binary]bool{}
	for _, r := range runsOf(p.All()) {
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
// Of several runs it speaks of the worst. Offered are the binaries and folders that the user gave.
func (p Plan) MissingSymbols(offered []string) string {
	for _, b := range p.Binaries() {
		if b.Doubt != "" {
			return "The names from the file that you gave are probably wrong: " + b.Doubt
		}
	}
	runs := runsOf(p.All())
	lacking := slices.DeleteFunc(slices.Clone(runs), func(r run) bool { return !r.lackMatters(offered) })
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

// noticeable is the least share of the total that is worth a warning.
const noticeable = 0.01

// lackMatters reports whether cost lies in unnamed code, or passes through code that the user expects named.
// Nearly every native stack passes through a nameless frame of the C library, which hides nothing.
func (r run) lackMatters(offered []string) bool {
	if r.symbols == nil || r.symbols.Lacking < noticeable {
		return false
	}
	mappings := r.raw.Info().Mappings
	return r.symbols.Inside >= noticeable || slices.ContainsFunc(r.symbols.Binaries, func(b model.Binary) bool {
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
	case symbols.Inside < noticeable:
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
