package session

import (
	"context"
	"slices"

	"proflens/app/internal/document"
	"proflens/internal/background"
	"proflens/views"
)

// symbolize fills in symbols behind the table that already shows. With again, the user has offered new binaries.
func (l *loads) symbolize(again bool) {
	doc := l.doc
	if again {
		l.window.Advise(views.Notice{Text: "Looking for symbols…"})
	}
	background.Run(l.finishing,
		func(ctx context.Context) (*document.Document, error) {
			return doc.Symbolize(ctx, again)
		},
		func(next *document.Document, err error) {
			if err != nil {
				l.window.Advise(views.Notice{Text: "No symbols could be added: " + err.Error()})
				return
			}
			next = next.WithSeries(l.doc.Series) // a watch may have added to it meanwhile
			l.setDocument(next)
			if next.Analysis != doc.Analysis || !slices.Equal(next.Binaries(), doc.Binaries()) {
				l.window.ReplaceNames(l.doc)
				corrections{l.session}.restore() // only the names may tell which program this is
			}
			switch lack := l.doc.MissingSymbols(); {
			case lack != "":
				l.window.Advise(views.Notice{Text: lack + ". Drop the binaries on the window to name them.", Action: "Folder of binaries…", Do: options{l.session}.chooseBinaryFolder})
			case again && len(next.Binaries()) == 0:
				l.window.Advise(views.Notice{Text: "This profile has all its symbols already. A binary serves only for its disassembly."})
			case again:
				l.window.Advise(views.Notice{})
			}
			l.finish()
		})
}

// useNewBinaries makes use of binaries or servers that the user has just given.
func (l *loads) useNewBinaries() {
	l.placesChanged()
	if partly, mustRead := l.doc.ForNewBinaries(); mustRead {
		l.changeFrom(partly)
	} else {
		l.symbolize(true)
	}
}

// finish does what can wait until the profile is in sight.
func (l *loads) finish() {
	doc := l.doc
	background.Do(l.finishing, doc.Bake, func(err error) {
		l.program.trimSoon()
		if err != nil {
			l.window.Status("The cache was not written: " + err.Error())
		}
	})
	recent{l.session}.rememberOpened()
}
