package view

import (
	"context"
	"fmt"
	"slices"

	"proflens/engine/internal/query/frames"
	"proflens/engine/internal/query/names"
	"proflens/engine/internal/query/pattern"
	"proflens/engine/internal/store/index"
	"proflens/engine/internal/support/javaname"
	"proflens/model"
)

// matching names a test of functions and binaries.
type matching struct {
	naming
	how  how
	text string
}

type how uint8

const (
	byPattern    how = iota // on function, file or binary
	byCutPattern            // on the function alone, up to its argument list
	byExactName             // on what a row calls the function or the file
)

// matches are the verdicts of one test, worked out once per distinct name.
type matches struct {
	functions, binaries []bool
	// nameless is whether a line without a function name matches, by binary.
	nameless []bool
	named    []bool
	place    func(frames.Place) bool
}

func (c *Catalog) matched(ctx context.Context, m matching) (*matches, error) {
	return c.matches.Get(ctx, m, func() (*matches, error) {
		never := func(string) bool { return false }
		name, file, binary, nameless := never, never, never, never
		switch m.how {
		case byPattern, byCutPattern:
			test, err := pattern.Compile(m.text)
			if err != nil {
				return nil, fmt.Errorf("%w: %w", ErrQuery, err)
			}
			name = func(s string) bool { return s != "" && test(names.Cut(s)) }
			if m.how == byPattern {
				name, file, binary = test, test, test
			}
		case byExactName:
			name = func(s string) bool { return s == m.text }
			file = func(s string) bool { return s != "" && frames.CleanFile(s) == m.text }
			nameless = func(binary string) bool { return frames.Placeholder(binary) == m.text }
		}
		found, err := c.test(ctx, m, name, file)
		if err != nil {
			return nil, err
		}
		for i, b := range frames.Binaries(c.Index) {
			found.binaries = append(found.binaries, i < len(c.Index.Mappings) && binary(b))
			found.nameless = append(found.nameless, nameless(b))
		}
		found.place = func(p frames.Place) bool { return name(p.Function) || file(p.File) || p.Function == "" && nameless("") }
		return found, nil
	})
}

func (c *Catalog) test(ctx context.Context, m matching, name, file func(string) bool) (*matches, error) {
	functions, files, err := c.functionsAndFiles(ctx, m.naming)
	if err != nil {
		return nil, err
	}
	byName, err := names.Each(functions, name)
	if err != nil {
		return nil, err
	}
	byFile, err := names.Each(files, file)
	if err != nil {
		return nil, err
	}
	byOtherSpelling, err := testOtherSpelling(functions, files, byName, name)
	if err != nil {
		return nil, err
	}
	found := &matches{functions: make([]bool, len(functions.Of)), named: make([]bool, len(functions.Of))}
	for f := range uint32(len(functions.Of)) {
		found.functions[f] = byName[functions.Of[f]] || byOtherSpelling[functions.Of[f]] || byFile[files.Of[f]]
		found.named[f] = functions.Text(f) != ""
	}
	return found, nil
}

// testOtherSpelling tests the names of Java methods with dots where they have slashes, and the
// reverse, since profilers differ. It leaves out names that have matched, and those of other languages.
func testOtherSpelling(functions, files names.Table, matched []bool, test func(string) bool) ([]bool, error) {
	mayBeJava, err := names.Each(files, javaname.MayBeSource)
	if err != nil {
		return nil, err
	}
	others := names.Table{Texts: make([]string, len(functions.Texts))}
	for f, entry := range functions.Of {
		if !matched[entry] && mayBeJava[files.Of[f]] {
			others.Texts[entry] = functions.Texts[entry]
		}
	}
	return names.Each(others, func(name string) bool {
		other := javaname.OtherMethod(name)
		return other != "" && test(other)
	})
}

// match runs a filter's test on every line of the view. A match of the binary is a match of each of its lines.
func (v *View) match(ctx context.Context, f model.Filter) (found []bool, err error) {
	m, isGroup := matching{v.naming, byPattern, f.Text}, f.Match == model.MatchPackage || f.Match == model.MatchModule
	switch {
	case isGroup:
	case f.Match == model.MatchExact:
		m.how = byExactName
	case f.Match != model.MatchPattern:
		return nil, fmt.Errorf("%w: %s cannot match by %q", ErrQuery, f.Kind, f.Match)
	case f.Kind == model.PruneFrom:
		m.how = byCutPattern
	}
	if isGroup {
		found, err = v.matchGroup(ctx, f)
	} else {
		found, err = v.matchLines(ctx, m)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Kind, err)
	}
	if !slices.Contains(found, true) {
		v.Unmatched = append(v.Unmatched, f)
	}
	return found, nil
}

func (v *View) matchLines(ctx context.Context, m matching) ([]bool, error) {
	found, err := v.Catalog.matched(ctx, m)
	if err != nil {
		return nil, err
	}
	x := v.Catalog.Index
	lines := make([]bool, 0, len(x.Lines)+len(v.made))
	for location := range uint32(len(x.Locations)) {
		binary := frames.BinaryOf(x, location)
		whole, nameless := found.binaries[binary], found.nameless[binary]
		for _, l := range x.LinesOf(location) {
			bare := l.Function == index.None
			lines = append(lines, whole || !bare && found.functions[l.Function] || nameless && (bare || !found.named[l.Function]))
		}
	}
	for i, place := range v.made {
		// To pprof's expressions, a sample without a stack has nothing to match.
		lines = append(lines, (i >= v.firstTagPlace() || m.how == byExactName) && found.place(place))
	}
	return lines, nil
}
