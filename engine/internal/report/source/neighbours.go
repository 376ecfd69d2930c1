package source

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"proflens/engine/internal/report/source/code"
	"proflens/engine/internal/report/source/git"
)

const (
	// maxNeighbours limits the files that are read from the disk, and maxDefining those that are then looked up in git.
	maxNeighbours, maxDefining = 500, 8
)

// Neighbours returns both versions of the other files that a pair's file can take a name from, and that pass
// a test as they are today. Those are the files of its folder, and those whose name or folder it imports.
func (l *Lister) Neighbours(ctx context.Context, p Pair, wanted func(code.Text) bool) (pairs []Pair, err error) {
	if p.Base.repository == "" || p.New.repository == "" {
		return nil, nil
	}
	if l.tracked == nil {
		l.tracked = map[git.Repository][]string{}
	}
	if l.tracked[p.New.repository] == nil {
		l.tracked[p.New.repository] = p.New.repository.Paths(ctx)
	}
	imported, read := p.New.Text().Imported(), 0
	for _, file := range l.tracked[p.New.repository] {
		stem, folder := strings.TrimSuffix(path.Base(file), path.Ext(file)), path.Dir(file)
		isNear := folder == path.Dir(p.New.InRepository) || imported[stem] || imported[path.Base(folder)]
		if !isNear || file == p.New.InRepository || strings.HasSuffix(file, "_test.go") || !CanBeSource(file) {
			continue
		}
		if read++; read > maxNeighbours || len(pairs) == maxDefining {
			break
		}
		baseFile, newFile := filepath.Join(string(p.Base.repository), file), filepath.Join(string(p.New.repository), file)
		if today := Find(newFile, Places{Near: string(p.New.repository)}); !wanted(textOf(file, today.Lines)) {
			continue
		}
		other, err := l.Pair(ctx, "", baseFile, newFile, nil)
		if err != nil {
			return nil, err
		}
		pairs = append(pairs, other)
	}
	return slices.DeleteFunc(pairs, func(other Pair) bool { return !other.Known() || other.Changed == "" }), nil
}
