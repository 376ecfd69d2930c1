package session

import (
	"context"
	"slices"

	"proflens/engine"
	"proflens/model"
	"proflens/views"
)

// addCode gives a back end the reports that read source and binaries, from wherever the user has said so far.
func (s *session) addCode(b *views.Backend, a *engine.Analysis) {
	s.noteBinaries()
	sources := func() engine.SourceOptions { return engine.SourceOptions{Folders: *s.sourceFolders.Load()} }
	b.Listings = func(ctx context.Context, q model.Query, d model.Details) ([]model.Listing, error) {
		return a.Listings(s.withServers(ctx), q, d, sources())
	}
	b.Disassemble = func(ctx context.Context, q model.Query, function string, pick model.DisassemblyOptions) (model.Disassembly, error) {
		return a.Disassemble(s.withServers(ctx), q, function, pick, engine.CodeOptions{Symbols: *s.symbolOptions.Load(), Source: sources()})
	}
}

// noteBinaries lets jobs in the background know of the binaries that the user has given.
func (s *session) noteBinaries() {
	s.symbolOptions.Store(&engine.SymbolOptions{Paths: s.binaryPaths(), CacheDir: s.program.cacheDir()})
}

func (c command) disasm() []string {
	options, shown := c.workspace.Disassembled()
	if !shown {
		return c.about("peek")
	}
	words := slices.Concat([]string{"disasm"}, repeated("--source_path", *c.sourceFolders.Load()))
	if len(c.doc.Binaries()) == 0 { // or else every command has them
		words = slices.Concat(words, repeated("--binary", c.binaryPaths()), c.serverFlags())
	}
	if options.Base {
		words = append(words, "--side=base")
	}
	return c.about(words...)
}
