package session

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"proflens/app/internal/document"
	"proflens/app/internal/prefs"
	"proflens/engine"
	"proflens/internal/background"
	"proflens/internal/units"
	"proflens/model"
	"proflens/views"
)

// symbolize fills in symbols behind the table that already shows. With again, the user has offered new binaries.
func (s *session) symbolize(again bool) {
	doc := s.doc
	options := engine.SymbolOptions{Paths: s.binaryPaths(), CacheDir: s.program.cacheDir()}
	if again {
		s.view.Advise(views.Notice{Text: "Looking for symbols…"})
	}
	background.Run(s.finishing,
		func(ctx context.Context) (*document.Document, error) { return doc.Symbolize(ctx, options, again) },
		func(next *document.Document, err error) {
			if err != nil {
				s.view.Advise(views.Notice{Text: "No symbols could be added: " + err.Error()})
				return
			}
			symbols := next.Symbols()
			s.setDocument(next)
			if next.Analysis != doc.Analysis || !slices.Equal(symbols.Binaries, doc.Symbols().Binaries) {
				s.view.Replace(s.backend())
			}
			switch {
			case symbols.Lacking > 0:
				notice := views.Notice{Text: describeLack(symbols), Action: "Folder of binaries…", Do: s.chooseBinaryFolder}
				if offered := again || len(s.binaries)+len(s.program.Binaries) > 0; !offered && slight(symbols) {
					notice.Brief = "Some frames lack symbols"
				}
				s.view.Advise(notice)
			case again && len(symbols.Binaries) == 0:
				s.view.Advise(views.Notice{Text: "This profile has all its symbols already."})
			default:
				s.view.Advise(views.Notice{})
			}
			s.finish()
		})
}

func (s *session) binaryPaths() []string {
	return slices.Concat(s.binaries, s.program.Binaries, s.program.Prefs.Get().BinaryFolders)
}

// slight reports whether a lack of symbols hides little, and is no sign of a wrong binary.
func slight(symbols model.Symbols) bool {
	mismatched := func(b model.Binary) bool { return b.Mismatch }
	return symbols.Inside < 0.01 && !slices.ContainsFunc(symbols.Binaries, mismatched)
}

func describeLack(symbols model.Symbols) string {
	const named = 3
	lacking := slices.DeleteFunc(slices.Clone(symbols.Binaries), func(b model.Binary) bool { return b.Source != "" && b.Problem == "" })
	var parts []string
	for _, b := range lacking[:min(len(lacking), named)] {
		part := b.File[strings.LastIndexAny(b.File, `/\`)+1:]
		if b.Problem != "" {
			part += " (" + b.Problem + ")"
		}
		parts = append(parts, strings.TrimSpace(part))
	}
	if len(lacking) > named {
		parts = append(parts, fmt.Sprintf("%d more, listed under Info", len(lacking)-named))
	}
	text := units.Percent(symbols.Inside) + " of the total is in code without symbols"
	if through := units.Percent(symbols.Lacking); through != units.Percent(symbols.Inside) {
		text += ", and " + through + " passes through it"
	}
	if list := strings.Join(parts, ", "); list != "" {
		text += ": " + list
	}
	return text + ". Drop the binaries on the window to name them."
}

// finish does what can wait until the profile is in sight.
func (s *session) finish() {
	doc := s.doc
	background.Run(s.finishing, func(ctx context.Context) (struct{}, error) {
		return struct{}{}, doc.Bake(ctx)
	}, func(_ struct{}, err error) {
		s.program.trimSoon()
		if err != nil {
			s.view.Status("The cache was not written: " + err.Error())
		}
	})
	// The list is a convenience, not worth a message on every file where settings cannot be saved.
	_ = s.program.remember(func(p *prefs.Settings) {
		for _, r := range doc.All() {
			if r.Path != "" && !document.IsURL(r.Path) { // an address can hold a token
				prefs.Remember(&p.Recent, r.Path)
			}
		}
	})
}

func (s *session) chooseBinaryFolder() {
	s.chooseFolder("The folder with the binaries", func(dir string) {
		s.remember(func(p *prefs.Settings) { prefs.Remember(&p.BinaryFolders, dir) })
		if s.doc != nil && !s.loading.Busy() {
			s.symbolize(true)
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
		each.view.SourcesChanged()
	}
}

func (s *session) clearCache() {
	dir := s.program.CacheDir
	background.Run(s.loop.NewSlot(), func(context.Context) (struct{}, error) { return struct{}{}, engine.ClearCache(dir) }, func(_ struct{}, err error) {
		s.view.Fail(err)
		if err == nil {
			s.view.Advise(views.Notice{Text: "The cache in " + dir + " is empty now."})
		}
	})
}
