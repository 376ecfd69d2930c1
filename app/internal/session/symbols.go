package session

import (
	"context"
	"slices"

	"proflens/app/internal/document"
	"proflens/app/internal/prefs"
	"proflens/engine"
	"proflens/internal/background"
	"proflens/views"
)

// symbolize fills in symbols behind the table that already shows. With again, the user has offered new binaries.
func (s *session) symbolize(again bool) {
	doc := s.doc
	options := engine.SymbolOptions{Paths: s.binaryPaths(), CacheDir: s.program.cacheDir()}
	if again {
		s.workspace.Advise(views.Notice{Text: "Looking for symbols…"})
	}
	background.Run(s.finishing,
		func(ctx context.Context) (*document.Document, error) {
			return doc.Symbolize(s.withServers(ctx), options, again)
		},
		func(next *document.Document, err error) {
			if err != nil {
				s.workspace.Advise(views.Notice{Text: "No symbols could be added: " + err.Error()})
				return
			}
			next = next.WithSeries(s.doc.Series) // a watch may have added to it meanwhile
			s.setDocument(next)
			if next.Analysis != doc.Analysis || !slices.Equal(next.Binaries(), doc.Binaries()) {
				s.workspace.Replace(s.backend())
			}
			switch lack := next.MissingSymbols(options.Paths); {
			case lack != "":
				s.workspace.Advise(views.Notice{Text: lack + ". Drop the binaries on the window to name them.", Action: "Folder of binaries…", Do: s.chooseBinaryFolder})
			case again && len(next.Binaries()) == 0:
				s.workspace.Advise(views.Notice{Text: "This profile has all its symbols already. A binary serves only for its disassembly."})
			case again:
				s.workspace.Advise(views.Notice{})
			}
			s.finish()
		})
}

func (s *session) useNewBinaries() {
	s.noteBinaries()
	s.workspace.SourcesChanged()
	if plan, changed := s.doc.Rewound(); changed {
		s.change(plan)
	} else {
		s.symbolize(true)
	}
}

func (s *session) binaryPaths() []string {
	return slices.Concat(s.binaries, s.program.binaryPaths())
}

// finish does what can wait until the profile is in sight.
func (s *session) finish() {
	doc := s.doc
	background.Run(s.finishing, func(ctx context.Context) (struct{}, error) {
		return struct{}{}, doc.Bake(ctx)
	}, func(_ struct{}, err error) {
		s.program.trimSoon()
		if err != nil {
			s.workspace.Status("The cache was not written: " + err.Error())
		}
	})
	s.rememberOpened()
}

func (s *session) chooseBinaryFolder() {
	s.chooseFolder("The folder with the binaries", func(dir string) {
		s.remember(func(p *prefs.Settings) { prefs.Remember(&p.BinaryFolders, dir) })
		if s.doc != nil && !s.loading.Busy() {
			s.useNewBinaries()
		}
	})
}

func (s *session) chooseSourceFolder() {
	s.chooseFolder("The folder with the source", func(dir string) {
		s.changeFolders(func(p *prefs.Settings) { prefs.Remember(&p.SourceFolders, dir) })
	})
}

func (s *session) changeFolders(change func(*prefs.Settings)) {
	s.remember(change)
	folders := s.program.Prefs.Get().SourceFolders
	for _, each := range s.program.sessions {
		each.sourceFolders.Store(&folders)
		each.workspace.SourcesChanged()
	}
}

func (s *session) clearCache() {
	dir := s.program.CacheDir
	background.Run(s.loop.NewSlot(), func(context.Context) (struct{}, error) { return struct{}{}, engine.ClearCache(dir) }, func(_ struct{}, err error) {
		s.workspace.Fail(err)
		if err == nil {
			s.workspace.Advise(views.Notice{Text: "The cache in " + dir + " is empty now."})
		}
	})
}
