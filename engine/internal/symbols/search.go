package symbols

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"proflens/engine/internal/symbols/debuginfod"
	"proflens/engine/internal/symbols/objfile"
	"proflens/engine/internal/symbols/symtab"
)

// A found is a file that belongs to a binary. File is nil when there is none.
type found struct {
	*objfile.File
	path string
}

// folder returns where the file really is, which is where its links start from.
func (f found) folder() string {
	path, _ := filepath.EvalSymlinks(f.path)
	path, _ = filepath.Abs(cmp.Or(path, f.path))
	return filepath.Dir(path)
}

// A search gathers the files of one binary. One file may play every role.
type search struct {
	*places
	// first is the file that matched first. The others have its build id.
	first                        found
	code, symbols, debug, shared found

	opened []*candidate
	tried  map[string]bool
	// passed says why files were passed over. Faults matter even if every address gets a name.
	passed, faults []problem
	// served says why debuginfod was of no help.
	served []problem

	// table and tableErr are what symbolTable has returned.
	table    *symtab.Table
	tableErr error
}

// find looks for a binary, starting with the files that the user meant for it, and passes over the refused ones.
func (p *places) find(ctx context.Context, b binary, meant []*candidate, refused []refusal) *search {
	s := &search{places: p, tried: map[string]bool{}}
	for _, r := range refused {
		s.passed = append(s.passed, problem{text: r.reason.Error(), otherBuild: true})
	}
	consider := func(c *candidate) (done bool) {
		if slices.ContainsFunc(refused, func(r refusal) bool { return r.covers(c) }) {
			return false
		}
		if s.first.File == nil {
			s.takeWithID(c, b.id, "the profile")
		} else if id := s.first.ID(); id != "" && c.part(id) != nil {
			s.take(c.part(id), c.path)
		}
		return s.code.File != nil && s.debug.File != nil || s.first.File != nil && s.first.ID() == ""
	}
	done := false
	for _, c := range meant {
		s.tried[c.path] = true
		if b.id != "" && c.part(b.id) == nil {
			s.faults = append(s.faults, mismatch(c, b.id, "the profile"))
		} else {
			done = done || consider(c)
		}
	}
	if vdso := runningVDSO(b); !done && vdso != nil {
		done = consider(vdso)
	}
	if !done {
		s.visit(p.forBinary(b), consider)
	}
	if s.first.File != nil && s.debug.File == nil {
		s.findDebug()
	}
	if len(refused) == 0 || s.first.File != nil { // a server has only the same build again
		s.askServers(ctx, b)
	}
	if s.debug.File != nil && s.debug.SharedID != "" {
		s.findShared(ctx)
	}
	if s.code.File == nil { // otherwise what was found says more
		s.passed = append(s.passed, s.served...)
	}
	return s
}

func (s *search) findDebug() {
	s.passed, s.tried = nil, map[string]bool{s.first.path: true}
	id := s.first.ID()
	consider := func(c *candidate) (done bool) {
		switch {
		case id != "":
			s.takeWithID(c, id, "the binary")
		case s.first.DebugLink != "" && c.hasChecksum(s.first.DebugCRC):
			s.take(c.parts[0], c.path)
		default:
			s.passed = append(s.passed, problemf("%s does not match the binary's debug link", c.path))
		}
		return s.debug.File != nil
	}
	// The user's files may be meant for other binaries, so it is no fault that they differ.
	done := slices.ContainsFunc(s.given, consider)
	s.passed = nil
	if !done {
		s.visit(s.forDebug(s.first), consider)
	}
}

func (s *search) findShared(ctx context.Context) {
	consider := func(c *candidate) (done bool) {
		s.shared = found{c.part(s.debug.SharedID), c.path}
		return s.shared.File != nil
	}
	if !slices.ContainsFunc(s.given, consider) {
		s.visit(s.forShared(s.debug), consider)
	}
	if s.shared.File == nil {
		wanted := debuginfod.File{Kind: debuginfod.Debug, ID: s.debug.SharedID, Path: s.debug.SharedLink}
		s.takeServed(ctx, wanted, func(part *objfile.File, path string) { s.shared = found{part, path} })
	}
	if s.shared.File == nil {
		s.faults = append(s.faults, problemf("inlined calls lack names without %s, which was not found", s.debug.SharedLink))
	}
}

// visit opens the paths in turn until consider is done.
func (s *search) visit(paths []string, consider func(*candidate) (done bool)) {
	for _, named := range paths {
		for _, path := range unbundle(named) {
			if s.tried[path] {
				continue
			}
			s.tried[path] = true
			c, err := openCandidate(path)
			if err != nil {
				if !absent(err) && !isFolder(path) {
					s.passed = append(s.passed, problemf("%s: %v", path, cause(err)))
				}
				continue
			}
			s.opened = append(s.opened, c)
			if consider(c) {
				return
			}
		}
	}
}

func (s *search) takeWithID(c *candidate, id, whose string) {
	if part := c.part(id); part != nil {
		s.take(part, c.path)
	} else {
		s.passed = append(s.passed, mismatch(c, id, whose))
	}
}

func (s *search) take(part *objfile.File, path string) {
	fill := func(role *found, fits bool) {
		if role.File == nil && fits {
			*role = found{part, path}
		}
	}
	fill(&s.first, true)
	fill(&s.code, part.HasCode())
	fill(&s.symbols, part.HasSymbols)
	fill(&s.debug, part.HasDWARF())
}

// main returns the file that stands for the binary: that with the code, or else a debug file.
func (s *search) main() found { return cmp.Or(s.code, s.first) }

// richest returns the file that tells the most.
func (s *search) richest() string { return cmp.Or(s.debug.path, s.symbols.path, s.first.path) }

func (s *search) detail() symtab.Detail {
	var detail symtab.Detail
	for flag, has := range map[symtab.Detail]bool{
		symtab.Code:        s.code.File != nil,
		symtab.AllSymbols:  s.symbols.File != nil,
		symtab.GoLines:     s.code.File != nil && s.code.Go,
		symtab.DWARF:       s.debug.File != nil,
		symtab.SharedDWARF: s.shared.File != nil,
	} {
		if has {
			detail |= flag
		}
	}
	return detail
}

func (s *search) close() {
	for _, c := range s.opened {
		c.file.Close()
	}
}
